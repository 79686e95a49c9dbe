"""Every page of the access rules, on a study whose every name is markup, a formula and LaTeX."""

import csv
from io import StringIO
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.driving import check_page, saved
from tests.portal.furnishing import furnish_portal
from tests.portal.rules import rules

NAME = r"=1+1<b><img src=x>\input{x}$y$%{y}&lt;"
AS_LATEX = r"\textbackslash{}input\{x\}\$y\$\%\{y\}\&lt;"
TRACE = "/studies/{study}/search/?cluster={cluster}&view=trace"


def pages(ids):
    return [
        (rank, address)
        for rank, method, address, _ in rules(ids)
        if method == "GET" and not address.startswith("/api/")
    ]


# So it comes before the browser, under whose event loop no stream could be sent.
@pytest.fixture(scope="session")
def ids(portal):
    # In a path a backslash makes a folder. So paths go without, and the labels get theirs later.
    def upload(study, files, **fields):
        flat = {path.replace("\\", ""): data for path, data in files.items()}
        return portal.upload(study, flat, **fields)

    ids = furnish_portal(
        SimpleNamespace(api=portal.api, url=portal.url, settle=portal.settle, upload=upload), NAME
    )
    for walker in portal.results("walkers/", study=ids["study"]):
        portal.api.patch(f"walkers/{walker['id']}/", json={"label": f"{NAME}{walker['id']}"})
    portal.api.post("tokens/", json={"name": NAME})
    return ids


def visit(page, address):
    """Open it, and wait for all of its charts."""
    assert page.goto(address, wait_until="networkidle").ok
    for chart in page.locator(".chart:visible").all():
        chart.scroll_into_view_if_needed()
        expect(chart.locator(".trace").first).to_be_attached()


@pytest.mark.parametrize("index", range(len(pages({}))), ids=[address for _, address in pages({})])
def test_names_stay_text_and_the_page_is_accessible(page_as, ids, index):
    rank, address = pages(ids)[index]
    page = page_as(None if rank == "visitor" else "owner")
    visit(page, address)
    if rank != "visitor" and address not in ("/people/", "/account/password/"):
        assert NAME in page.locator("body").inner_text()
    assert not page.locator("b, img[src=x]").count()
    check_page(page)


def assert_guarded(sheet):
    named = [cell for row in csv.reader(StringIO(sheet)) for cell in row if NAME in cell]
    assert named
    assert not [cell for cell in named if cell.startswith("=")]


def test_names_stay_text_in_a_runs_charts_and_exports(page, ids):
    visit(page, f"/evaluations/{ids['evaluation']}/")
    expect(page.locator(".ytick", has_text=NAME)).to_have_count(1)
    svg = saved(page, page.get_by_role("button", name="SVG of ROC"))
    assert NAME in ElementTree.fromstring(svg).itertext()
    assert AS_LATEX in saved(page, page.get_by_role("link", name="LaTeX of Scores"))
    for name in ("All results", "CSV of Scores", "CSV of ROC"):
        assert_guarded(saved(page, page.get_by_role("link", name=name)))


def test_names_stay_text_in_a_trace_and_in_the_studys_sheets(page, portal, ids):
    visit(page, TRACE.format(**ids))
    for chart in ("#timeline", "#plan"):
        expect(page.locator(chart)).to_contain_text(NAME)
    check_page(page)
    assert_guarded(saved(page, page.get_by_role("button", name="CSV")))
    for sheet in ("studies/{study}/cycles/", "extractions/{extraction}/templates/"):
        assert_guarded(portal.api.get(sheet.format(**ids), params={"format": "csv"}).text)
