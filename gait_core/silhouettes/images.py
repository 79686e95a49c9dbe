"""Numbered image files, decoded to masks or component labels."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from itertools import chain, pairwise
from math import ceil
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from PIL import Image, ImageColor

from gait_core.errors import ReadError
from gait_core.silhouettes.labels import LABELS, PALETTE

MAX_FRAMES = 10_000
MAX_IMAGE_SIDE = 4096
MAX_WORKING_PIXELS = 500_000_000
WORKING_HEIGHT = 480  # taller images are thinned out, since the body ends up 128 pixels tall

_FLAT_TONES = 16  # an image with more has soft edges or shading
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "PPM", "WEBP")
_FRAME_NAME = re.compile(
    r"(?P<prefix>.*?)(?<!\d)(?P<number>\d{1,18})(?P<suffix>\D*)"
    r"\.(png|jpe?g|bmp|gif|tiff?|p[bgp]m|webp)",
    re.IGNORECASE,
)
_COLOUR_LABELS = {ImageColor.getrgb(PALETTE[name]): label for name, label in LABELS.items()}


def is_frame(path: str) -> bool:
    """Whether the path names a numbered image."""
    name = PurePosixPath(path).name
    return not name.startswith(".") and bool(_FRAME_NAME.fullmatch(name))


def sequence_of(path: str) -> str:
    """The sequence that a frame belongs to: its folder, or "" where it has none."""
    return "/".join(PurePosixPath(path).parts[:-1])


def decode_frames(name: str, frames: Mapping[str, bytes]) -> tuple[np.ndarray, np.ndarray]:
    """The frames' numbers, ascending, and their (frames, rows, columns) labels, 1 in a mask."""
    if not 0 < len(frames) <= MAX_FRAMES:
        raise ReadError(name, f"a sequence takes 1 to {MAX_FRAMES:,} images, not {len(frames):,}")
    numbered = sorted((_number(path), path) for path in frames)
    for (number, path), (next_number, next_path) in pairwise(numbered):
        if number == next_number:
            cause = f"{path} and {next_path} are both frame {number}; give each sequence a folder"
            raise ReadError(name, cause)

    full_width, full_height = np.max([_size(path, frames[path]) for path in frames], axis=0)
    step = ceil(full_height / WORKING_HEIGHT)
    height, width = ceil(full_height / step), ceil(full_width / step)
    if len(frames) * height * width > MAX_WORKING_PIXELS:
        most = MAX_WORKING_PIXELS // (height * width)
        raise ReadError(name, f"a sequence takes at most {most:,} images of this size")

    stack = np.zeros((len(frames), height, width), np.uint8)
    for canvas, (_, path) in zip(stack, numbered, strict=True):
        with _opened(path, frames[path]) as image:
            image.load()
        labels = _labels(path, image, step)
        # Images cropped to the body differ in size: stand each on the middle of the floor.
        left = (width - labels.shape[1]) // 2
        canvas[height - len(labels) :, left : left + labels.shape[1]] = labels
    return np.array([number for number, _ in numbered]), stack


def label_png(labels: np.ndarray) -> bytes:
    """A (rows, columns) label image in the palette's colours, on a transparent background."""
    image = Image.fromarray(labels)
    image.putpalette([0, 0, 0, *chain(*_COLOUR_LABELS)])
    image.save(png := BytesIO(), "PNG", transparency=0)
    return png.getvalue()


def _number(path: str) -> int:
    if not (match := _FRAME_NAME.fullmatch(PurePosixPath(path).name)):
        raise ReadError(path, "this is not a numbered image, such as 12.png")
    return int(match["number"])


@contextmanager
def _opened(path: str, data: bytes) -> Iterator[Image.Image]:
    try:
        yield Image.open(BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise ReadError(path, f"an image may be {MAX_IMAGE_SIDE} pixels a side at most") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise ReadError(path, "the image is damaged, or is no image") from error


def _size(path: str, data: bytes) -> tuple[int, int]:
    with _opened(path, data) as image:
        if max(image.size) > MAX_IMAGE_SIDE:
            raise Image.DecompressionBombError
        return image.size


def _labels(path: str, image: Image.Image, step: int) -> np.ndarray:
    size = ceil(image.width / step), ceil(image.height / step)
    image = image.resize(size, Image.Resampling.NEAREST)
    if image.mode in ("1", "L", "I", "I;16", "I;16B", "F"):
        values = np.asarray(image)
        return values if _are_labels(values) else _mask(path, values[None])

    rgba = image.convert("RGBA")
    pixels = np.asarray(rgba)
    counted: Any = rgba.getcolors(_FLAT_TONES) or []
    colours = {colour[:3] for _, colour in counted if colour[3]}
    if len(colours & _COLOUR_LABELS.keys()) > 1:
        codes = np.array([(*colour, 255) for colour in _COLOUR_LABELS], np.uint8).view(np.uint32)
        return (pixels.view(np.uint32) == codes.T) @ np.array([*_COLOUR_LABELS.values()], np.uint8)
    is_grey = all(red == green == blue for red, green, blue in colours)
    values = np.asarray(image) if image.mode == "P" and not is_grey else pixels[..., 0]
    if colours and (is_grey or image.mode == "P") and _are_labels(values):
        return values
    channels = np.moveaxis(pixels, 2, 0)
    return _mask(path, channels[3:] if np.ptp(channels[3]) else channels[:3])


def _are_labels(values: np.ndarray) -> bool:
    small = values.dtype.kind in "iu" and values.min() == 0 and 1 < values.max() <= len(LABELS)
    return small and len(np.unique(values)) > 2


def _mask(path: str, channels: np.ndarray) -> np.ndarray:
    """The pixels of (channels, rows, columns) that differ from the usual colour of the border."""
    edges = channels[:, 0], channels[:, -1], channels[:, :, 0], channels[:, :, -1]
    border = np.sort(np.concatenate(edges, axis=1))
    background = border[:, border.shape[1] // 2, None, None]
    contrast = np.abs(np.subtract(channels, background, dtype=np.float32, order="C")).max(axis=0)
    highest = contrast.max()
    between = (contrast > 0.1 * highest) & (contrast < 0.9 * highest)
    if between.any() and 3 < len(np.unique(contrast)) <= _FLAT_TONES:
        return contrast > 0  # another tool's labels: together they still outline the body
    if between.mean() > 0.25:
        cause = "this looks like a photograph; a silhouette has two tones, or component labels"
        raise ReadError(path, cause)
    return contrast > highest / 2
