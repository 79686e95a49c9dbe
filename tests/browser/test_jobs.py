from playwright.sync_api import expect

from tests.walks import walk_files


def test_a_job_is_run_again_and_followed_to_its_end(page, new_study):
    page.goto(f"/jobs/?study={new_study(walk_files(1, 2))}")
    page.get_by_role("link", name="Import 2 files").click()
    page.wait_for_url("**/jobs/*/")  # until its scripts have loaded
    page.get_by_role("button", name="Rerun").click()
    expect(page.locator("pre")).to_contain_text("Run again.")
    expect(page.locator(".badge.succeeded")).to_be_visible()
    expect(page.get_by_role("link", name="2 imported")).to_be_visible()
