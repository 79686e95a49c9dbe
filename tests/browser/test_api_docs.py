from playwright.sync_api import expect

from tests.browser.driving import check_page


def test_a_call_can_be_tried_from_the_reference(page):
    page.goto("/api/v1/docs/")
    call = page.locator("#operations-studies-studies_create")
    call.locator(".opblock-summary-control").click()
    call.get_by_role("button", name="Try it out").click()
    call.locator("textarea").fill('{"name": "From the reference"}')
    call.get_by_role("button", name="Execute").click()
    expect(call.locator(".live-responses-table tbody .response-col_status")).to_have_text("201")

    page.reload()
    expect(call).to_be_visible()
    check_page(page)
