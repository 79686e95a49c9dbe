import pytest

from tests.walks import walk_files


@pytest.fixture
def walks(imported):
    """Six walkers with two takes each, in `study`."""
    imported(walk_files(6, 2))


@pytest.fixture
def launch(api, study):
    """`launch(**body)` gives the response. Two quick methods stand in for the default ones."""

    def post(client=api, **body):
        body = {"study": study.pk, "methods": ["mmc", "bone-lengths"], **body}
        return client.post("evaluations/", body)

    return post


@pytest.fixture
def evaluated(api, launch, run_jobs):
    """`evaluated(**body)` runs an evaluation to its end, and gives its JSON."""

    def evaluate(**body):
        response = launch(**body)
        assert response.status_code == 202, response.json()
        run_jobs()
        return api.get(f"evaluations/{response.json()['id']}/").json()

    return evaluate
