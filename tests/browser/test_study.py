import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import check_page, press
from tests.walks import walk_file, walk_files

MARKUP = '<img src=x onerror=alert(1)> "it\'s" & more'


def stat(page, title):
    return page.locator("#overview .stats > div").filter(has_text=title).first.locator("dd")


def offer(page, files):
    picked = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.set_input_files("#pick-files", picked)


def test_kgbd_zip_becomes_walkers_and_cycles(page, portal, data_folder):
    page.goto("/")
    page.get_by_role("button", name="New study").click()
    page.get_by_label("Name").fill("KGBD")
    press(page, "Create")
    page.wait_for_url("**/studies/*/")
    page.set_input_files("#pick-files", data_folder / "kgbd-001-064.zip")
    expect(page.locator("#preview")).to_contain_text("Person001")
    press(page, "Import")

    expect(stat(page, "Recordings")).to_have_text("321", timeout=300_000)
    expect(stat(page, "Walkers")).to_have_text("64")
    assert int(stat(page, "Gait cycles").inner_text().replace(",", "")) >= 9 * 321
    assert int(stat(page, "Without cycles").inner_text()) <= 0.01 * 321
    page.get_by_role("link", name="1 duplicate").click()
    expect(page.locator("#list tbody tr")).to_contain_text(["The same bytes as Person064/"])


def test_a_folder_arrives_in_batches_and_each_file_gets_an_outcome(page, new_study, tmp_path):
    clutter = {f"notes/{number}.md": b"notes" for number in range(600)}
    for path, data in {**walk_files(2, 2), **clutter, "walker-00/empty.bvh": b""}.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(data)
    uploads = []
    page.on("request", lambda request: request.url.endswith("/uploads/") and uploads.append(1))
    page.goto(f"/studies/{new_study()}/")
    page.set_input_files("#pick-folder", tmp_path)
    press(page, "Import")

    expect(page.locator("#outcomes a")).to_have_text(["4 imported", "600 skipped", "1 failed"])
    expect(stat(page, "Walkers")).to_have_text("2")
    assert len(uploads) == 2
    page.get_by_role("link", name="1 failed").click()
    expect(page.locator("#list tbody tr")).to_contain_text(["empty.bvh"])


def test_a_dropped_file_is_labelled_by_a_previewed_pattern(page, portal, new_study):
    page.goto(f"/studies/{(study := new_study())}/")
    dragged = page.evaluate_handle(
        """(bytes) => {
            const dragged = new DataTransfer();
            dragged.items.add(new File([new Uint8Array(bytes)], "s07_t2.npz"));
            return dragged;
        }""",
        list(walk_file(duration_s=3)),
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dragged})
    page.get_by_label("From a pattern").check()
    page.locator("[name=pattern]").fill("s{who}")
    expect(page.locator("#preview .notice")).to_contain_text("{walker}")
    page.locator("[name=pattern]").fill("s{walker}_t{take}")
    expect(page.locator("#preview td")).to_have_text(["s07_t2.npz", "07", "2"])
    page.get_by_text("Set walker, site, time or rate").click()
    page.locator("#upload [name=site]").fill("Hall")
    check_page(page)
    press(page, "Import")

    expect(stat(page, "Recordings")).to_have_text("1")
    [recording] = portal.results("recordings/", study=study)
    assert (recording["walker_label"], recording["site_name"]) == ("07", "Hall")


def test_a_bad_label_table_is_refused_in_the_dialog_and_can_be_replaced(page, new_study):
    page.goto(f"/studies/{new_study()}/")
    offer(page, {"a.npz": walk_file()})
    page.get_by_label("From a table").check()

    def import_with(table):
        page.set_input_files(
            "[name=label_table]", {"name": "t.csv", "mimeType": "", "buffer": table}
        )
        press(page, "Import")

    import_with(b"file,who\na.npz,Ada")
    expect(page.get_by_role("alert")).to_contain_text("`path` column")
    import_with(b"path,walker\na.npz,P1")
    expect(page.locator("#list tbody tr")).to_contain_text(["P1"])


def test_batch_actions_touch_only_what_is_chosen(page, portal, new_study):
    study = new_study(walk_files(walkers=2, takes=26, duration_s=3))
    page.goto(f"/studies/{study}/?q=walker-")
    boxes = page.locator("[data-choice]")

    page.get_by_label("Choose all on this page").check()
    press(page, "Choose all 52")
    press(page, "Label")
    page.locator("#relabel").get_by_label("Tag", exact=True).fill("coat")
    with page.expect_event("load"):
        press(page, "Save")
    assert {one["tag"] for one in portal.results("recordings/", study=study)} == {"coat"}

    def choose_three_to(action):
        boxes.nth(0).check()
        boxes.nth(2).click(modifiers=["Shift"])
        press(page, action)

    choose_three_to("Join takes")
    press(page.locator("#confirm"), "Join takes")
    expect(page.get_by_role("link", name="Take of 3")).to_have_count(3)
    choose_three_to("Separate")
    press(page.locator("#confirm"), "Separate")
    expect(page.get_by_role("link", name="Take of 3")).to_have_count(0)
    choose_three_to("Correct")
    page.locator("#correct").get_by_label("Frame rate").fill("25")
    press(page, "Recompute")
    expect(page.locator("#list").get_by_text("Corrected")).to_have_count(3)

    page.goto(f"/studies/{study}/?q=walker-01")
    page.get_by_label("Choose all on this page").check()
    press(page, "Erase")
    press(page, "Erase for good")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    left = portal.results("recordings/", study=study)
    assert [one["walker_label"] for one in left] == ["walker-00"] * 26


def test_walkers_are_renamed_and_merged_and_their_labels_stay_text(page, new_study):
    page.goto(f"/studies/{new_study(walk_files(2, 1), name=MARKUP)}/labels/")
    expect(page.locator(".study-bar strong")).to_have_text(MARKUP)
    rows = page.locator("#list tbody tr")

    press(rows.last, "Edit")
    page.locator("#rename [name=label]").fill("walker-00")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Another walker has that label")
    page.locator("#rename [name=label]").fill(MARKUP)
    press(page, "Save")
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()

    press(rows.filter(has_text=MARKUP), "Merge")
    expect(page.locator("#merge h2")).to_have_text(f"Merge {MARKUP}")
    page.get_by_label("Into the walker").select_option(label="walker-00")
    press(page.locator("#merge"), "Merge")
    expect(rows.locator("td").first).to_have_text("2")
    expect(rows).to_have_count(1)


def test_erasing_a_walker_points_to_their_unlabelled_walks(page, portal, new_study):
    study = new_study(walk_files(3, 3))
    [stray] = portal.results("recordings/", study=study, q="walker-01/2")
    portal.api.patch(f"recordings/{stray['id']}/", json={"walker": ""})
    page.goto(f"/studies/{study}/labels/")
    rows = page.locator("#list tbody tr")

    press(rows.filter(has_text="walker-00"), "Erase")
    expect(page.get_by_role("button", name="Erase for good")).to_be_enabled()
    expect(page.locator("#lookalikes")).to_be_hidden()
    press(page.locator("#erase"), "Cancel")
    press(rows.filter(has_text="walker-01"), "Erase")
    expect(page.locator("#lookalikes")).to_contain_text("1 unlabelled recording may")
    page.get_by_role("link", name="Check before erasing").click()
    expect(rows.locator("th")).to_have_text(["walker-01/2.npz"])

    page.goto(f"/studies/{study}/labels/")
    press(rows.filter(has_text="walker-00"), "Erase")
    press(page, "Erase for good")
    expect(rows.locator("th")).to_have_text(["walker-01", "walker-02"])


def test_filters_live_in_the_url_and_carry_to_the_export(page, portal, shared_study):
    page.goto(f"/studies/{shared_study}/")
    page.get_by_label("Search this list").fill("walker-03")
    page.get_by_label("Status").select_option("with-cycles")
    page.wait_for_url("**/?q=walker-03&status=with-cycles")
    expect(page.locator("[data-choice]")).to_have_count(3)

    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="as NPZ").click()
    assert download.value.suggested_filename == "cycles.npz"
    assert set(np.load(download.value.path())["walker"]) == {"walker-03"}
