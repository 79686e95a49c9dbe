import pytest

from tests.validation.signature import accepted_later, gist_walks


@pytest.mark.usefixtures("data_folder")
@pytest.mark.parametrize("walker", ["human1", "human4"])
def test_a_kinect_study_of_one_person_knows_them_and_turns_strangers_away(walker):
    data = gist_walks()

    shares = accepted_later(data, data.rows_of([walker]), data.rows_of(set(data.labels) - {walker}))

    assert shares["own_searches"] > 0.8
    assert shares["stranger_searches"] < 0.1
