from playwright.sync_api import expect

from tests.browser.driving import check_page

LINK = """
from portal.studies.accounts import ensure_user, sign_in_path
print(sign_in_path(ensure_user("newcomer")))
"""
PASSWORD = "a long stride home"


def test_a_link_sets_the_password_once(page_as, portal, shared_study):
    link = portal.command("shell", "-v0", "-c", LINK)
    page = page_as(None)
    page.goto(link)
    check_page(page)
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("No studies yet")).to_be_visible()

    page.get_by_label("Account of newcomer").click()
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/login/")
    page.goto(link)
    expect(page.locator("h1")).to_have_text("This link is spent")

    page.goto(f"/studies/{shared_study}/")
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("There is nothing here")


def test_the_chosen_theme_lasts(page):
    page.goto("/jobs/")
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
