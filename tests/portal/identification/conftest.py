import pytest

from tests.walks import walk_files


@pytest.fixture
def ids(api, study):
    """`ids()` maps the path of each recording in `study` to its id."""
    return lambda: {one["path"]: one["id"] for one in api.results("recordings/", study=study.pk)}


@pytest.fixture
def walks(imported, ids):
    """Six walkers with three takes each, by path."""
    imported(walk_files(walkers=6, takes=3))
    return ids()


@pytest.fixture
def search(api):
    def ask(client=api, **body):
        response = client.post("searches/", body)
        assert response.status_code == 200, response.json()
        return response.json()

    return ask


@pytest.fixture
def stored(study):
    """The files that identification keeps for a study."""
    from portal.studies import files

    return lambda of=study: set(files.names_in(f"{of.folder}/identification"))
