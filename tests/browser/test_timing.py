"""Clicks that come early, late, or in the middle of a refresh."""

from playwright.sync_api import expect

from tests.browser.driving import press


def hold_back(page, address):
    """Requests for `address` wait until the returned function is called."""
    waiting = []
    page.route(address, lambda route: waiting.append(route))

    def release():
        while not waiting:
            page.wait_for_timeout(20)
        waiting.pop().continue_()

    return release


def test_a_form_sent_before_the_scripts_have_loaded_reaches_the_api(page, portal, new_study):
    release = hold_back(page, "**/js/actions.js")
    page.goto(address := f"/studies/{(study := new_study())}/settings/", wait_until="commit")
    page.get_by_label("Name").first.fill("Renamed early")
    press(page, "Save")
    release()
    release()  # for the page that follows
    expect(page.get_by_role("alert")).to_have_text("Saved")
    assert page.url == portal.url + address
    assert portal.api.get(f"studies/{study}/").json()["name"] == "Renamed early"


def test_a_filter_chosen_before_the_scripts_have_loaded_is_applied(page, new_study):
    release = hold_back(page, "**/js/actions.js")
    page.goto(f"/studies/{new_study()}/", wait_until="commit")
    page.get_by_label("Status").select_option("unlabelled")
    release()
    page.wait_for_url("**/?status=unlabelled", wait_until="commit")


def test_a_click_outlasts_a_refresh_of_its_region(page, portal, new_study):
    page.goto(f"/studies/{(study := new_study())}/settings/")
    portal.api.post("sites/", json={"study": study, "name": "Hall"})
    page.get_by_role("button", name="Add a site").hover()
    page.mouse.down()
    page.evaluate(
        """import("/static/js/refresh.js").then(({ refresh }) =>
            Promise.race([refresh(), new Promise((done) => setTimeout(done, 500))]))"""
    )
    page.mouse.up()
    expect(page.locator("#site")).to_be_visible()
    expect(page.locator("#sites")).to_contain_text("Hall")


def test_a_second_click_while_the_next_page_loads_makes_no_twin(page, portal):
    page.goto("/")
    page.route("**/studies/*/", lambda route: route.fulfill(status=204))  # the old page stays
    page.get_by_role("button", name="New study").click()
    page.get_by_label("Name").fill("Only once")
    with page.expect_response(lambda response: response.status == 204):
        press(page, "Create")
    press(page, "Create")
    page.wait_for_timeout(300)
    assert [one["name"] for one in portal.results("studies/")].count("Only once") == 1
