import httpx
from playwright.sync_api import expect

from tests.browser.driving import check_page, press
from tests.walks import walk_files


def test_a_new_user_joins_a_study_and_shows_in_its_audit_log(page, page_as, new_study):
    study = new_study(walk_files(1, 1))
    page.goto("/people/")
    press(page, "Add a user")
    page.get_by_label("User name").fill("colleague")
    press(page, "Add")
    expect(page.locator("#secret")).to_contain_text("/welcome/")
    check_page(page)
    guest = page_as(None)
    guest.goto(page.locator("#secret").inner_text())
    for field in guest.locator("[type=password]").all():
        field.fill("a long stride home")
    press(guest, "Save and sign in")
    expect(guest.get_by_text("No studies yet")).to_be_visible()

    page.goto(f"/studies/{study}/settings/")
    press(page, "Add a member")
    page.get_by_label("User name").fill("colleague")
    press(page.locator("#member"), "Save")
    expect(page.locator("#members tr", has_text="colleague")).to_contain_text("Viewer")
    guest.goto(f"/studies/{study}/labels/")
    expect(guest.get_by_role("button", name="Erase")).to_have_count(0)
    with guest.expect_download():
        guest.get_by_role("link", name="Export", exact=True).click()

    page.get_by_role("link", name="Audit log").click()
    expect(page.locator("#entries tr", has_text="colleague")).to_contain_text("Exported")


def test_a_token_works_until_it_is_revoked(page, portal):
    page.goto("/account/")
    press(page, "New token")
    page.get_by_label("What it is for").fill("A script")
    press(page, "Create")
    headers = {"Authorization": f"Token {page.locator('#shown-once[open] #secret').inner_text()}"}
    press(page, "Done")
    assert httpx.get(f"{portal.url}/api/v1/studies/", headers=headers).status_code == 200

    press(row := page.locator("#tokens tr", has_text="A script"), "Revoke")
    press(page.locator("#confirm"), "Revoke")
    expect(row).to_have_count(0)
    assert httpx.get(f"{portal.url}/api/v1/studies/", headers=headers).status_code == 401


def test_an_end_date_reminds_and_a_site_is_placed(page, portal, new_study):
    page.goto(f"/studies/{(study := new_study(name='Ending'))}/settings/")
    page.get_by_label("Ends on").fill("2020-01-31")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_have_text("Saved")
    expect(page.get_by_text("The end date of Ending is 31 Jan 2020")).to_be_visible()

    press(page, "Add a site")
    for name, value in {"Name": "Hall", "Latitude": "49.2", "Longitude": "16.6"}.items():
        page.locator("#site").get_by_label(name).fill(value)
    press(page.locator("#site"), "Save")
    expect(page.locator("#sites")).to_contain_text("49.20000, 16.60000")

    press(page, "Erase the study")
    press(page.locator("#confirm"), "Erase the study")
    page.wait_for_url(f"{portal.url}/")
    assert portal.api.get(f"studies/{study}/").status_code == 404
