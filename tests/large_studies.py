"""A study of many imported synthetic recordings, with one of everything else."""

import httpx

from tests.browser.driving import session_of
from tests.portal.furnishing import furnish_portal
from tests.walks import walk_file, zipped


def many_walks(first_walker, count):
    """Five a walker, of three seconds each."""
    paths = ((first_walker + number // 5, number % 5) for number in range(count))
    return {
        "walks.zip": zipped({f"w{w}/{t}.npz": walk_file.__wrapped__(w, t, 3) for w, t in paths})
    }


def fill_study(portal, count):
    """The id of each kind of thing, and a function that imports the recordings."""
    ids, files = furnish_portal(portal, "Large"), many_walks(100, count)
    return ids, lambda: portal.finished(portal.upload(ids["study"], files), 900)


def bring_up_to_date(portal, ids):
    """An import outdates the map, and may dissolve clusters."""
    portal.api.get(f"studies/{ids['study']}/map/")
    portal.settle()
    ids["cluster"] = portal.results("clusters/", recording=ids["recording"])[0]["id"]


def browser(portal):
    session = session_of(portal, "owner")
    return httpx.Client(
        base_url=portal.url, cookies={session["name"]: session["value"]}, timeout=60
    )
