import json

from playwright.sync_api import expect

from tests.browser.driving import colour_count
from tests.walks import walk_file, walk_files


def test_from_the_map_to_a_search_and_its_trace(page, shared_study):
    page.goto(f"/studies/{shared_study}/walkers/?q=walker-02")
    expect(page.locator("[data-caption]")).to_contain_text("24 recordings, of which 3 fit")
    expect(page.locator("#clusters tbody tr")).to_have_count(1)
    page.get_by_role("button", name="Site").click()
    expect(page.locator("[data-legend]")).to_have_text("Corridor")
    page.locator(".map canvas").press("ArrowRight")
    expect(page.locator("[data-link]")).to_have_text("walker-00/0.npz")

    page.get_by_role("link", name="Who walks like this?").click()
    expect(page.locator("#verdict h2")).to_have_text("2 matches")
    expect(page.locator("#ranking li").first).to_contain_text("walker-00")
    expect(page.locator(".stage-label:visible")).to_have_count(2)
    expect(page.locator("#evidence .track")).to_have_count(8)
    assert colour_count(page.locator(".stage canvas")) > 100
    page.locator("#ranking button").last.click()
    expect(page.locator("#evidence .against").first).to_be_visible()

    page.get_by_role("button", name="Trace").click()
    expect(page.locator("#sightings tr")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("button", name="GeoJSON").click()
    assert len(json.loads(download.value.path().read_text())["features"]) == 2
    page.get_by_label("False-match rate").press("End")
    expect(page.locator("#verdict")).to_contain_text("about 5 by chance")  # a fifth of 24


def test_matches_that_the_labels_dispute_are_marked(page, portal, new_study):
    study = new_study(walk_files(3, 3))
    query = portal.results("recordings/", study=study, q="walker-00")[0]["id"]
    portal.api.patch(f"recordings/{query}/", json={"walker": "walker-01"})
    page.goto(f"/studies/{study}/search/?recording={query}&accept=cluster")
    expect(page.locator("#ranking .badge")).to_have_text(["False match"] * 2 + ["Missed"] * 3)
    expect(page.locator("#verdict h2")).to_have_text("2 matches, 2 with another label")
    page.goto(f"/studies/{study}/walkers/")
    page.get_by_label("only clusters that mix labels").check()
    expect(page.locator("#clusters tbody tr")).to_have_count(1)
    expect(page.locator("#clusters .badge")).to_contain_text(["walker-00", "walker-01"])


def test_a_file_is_searched_by_and_a_bad_one_explained(page, shared_study):
    def choose(name, data):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        page.locator("[type=file]").set_input_files(file)

    page.goto(f"/studies/{shared_study}/search/?accept=cluster")
    choose("known.npz", walk_file(3, 9))
    expect(page.locator("#verdict h2")).to_have_text("3 matches")
    choose("stranger.npz", walk_file(40))
    expect(page.locator("#verdict h2")).to_have_text("No match")
    choose("empty.bvh", b"")
    expect(page.locator("#verdict")).to_contain_text("the file is empty")
    expect(page.locator("#matches")).to_be_hidden()


def test_name_split_and_merge_a_cluster_and_extract_templates(page, new_study):
    study, name = new_study(walk_files(3, 3)), "<i>Tall</i> one"
    page.goto(f"/studies/{study}/walkers/")
    numbered = ["Cluster 1", "Cluster 2", "Cluster 3"]  # whatever other studies hold
    expect(page.locator("#clusters tbody th a")).to_have_text(numbered)
    expect(page.locator("[data-legend] .key")).to_have_text(numbered)
    page.locator("#clusters tbody th a").first.click()
    expect(page.locator("#neighbours a")).to_have_count(2)
    assert sorted(page.locator("#neighbours a").all_inner_texts()) == numbered[1:]
    page.get_by_role("button", name="Name").click()
    page.get_by_role("textbox").fill(name)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator("#neighbours a")).to_have_count(2)

    page.get_by_role("checkbox").first.check()
    page.get_by_role("button", name="Split off the ticked ones").click()
    expect(page.locator("#members tbody tr")).to_have_count(1)
    nearest = page.locator("#neighbours li").first
    expect(nearest).to_contain_text(name)
    nearest.get_by_role("button", name="Merge").click()
    page.locator("#confirm [value=yes]").click()
    expect(page.locator("#members tbody tr")).to_have_count(3)
    expect(page.locator("h1")).to_have_text(name)
    page.locator("[data-open=merge]").click()
    expect(page.locator("#merge option")).to_have_count(3)  # the prompt, and the two others
    page.locator("#merge select").select_option(index=1)
    page.locator("#merge").get_by_role("button", name="Merge").click()
    expect(page.locator("#members tbody tr")).to_have_count(6)
    page.get_by_role("link", name="Label or erase").click()
    expect(page.locator("[data-choice]")).to_have_count(6)

    page.goto(f"/studies/{study}/models/")
    page.get_by_role("button", name="Extract templates").click()
    page.get_by_role("button", name="Extract", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.path().read_text().startswith("recording,start,stop,walker,take")
