from dataclasses import replace

import pytest
from playwright.sync_api import expect

from gait_core import formats
from gait_core.skeletons import Skeleton
from gait_core.synthetic import SyntheticWalker
from tests.browser.driving import check_page, colour_count
from tests.walks import walk_file


@pytest.fixture
def opened(page, portal, new_study):
    """`opened(data)` imports one file, opens its recording, and returns that recording's JSON."""

    def open_recording(data, name="walk.npz"):
        [recording] = portal.results("recordings/", study=new_study({name: data}))
        page.goto(f"/recordings/{recording['id']}/")
        expect(page.locator("[data-readout]")).to_contain_text("0:00.00 /")
        return recording

    return open_recording


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_one_cursor_drives_the_view_the_timeline_and_the_cycle(page, portal, opened):
    recording = opened(walk_file())
    gait = portal.api.get(f"recordings/{recording['id']}/gait/").json()
    stage, timeline, frame = map(page.locator, [".stage", "#timeline", "[data-scrubber]"])
    page.wait_for_load_state("networkidle")
    assert colour_count(stage) > 2000
    before = stage.screenshot(), timeline.screenshot()

    page.keyboard.press("ArrowRight")
    page.keyboard.press("Shift+ArrowRight")
    expect(frame).to_have_value("31")
    assert stage.screenshot() != before[0]
    assert timeline.screenshot() != before[1]

    timeline.click()
    assert 75 < int(frame.input_value()) < 95
    page.keyboard.press("Home")
    page.keyboard.press("Space")
    expect(frame).not_to_have_value("0")
    press(page, "Pause")

    page.goto(f"/recordings/{recording['id']}/?frame={gait['cycles'][1]['start']}")
    press(page, "Next cycle")
    expect(page.locator("#cycle-text")).to_contain_text("Cycle 3 of")
    expect(page.locator("#parameters dd").first).to_contain_text(
        f"{gait['parameters'][0]['value']:.0f} steps/min"
    )
    page.locator("#curves").scroll_into_view_if_needed()
    expect(page.locator("#curves .js-plotly-plot")).to_have_count(3)


def test_an_excluded_cycle_stays_excluded_under_a_corrected_rate(page, portal, opened):
    recording = opened(walk_file())
    cycle = portal.api.get(f"recordings/{recording['id']}/gait/").json()["cycles"][1]
    page.goto(f"/recordings/{recording['id']}/?frame={cycle['start'] + 10}")
    press(page, "Exclude")
    expect(page.locator("#cycle-count")).to_have_text(f"{recording['cycle_count'] - 1} cycles")

    press(page, "Correct")
    page.get_by_label("Frame rate").fill("33")
    press(page, "Recompute")
    expect(page.locator(".page-head p")).to_contain_text("at 33 Hz")
    expect(page.locator("#cycle-text")).to_contain_text("excluded by hand")


def test_an_exemplar_filters_the_study_until_it_is_lifted(page, opened):
    recording = opened(walk_file())
    press(page, "Next cycle")
    press(page, "Use as exemplar")
    page.get_by_label("Greatest distance").fill("0.001")
    press(page, "Filter the study")
    expect(page.locator("#cycle-count")).to_have_text("1 cycle")

    page.goto(f"/studies/{recording['study']}/")
    press(page, "Keep all cycles")
    expect(page.locator("#list td.number").last).to_have_text(str(recording["cycle_count"]))


def test_unknown_markers_are_mapped_and_the_mapping_serves_the_next_upload(page, portal, opened):
    def anonymous(seed):
        motion = SyntheticWalker().walk(seed=seed, noise_m=0.002)
        markers = tuple(f"M{number}" for number in range(len(motion.joints)))
        return motion.joints, formats.to_npz(replace(motion, skeleton=Skeleton(markers, (), {})))

    joints, data = anonymous(seed=1)
    recording = opened(data)
    expect(page.locator("#cycle-count")).to_have_text("0 cycles")
    press(page, "Map landmarks")
    legs = [f"{side}_{part}" for side in ("left", "right") for part in ("hip", "knee", "ankle")]
    for landmark in ["pelvis", *legs]:
        page.select_option(f"#landmark-{landmark}", f"M{joints.index(landmark)}")
    page.get_by_label("Save for reuse").fill("Our markers")
    check_page(page)
    press(page, "Apply")
    expect(page.locator("#parameters")).to_contain_text("Cadence")

    portal.finished(portal.upload(recording["study"], {"next.npz": anonymous(seed=2)[1]}))
    assert portal.results("recordings/", study=recording["study"], q="next")[0]["cycle_count"] > 2


def test_an_hour_plays_from_a_few_windows_of_frames(page, opened):
    windows = []
    page.on("request", lambda request: "/frames/" in request.url and windows.append(request.url))
    opened(walk_file(duration_s=3600))
    frame = page.locator("[data-scrubber]")
    frame.fill("89990")
    press(page, "Play")
    expect(page.locator("[data-readout]")).to_contain_text("50:0")
    press(page, "Pause")
    assert colour_count(page.locator(".stage")) > 2000
    assert any("start=90000&" in window for window in windows)
    assert len(windows) <= 6  # of 180
