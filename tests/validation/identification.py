"""Search and clusters on KGBD, over REST: `python -m tests.validation.identification`."""

import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics.cluster import pair_confusion_matrix

from tests.benchmarks.harness import data_zip
from tests.serving import Portal

COLUMNS = (
    *("Walkers 1-64", "Model", "Walks", "First match right"),
    *("Same walker accepted", "Different accepted", "Saw the query's label"),
)


def imported(portal, name, **fields):
    study = portal.new_study(name)
    portal.finished(portal.upload(study, {"a.zip": data_zip(name).read_bytes()}, **fields), 900)
    return study


def true_walkers(portal, study):
    """From each path, which the portal does not read when it is told to use no labels."""
    recordings = portal.results("recordings/", study=study, status="with-cycles")
    return {one["id"]: one["path"].split("/")[-2] for one in recordings}


def fitted(portal, study, method):
    answer = portal.api.post("models/", json={"study": study, "method": method}).json()
    portal.finished(answer["job"])
    return answer["id"]


def search(portal, **body):
    while (response := portal.api.post("searches/", json=body)).status_code == 202:
        portal.finished(response.json()["job"])
    return response.raise_for_status().json()


def search_row(portal, study, model=None):
    truth, first, accepted, saw_label = true_walkers(portal, study), [], ([], []), False
    for query, walker in truth.items():
        answer = search(portal, recording=query, model=model, limit=len(truth))
        assert {match["recording"] for match in answer["matches"]} == truth.keys() - {query}
        first.append(truth[answer["matches"][0]["recording"]] == walker)
        saw_label |= answer["model"]["saw_query_label"]
        for match in answer["matches"]:
            accepted[truth[match["recording"]] != walker].append(match["accepted"])
    shares = (f"{np.mean(outcomes):.2%}" for outcomes in (first, *accepted))
    return len(truth), *shares, "yes" if saw_label else "no"


def pairwise_f(portal, study):
    truth, clusters = true_walkers(portal, study), portal.results("clusters/", study=study)
    found = {recording: one["id"] for one in clusters for recording in one["recordings"]}
    (_, wrong), (missed, right) = pair_confusion_matrix(
        list(truth.values()), [found[recording] for recording in truth]
    )
    return f"{len(clusters)} clusters, pairwise F {2 * right / (2 * right + wrong + missed):.3f}"


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main():
    with tempfile.TemporaryDirectory() as home, Portal(Path(home)) as portal:
        unlabelled = imported(portal, "kgbd-001-064", labels="none")
        print(f"Without labels: {pairwise_f(portal, unlabelled)}\n")
        print_row(*COLUMNS)
        print_row(*["---"] * len(COLUMNS))
        print_row("no labels", "default", *search_row(portal, unlabelled))
        labelled, others = imported(portal, "kgbd-001-064"), imported(portal, "kgbd-065-100")
        print_row("labelled", "default", *search_row(portal, labelled))
        for method, study, title in [
            ("signature", others, "walkers 65-100"),
            ("mmc", others, "walkers 65-100"),
            ("signature", labelled, "their own labels"),
        ]:
            row = search_row(portal, labelled, fitted(portal, study, method))
            print_row("labelled", f"`{method}` on {title}", *row)


if __name__ == "__main__":
    main()
