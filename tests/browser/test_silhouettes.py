from io import BytesIO

from PIL import Image, ImageColor
from playwright.sync_api import expect

from gait_core.silhouettes import PALETTE
from tests.browser.driving import check_page
from tests.filming import film, image_files
from tests.walks import walk_files, zipped


def components_drawn(page):
    picture = Image.open(BytesIO(page.locator(".silhouettes canvas").screenshot())).convert("RGB")
    shown = {colour for _, colour in picture.getcolors(1 << 24)}
    return {name for name, colour in PALETTE.items() if ImageColor.getrgb(colour) in shown}


def test_label_images_play_in_the_palettes_colours(page, portal, new_study):
    study = new_study({"walks.zip": zipped(image_files(film(), "ada/coat"))})
    (recording,) = portal.results("recordings/", study=study)
    page.goto(f"/recordings/{recording['id']}/?frame=7")
    expect(page.locator(".silhouettes li")).to_have_count(8)
    expect(page.get_by_text("Derived")).to_be_hidden()
    assert components_drawn(page) == set(PALETTE)

    canvas = page.locator(".silhouettes canvas")
    before = canvas.screenshot()
    page.get_by_label("Next frame").click()
    assert canvas.screenshot() != before
    check_page(page)


def test_a_skeleton_shows_derived_silhouettes(page, portal, new_study):
    (recording,) = portal.results("recordings/", study=new_study(walk_files(1, 1)))
    cycle = portal.api.get(f"recordings/{recording['id']}/gait/").json()["cycles"][0]
    page.goto(f"/recordings/{recording['id']}/?frame={cycle['start']}")
    expect(page.locator("#cycle-text")).to_contain_text("Cycle")
    page.get_by_role("button", name="Silhouettes").click()
    expect(page.get_by_text("Derived")).to_be_visible()
    assert {"head", "torso", "left_lower_leg", "right_lower_leg"} <= components_drawn(page)
    page.keyboard.press("Home")
    expect(page.locator(".silhouettes").get_by_text("No cycle here")).to_be_visible()


def test_kth_imports_as_25_walkers_with_cycles(page, portal, new_study, data_folder):
    study = new_study()
    page.goto(f"/studies/{study}/")
    page.set_input_files("#pick-files", data_folder / "kth-silhouettes.zip")
    with page.expect_response("**/uploads/") as upload:
        page.get_by_role("button", name="Import", exact=True).click()
    portal.finished(upload.value.json()["job"], seconds=900)

    recordings = portal.results("recordings/", study=study)
    assert (len(portal.results("walkers/", study=study)), len(recordings)) == (25, 91)
    assert {recording["tag"] for recording in recordings} == {"d1", "d2", "d3", "d4"}
    assert sum(recording["cycle_count"] > 0 for recording in recordings) >= 75

    walk = max(recordings, key=lambda recording: recording["cycle_count"])
    page.goto(f"/recordings/{walk['id']}/?frame=50")
    expect(page.get_by_text("Components split from binary masks")).to_be_visible()
    expect(page.locator(".silhouettes li")).to_have_count(4)
    assert "torso" in components_drawn(page)
