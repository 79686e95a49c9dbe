from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageColor

from gait_core import silhouettes
from gait_core.errors import ReadError
from gait_core.silhouettes import (
    LABELS,
    PALETTE,
    detect_silhouette_cycles,
    images,
    is_frame,
    label_png,
    read_silhouettes,
    sequence_of,
)
from gait_core.synthetic import SyntheticWalker
from tests.filming import FPS, encoded, film, image_files

COLOURS = np.array([(0, 0, 0), *map(ImageColor.getrgb, PALETTE.values())], np.uint8)


def read(frames, fps=FPS):
    return read_silhouettes("walk", image_files(frames), fps)


def overlap(first, second):
    first, second = first.labels > 0, second.labels > 0
    return (first & second).sum() / (first | second).sum()


def grey(mask, off=0, on=255, dtype=np.uint8):
    return np.where(mask, on, off).astype(dtype)


def paletted(indices, colours):
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette(np.ravel(colours).tolist())
    return image


@pytest.fixture(scope="module")
def masks():
    return film() > 0


@pytest.fixture(scope="module")
def clean(masks):
    return read(masks)


def test_frames_are_numbered_images_and_a_sequence_is_a_folder():
    assert all(map(is_frame, ["a/1.png", "007.JPG", "001-nm-01-090-042.png", "f12_mask.bmp"]))
    assert not any(map(is_frame, ["1/cover.png", "a/1.txt", "a/._1.png"]))
    assert [sequence_of("person01/d1/9.png"), sequence_of("9.png")] == ["person01/d1", ""]


@pytest.mark.parametrize(
    ("suffix", "save"),
    [
        ("png", grey),
        ("png", lambda mask: grey(mask, 0, 1)),
        ("png", lambda mask: grey(mask, 255, 0)),
        ("png", lambda mask: grey(mask, 0, 65535, np.uint16)),
        ("png", lambda mask: paletted(mask, [(68, 1, 84), (253, 231, 37)])),
        ("png", lambda mask: paletted(mask, [(0, 0, 255), (255, 0, 0)])),
        ("png", lambda mask: np.dstack([grey(mask), *[grey(mask, 0, 0)] * 2])),
        ("png", lambda mask: np.dstack([*[grey(mask, 0, 0)] * 3, grey(mask)])),
        ("bmp", lambda mask: np.dstack([grey(mask)] * 3)),
        ("jpg", grey),
        ("gif", grey),
        ("tif", grey),
        ("pgm", grey),
    ],
)
def test_a_mask_decodes_the_same_however_it_was_saved(masks, suffix, save):
    _, decoded = images.decode_frames("walk", {f"1.{suffix}": encoded(save(masks[9]), suffix)})
    assert np.array_equal(decoded[0], masks[9])


@pytest.mark.parametrize(
    "save",
    [
        encoded,
        label_png,
        lambda labels: encoded(COLOURS[labels]),
        lambda labels: encoded(np.where(labels[..., None], COLOURS[labels], np.uint8(255))),
        lambda labels: encoded(paletted(labels, COLOURS[:, ::-1])),
        lambda labels: encoded(paletted(8 - labels, COLOURS[::-1])),
    ],
)
def test_labels_are_read_from_values_or_colours(save):
    _, decoded = images.decode_frames("walk", {"1.png": save(film()[9])})
    assert np.array_equal(decoded[0], film()[9])


def test_labels_of_another_palette_give_the_whole_mask(masks):
    _, decoded = images.decode_frames("walk", {"1.png": encoded(film()[9] * 30)})
    assert np.array_equal(decoded[0], masks[9])


@pytest.mark.parametrize("name", ["{:05}.png", "cam2-{}.png", "{}000.png", "f{}_mask.PNG"])
def test_frames_are_ordered_by_number(masks, clean, name):
    files = {name.format(number): encoded(mask) for number, mask in enumerate(masks)}
    found = read_silhouettes("walk", dict(sorted(files.items())), FPS)
    assert np.array_equal(found.labels, clean.labels)
    assert np.array_equal(found.ticks, np.arange(len(masks)))


def test_the_body_fills_the_frame_and_says_that_its_components_are_derived(masks):
    found = read(masks, fps=None)
    assert found.labels.shape == (len(masks), 128, 88)
    rows = (found.labels > 0).any(axis=2)
    assert rows.sum(axis=1).min() > 116
    _, _, columns = np.nonzero(found.labels == LABELS["torso"])
    assert columns.mean() == pytest.approx(43.5, abs=1)
    assert found.derived
    assert {note.topic for note in found.notes} == {"fps", "components"}


def test_derived_components_agree_with_the_true_ones(clean):
    true = read(film())
    assert not true.derived
    assert not true.notes
    for members in silhouettes.component_groups(merged=True).values():
        pixels = np.isin(true.labels, [LABELS[member] for member in members]) & (clean.labels > 0)
        assert (clean.labels[pixels] == LABELS[members[0]]).mean() > 0.7


def test_walks_to_the_left_face_right_too(masks, clean):
    back = read(masks[:, :, ::-1])
    assert [one.direction for one in (*clean.passes, *back.passes)] == [1, -1]
    assert overlap(back, clean) > 0.97


def test_an_unbroken_walk_out_and_back_is_two_passes(masks):
    found = read(np.concatenate([masks, masks[:, :, ::-1]]))
    assert [one.direction for one in found.passes] == [1, -1]
    assert len(detect_silhouette_cycles(found)) == 6


@pytest.mark.parametrize("direction", [1, -1])
def test_frames_cropped_to_the_body_get_their_direction_from_the_feet(masks, clean, direction):
    crops = [Image.fromarray(mask[:, ::direction]) for mask in masks]
    found = read([crop.crop(crop.getbbox()) for crop in crops])
    assert [one.direction for one in found.passes] == [direction]
    assert overlap(found, clean) > 0.8
    assert len(detect_silhouette_cycles(found)) == 3


def test_size_in_the_image_does_not_matter(masks, clean):
    assert overlap(read(masks.repeat(4, axis=1).repeat(4, axis=2)), clean) > 0.9


def test_specks_a_shadow_and_a_lost_head_do_not_move_the_body(masks, clean):
    noisy = masks | (np.random.default_rng(0).random(masks.shape) < 0.002)
    noisy[:, 60:100, :70] = True
    noisy[40:46, :45] = False
    found = read(noisy)
    legs = np.s_[35:, 70:]
    assert np.mean((found.labels[legs] > 0) == (clean.labels[legs] > 0)) > 0.97


def test_cycles_run_from_strike_to_strike_and_know_the_side():
    stride_s = SyntheticWalker.stride_s
    cycles = detect_silhouette_cycles(read(film()))
    assert [cycle.side for cycle in cycles] == ["left"] * 3
    assert [c.start / FPS for c in cycles] == pytest.approx(
        (np.arange(3) + 0.25) * stride_s, abs=0.1
    )
    assert [cycle.duration_s for cycle in cycles] == pytest.approx([stride_s] * 3, abs=0.06)

    later = detect_silhouette_cycles(read(film()[14:]))
    assert later[0].side == "right"
    assert np.mean(later[0].labels == cycles[0].labels) > 0.95


def test_cycles_bridge_a_dropout_but_not_a_break(masks):
    files = image_files(masks)

    def durations(missing):
        kept = {path: data for n, (path, data) in enumerate(files.items()) if n not in missing}
        return [c.duration_s for c in detect_silhouette_cycles(read_silhouettes("w", kept, FPS))]

    assert durations(range(44, 47)) == pytest.approx(durations([]), abs=0.03)
    assert len(durations(range(40, 56))) == 2


def test_standing_and_gliding_have_no_cycles(masks):
    assert not detect_silhouette_cycles(read([masks[9]] * 60))
    assert not detect_silhouette_cycles(read([np.roll(masks[9], 3 * n, 1) for n in range(60)]))


def test_storage_keeps_everything(clean):
    def stored(arrays):
        np.savez_compressed(file := BytesIO(), allow_pickle=False, **arrays)
        return np.load(BytesIO(file.getvalue()))

    again = silhouettes.silhouettes_from_arrays(stored(silhouettes.silhouettes_to_arrays(clean)))
    np.testing.assert_equal(vars(again), vars(clean))
    for cycles in detect_silhouette_cycles(clean), []:
        kept = stored(silhouettes.silhouette_cycles_to_arrays(cycles))
        again = silhouettes.silhouette_cycles_from_arrays(kept)
        np.testing.assert_equal([vars(c) for c in again], [vars(c) for c in cycles])


PHOTO = np.random.default_rng(0).normal(120, 40, (60, 80, 3)).clip(0, 255).astype(np.uint8)
BLANK = encoded(np.zeros((60, 80), bool))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "1 to 10,000 images"),
        ({f"{n}.png": b"" for n in range(10_001)}, "1 to 10,000 images"),
        ({"1.png": b"text"}, "1.png: the image is damaged"),
        ({"1.png": encoded(PHOTO)[:300]}, "damaged"),
        ({"1.jpg": encoded(PHOTO, "jpg")}, "photograph"),
        ({"1.png": BLANK}, "no image shows a body"),
        ({"a1.png": BLANK, "b01.png": BLANK}, "both frame 1"),
        ({"cover.png": BLANK}, "not a numbered image"),
        ({"1.png": encoded(np.zeros((1, 5000), bool))}, "4096 pixels"),
        (
            dict.fromkeys(map("{}.png".format, range(600)), encoded(np.zeros((480, 4000), bool))),
            "260",
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause(files, cause):
    with pytest.raises(ReadError, match=cause):
        read_silhouettes("walk", files)


@pytest.mark.parametrize("fps", [0, -1, np.nan, np.inf])
def test_an_impossible_rate_is_refused(masks, fps):
    with pytest.raises(ReadError, match="frame rate"):
        read(masks[:2], fps)


@given(
    arrays(np.uint8, st.tuples(*[st.integers(1, 30)] * 3), elements=st.integers(0, 2)),
    st.sampled_from([0.01, 1, 8, 25, 1000]),
)
def test_any_images_give_a_result_or_a_read_error(frames, fps):
    try:
        found = read(frames, fps)
    except ReadError:
        return
    assert found.frame_count == len(frames)
    assert all(0 <= c.start < c.stop <= len(frames) for c in detect_silhouette_cycles(found))
