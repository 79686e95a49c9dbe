"""One real portal for all browser tests, and pages that fail a test on any error in them."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import Visit, session_of
from tests.serving import Portal
from tests.walks import walk_files

expect.set_options(timeout=60_000)  # jobs run in real workers, whose first one compiles


@pytest.fixture(scope="session")
def chromium():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    return next(found, None) or pytest.skip("chromium is not on PATH")


@pytest.fixture(scope="session")
def portal(chromium, tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("home"), "--no-demo", "--workers", "1") as running:
        yield running


# Playwright keeps an event loop running, under which Django's database tests refuse to work.
@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        # Without a graphics card, WebGL is drawn in software only when that is asked for.
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--enable-unsafe-swiftshader"]
        )


@pytest.fixture
def page_as(browser, portal):
    """`page_as("ada")` is a page of that user; `page_as(None)` that of a visitor."""
    visits = []

    def open_page(user, **options):
        cookies = [session_of(portal, user)] if user else []
        visits.append(Visit(browser, portal.url, cookies, **options))
        return visits[-1].page

    yield open_page
    assert not [problem for visit in visits for problem in visit.close()]


@pytest.fixture
def page(page_as):
    """A page of `owner`, whose studies `portal.api` makes. Nothing plays until it is asked to."""
    return page_as("owner")


@pytest.fixture
def new_study(portal):
    """`new_study({path: bytes})` imports them into a study of their own, and returns its id."""

    def create(files=None, name="A study", **fields):
        study = portal.new_study(name)
        if files:
            portal.finished(portal.upload(study, files, **fields))
        return study

    return create


@pytest.fixture(scope="session")
def shared_study(portal):
    """The id of a study of 8 synthetic walkers with 3 takes each. Tests leave it unchanged."""
    study = portal.new_study("Synthetic walkers")
    portal.finished(portal.upload(study, walk_files(walkers=8, takes=3), site="Corridor"))
    return study
