import subprocess

from playwright.sync_api import expect

from tests.browser.driving import check_page, colour_count
from tests.walks import walk_file, walk_files

KNOCK = """(study) => new Promise((done) => {
    const socket = new WebSocket(`ws://${location.host}/ws/v1/studies/${study}/watch/`);
    socket.onopen = socket.onclose = (event) => done(event.type);
})"""


def test_the_demo_walker_is_matched_but_not_stored(page, portal, shared_study):
    page.goto(f"/studies/{shared_study}/live/")
    expect(page.get_by_text("No sensor is sending")).to_be_visible()

    page.get_by_role("button", name="Play a demo walker").click()

    expect(page.locator(".verdict")).to_have_text("walker-00")
    expect(page.get_by_text("No sensor is sending")).to_be_visible()
    assert not portal.results("tracks/", study=shared_study)


def test_an_operator_sees_a_walker_move_and_match_then_labels_and_discards(
    page, portal, new_study, tmp_path
):
    study = new_study(walk_files(4, 2))
    (walk := tmp_path / "walk.npz").write_bytes(walk_file(1, 9, duration_s=300))
    page.goto(f"/studies/{study}/live/")
    page.get_by_role("button", name="Show the command").click()
    page.get_by_role("button", name="A file").click()
    page.get_by_role("button", name="Fill in a new token").click()
    expect(page.locator("#token")).not_to_have_text("TOKEN")
    check_page(page)
    _, *words, _ = page.locator("#command").inner_text().split()
    page.get_by_role("button", name="Close").click()
    in_view, tracks = page.locator("#bodies"), page.locator("#tracks tbody tr")

    sender = subprocess.Popen(portal.command_line(*words, walk))
    try:
        expect(page.locator(".verdict")).to_have_text("walker-01")
        canvas = page.locator("canvas")
        assert colour_count(canvas) > 200
        still = canvas.screenshot()
        assert any(canvas.screenshot() != still for _ in range(5))
        in_view.get_by_role("button", name="Label").click()
        page.locator("#label input").fill("<b>ada</b>")
        page.keyboard.press("Enter")
        expect(in_view.get_by_role("heading")).to_contain_text("<b>ada</b>")
        page.get_by_role("button", name="Stop capture").click()
        expect(tracks).to_contain_text("Saved")
        page.get_by_role("button", name="Start capture").click()
        expect(tracks).to_have_count(2)
        check_page(page)
        in_view.get_by_role("button", name="Discard").click()
        page.locator("#confirm").get_by_role("button", name="Discard").click()
        expect(page.get_by_text("Nobody.")).to_be_visible()
    finally:
        sender.terminate()
        sender.wait(30)

    expect(tracks).to_have_count(1)
    tracks.get_by_role("link").click()
    expect(page.locator("main")).to_contain_text("<b>ada</b>")


def test_a_strangers_socket_is_never_opened(browser, portal, shared_study):
    with browser.new_context(base_url=portal.url) as visitor:
        page = visitor.new_page()
        page.goto("/login/")

        assert page.evaluate(KNOCK, shared_study) == "close"
