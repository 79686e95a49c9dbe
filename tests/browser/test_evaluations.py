import re
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
from playwright.sync_api import expect

from tests.browser.driving import check_page, saved
from tests.walks import walk_files

MARKUP = "<b>=mine</b> 100%{y}"


def card(page, title):
    return page.locator("figure", has=page.get_by_role("heading", name=title, exact=True))


def words_in(svg):
    return list(ElementTree.fromstring(svg).itertext())


def launch(portal, study, **request):
    launched = portal.api.post("evaluations/", json={"study": study, **request}).json()
    portal.finished(launched["job"])
    return launched["id"]


def test_an_evaluation_is_launched_watched_and_exported(page, new_study):
    page.goto(f"/studies/{new_study(walk_files(6, 2))}/evaluations/")
    page.get_by_role("button", name="New evaluation").click()
    page.get_by_text("Split, subset and other options").click()
    page.get_by_label("Learning walkers").fill("40")
    page.get_by_role("button", name="Launch").click()
    expect(page.get_by_role("alert")).to_contain_text("Too few walkers")
    check_page(page)
    page.get_by_label("Learning walkers").fill("2")
    page.get_by_role("button", name="Launch").click()

    expect(page.get_by_text("Took")).to_be_visible()
    for title in ("ROC", "Precision and recall", "Cumulative match", "Distances"):
        expect(card(page, title).locator(".js-line").first).to_be_attached()

    page.get_by_role("button", name="EER").click()
    errors = page.locator("#leading tbody").first.locator("td:nth-of-type(3)").all_inner_texts()
    assert errors == sorted(errors, reverse=True)
    assert r"\begin{tabular}" in saved(page, page.get_by_role("link", name="LaTeX of Scores"))
    page.locator("#legend").get_by_role("button", name="PCA+LDA").click()
    words = words_in(saved(page, page.get_by_role("button", name="SVG of ROC")))
    assert {"MMC", "Chance", "False accept rate"} <= set(words)
    assert "PCA+LDA" not in words


def test_an_experiment_takes_its_own_options(page, portal, new_study):
    page.goto(f"/studies/{new_study(walk_files(4, 2))}/evaluations/")
    page.get_by_role("button", name="New evaluation").click()
    expect(page.get_by_label("Percents")).to_be_hidden()
    page.get_by_label("Experiment").select_option("noise")
    page.get_by_label("Percents").fill("0, 50")
    page.get_by_label("Repeats").fill("1")
    page.get_by_role("button", name="Launch").click()
    expect(card(page, "ROC area, substituted noise").locator(".point").first).to_be_attached()
    run = portal.api.get(re.search(r"evaluations/\d+/", page.url)[0]).json()
    assert run["options"] == {"percents": [0, 50]}


def test_the_suite_has_a_tab_for_each_experiment_and_takes_an_overlay(page, portal, new_study):
    study = new_study(walk_files(6, 2))
    other = launch(portal, study, experiment="clusterability", methods=["mmc"])
    suite = launch(portal, study, experiment="paper-suite", methods=["mmc", "ball"])
    page.goto(f"/evaluations/{suite}/")
    expect(page.locator("#leading")).to_contain_text("2 learning walkers and 4 evaluated")
    page.get_by_role("link", name="Missing joints").click()
    body = card(page, "How much each joint matters").locator(".trace:has(.point)").first
    expect(body.locator(".point")).to_have_count(20)
    page.get_by_role("link", name="Clusterability").click()
    expect(card(page, "Clustering by score")).to_contain_text("Published, on other data")
    page.get_by_label("Overlay another run").select_option(str(other))
    expect(page.locator("#leading tbody").first.locator("tr")).to_have_count(3)
    expect(card(page, "Clustering by score")).to_contain_text("MMC")
    check_page(page)


def test_an_uploaded_method_is_scored(page, portal, new_study):
    study = new_study(walk_files(4, 2))
    page.goto(f"/studies/{study}/evaluations/")
    cycles = np.load(BytesIO(portal.api.get(f"studies/{study}/cycles/").content))
    np.savez(data := BytesIO(), templates=cycles["positions"][:, 0, :20, 1])
    page.get_by_role("button", name="Upload a method").click()
    file = {"name": "a.npz", "mimeType": "application/zip", "buffer": data.getvalue()}
    page.locator("#own-method [type=file]").set_input_files(file)
    page.locator("#own-method [name=name]").fill(MARKUP)
    with page.expect_navigation():
        page.get_by_role("button", name="Upload", exact=True).click()
    page.get_by_role("button", name="Score").click()
    page.get_by_label("Repeats").fill("1")
    page.get_by_role("button", name="Launch").click()
    expect(page.locator("#legend")).to_contain_text(MARKUP)
