"""The Study, Recording and Jobs pages, with 1,000 recordings times the scale."""

import httpx

from tests.benchmarks.bench_portal import running_portal
from tests.benchmarks.harness import Work, case
from tests.browser.driving import session_of
from tests.walks import walk_file

# Copies of one imported recording's rows: the pages read no arrays.
MULTIPLY = """
from copy import copy
from portal.recordings.models import Recording, SourceFile
from portal.studies.models import Walker

def copies(row, changes):
    made = [copy(row) for _ in changes]
    for one, change in zip(made, changes):
        vars(one).update(id=None, **change)
    return type(row).objects.bulk_create(made, batch_size=500)

first = Recording.objects.get()
walkers = copies(first.walker, [dict(label=f"walker-{n}") for n in range(COUNT // 5)])
sources = copies(first.source, [dict(position=n, path=f"{n}.npz") for n in range(1, COUNT)])
copies(first, [
    dict(source_id=one.pk, path=one.path, take=one.pk, walker_id=walkers[one.position // 5].pk)
    for one in sources
])
"""
PAGES = {
    "Studies": "/",
    "Study": "/studies/1/",
    "Study, searched and sorted": "/studies/1/?q=walker-1&sort=-cycles&page=4",
    "Study, by walker": "/studies/1/labels/",
    "Study, files": "/studies/1/files/",
    "Recording": "/recordings/1/",
    "Jobs": "/jobs/",
}


def page_case(path):
    def load_page(scale):
        with running_portal("--workers", "1") as portal:
            portal.finished(portal.upload(portal.new_study(), {"first/0.npz": walk_file()}))
            portal.command("shell", "-c", f"COUNT = {1000 * scale}\n{MULTIPLY}")
            session = session_of(portal, "owner")
            client = httpx.Client(base_url=portal.url, cookies={session["name"]: session["value"]})
            yield Work(lambda: client.get(path).raise_for_status(), f"{1000 * scale:,} recordings")

    return load_page


for title, path in PAGES.items():
    case(title, "page")(page_case(path))


@case("A window of frames from a long recording", "REST")
def frames(scale):
    with running_portal("--workers", "1") as portal:
        walk = walk_file(duration_s=360 * scale)
        portal.finished(portal.upload(portal.new_study(), {"long.npz": walk}))
        path = "recordings/1/frames/?start=9000&count=600"
        yield Work(lambda: portal.api.get(path).raise_for_status(), f"{6 * scale} minutes")
