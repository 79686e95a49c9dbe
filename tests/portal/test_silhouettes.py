from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from gait_core.silhouettes import LABELS, read_silhouettes
from tests.filming import encoded, film, image_files
from tests.walks import walk_file, zipped


def sheet(api, recording, **window):
    answer = api.get(f"recordings/{recording['id']}/silhouettes/", window).json()
    return answer, np.asarray(Image.open(BytesIO(b64decode(answer["png"])))).reshape(-1, 128, 88)


@pytest.fixture
def only_recording(api, study, imported):
    def upload(files):
        imported({"upload.zip": zipped(files)})
        (recording,) = api.results("recordings/", study=study.pk)
        return recording

    return upload


@pytest.mark.parametrize("masks", [True, False])
def test_a_folder_of_images_is_a_recording_whose_frames_are_served(api, only_recording, masks):
    files = image_files(film() > 0 if masks else film(), "person01/d1")
    recording = only_recording(files)
    facts = [recording[name] for name in ("kind", "walker_label", "tag", "cycle_count")]
    assert facts == ["silhouette", "person01", "d1", 3]

    answer, labels = sheet(api, recording, start=90, count=50)
    assert np.array_equal(labels, read_silhouettes("walk", files).labels[90:])
    assert answer["derived"] == masks
    assert {component["value"] for component in answer["components"]} == set(labels.flat) - {0}


def test_a_skeleton_has_derived_silhouettes_during_its_cycles(api, only_recording):
    recording = only_recording({"a/0.npz": walk_file()})
    answer, labels = sheet(api, recording)
    cycles = api.get(f"recordings/{recording['id']}/gait/").json()["cycles"]
    assert answer["derived"]
    assert set(np.flatnonzero(answer["shown"])) == {
        frame for cycle in cycles for frame in range(cycle["start"], cycle["stop"])
    }
    side = cycles[0]["side"]
    _, striking = np.nonzero(labels[cycles[0]["start"]] == LABELS[f"{side}_lower_leg"])
    assert striking.mean() > 50


def test_frames_are_for_members_and_within_the_recording(api_as, only_recording):
    path = f"recordings/{only_recording(image_files(film()[:5]))['id']}/silhouettes/"
    assert api_as("outsider").get(path).status_code == 404
    viewer = api_as("viewer")
    windows = {}, {"start": 5}, {"count": 201}
    assert [viewer.get(path, window).status_code for window in windows] == [200, 400, 400]


def test_a_damaged_image_fails_its_own_sequence_only(api, study, imported):
    files = image_files(film()[:5], "a") | {"b/1.png": encoded(film()[0]), "b/2.png": b"text"}
    imported({"upload.zip": zipped(files)})
    outcomes = {file["path"]: file for file in api.results("files/", study=study.pk)}
    assert [outcomes[path]["outcome"] for path in "ab"] == ["imported", "failed"]
    assert "2.png" in outcomes["b"]["reason"]
