"""Opening pages, and what every page is checked for."""

import re
from functools import cache
from io import BytesIO
from pathlib import Path

from PIL import Image

AXE = Path(__file__).parents[2] / "frontend" / "node_modules" / "axe-core" / "axe.min.js"
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 844}

# The browser logs the API's refusals, which pages are meant to get and to show.
REFUSAL = re.compile(r"Failed to load resource: .* status of 40[039]")

SIGN_IN = """
from django.test import Client
from portal.studies.accounts import ensure_user
(client := Client()).force_login(ensure_user({user!r}), "django.contrib.auth.backends.ModelBackend")
print(*(f"{{name}} {{cookie.value}}" for name, cookie in client.cookies.items()))
"""


@cache
def session_of(portal, user):
    name, value = portal.command("shell", "-v0", "-c", SIGN_IN.format(user=user)).split()
    return {"name": name, "value": value, "url": portal.url}


class Visit:
    """A page in a context of its own. It notes errors, and stops and notes outside requests."""

    def __init__(self, browser, url, cookies, **options):
        self.problems = []
        options = {"viewport": DESKTOP, "reduced_motion": "reduce", **options}
        self.context = browser.new_context(base_url=url, **options)
        self.context.add_cookies(cookies)
        self.context.set_default_timeout(60_000)
        self.context.route(re.compile(rf"^(?!{re.escape(url)}/|blob:|data:)"), self._outside)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.problems.append(error.stack or error.message))
        self.page.on("console", self._logged)

    def _outside(self, route):
        self.problems.append(f"An outside request: {route.request.url}")
        route.abort()

    def _logged(self, message):
        where = message.location["url"]
        is_missing_page = "status of 404" in message.text and "/static/" not in where
        if message.type == "error" and not REFUSAL.match(message.text) and not is_missing_page:
            self.problems.append(f"{message.text} ({where})")

    def close(self):
        self.context.close()
        return self.problems


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def saved(page, control):
    """The text of the file that a click on `control` downloads."""
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_text(encoding="utf-8")


def axe_faults(page):
    """The serious and critical faults that axe-core finds in the page as it stands."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8") + "; 0")
    found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
    return [
        f"{fault['id']}: {node['target']} {node['failureSummary']}"
        for fault in found["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


def check_page(page):
    """No serious axe-core fault in light or dark, and nothing wider than a phone."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        assert not axe_faults(page), f"in {scheme}"
    page.set_viewport_size(PHONE)
    page.evaluate("new Promise((done) => setTimeout(() => requestAnimationFrame(done), 150))")
    overflow = page.evaluate(
        """Math.max(...[document.documentElement, ...document.querySelectorAll("dialog[open]")]
            .map((box) => box.scrollWidth - box.clientWidth))"""
    )
    assert overflow <= 0, f"{overflow} px too wide for a phone"
    page.set_viewport_size(DESKTOP)


def colour_count(locator):
    """How many colours an element shows. A canvas with nothing drawn has a handful."""
    return len(Image.open(BytesIO(locator.screenshot())).getcolors(1 << 24))
