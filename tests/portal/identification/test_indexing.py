from dataclasses import replace
from itertools import product

from django.core.files.uploadedfile import SimpleUploadedFile

from gait_core import formats
from gait_core.synthetic import SyntheticWalker
from portal.identification import clustering, indexing, templates
from portal.identification.models import GaitModel, Index
from portal.jobs import runner
from portal.jobs.models import Job
from portal.studies import files
from tests.filming import film, image_files
from tests.walks import walk_file, walk_files, zipped


def test_a_small_upload_reads_only_itself_and_a_large_one_refits(
    walks, imported, ids, search, stored, monkeypatch
):
    first, read, cycles_of = GaitModel.objects.get(), [], templates.cycles_of
    monkeypatch.setattr(templates, "cycles_of", lambda one: read.append(one.pk) or cycles_of(one))
    imported({"walker-00/new.npz": walk_file(0, 5)})
    new = ids()["walker-00/new.npz"]
    assert read == [new]
    assert GaitModel.objects.get() == first
    assert not search(recording=new)["model"]["saw_query"]
    assert new in [
        m["recording"] for m in search(recording=walks["walker-00/0.npz"])["matches"][:3]
    ]

    imported({f"walker-09/{take}.npz": walk_file(9, take) for take in range(4)})
    assert GaitModel.objects.get().recording_count == 23
    assert len(stored()) == 2


def test_the_slower_of_two_refreshes_does_not_undo_the_other(
    api, study, walks, run_jobs, stored, monkeypatch
):
    api.upload(study, {"late/0.npz": walk_file(7, 0)})
    api.upload(study, {f"later/{take}.npz": walk_file(8, take) for take in range(6)})
    slow, quick = (runner.claim(job.pk) for job in Job.objects.filter(state="queued").reverse())
    review = clustering.review

    def overtaken(*arguments):
        monkeypatch.setattr(clustering, "review", review)
        runner.execute(quick)
        return review(*arguments)

    monkeypatch.setattr(clustering, "review", overtaken)
    runner.execute(slow)
    assert set(Job.objects.values_list("state", flat=True)) == {"succeeded"}
    index = Index.objects.get()
    assert index.size == index.model.recording_count == 25
    assert stored() == {index.file, index.model.file}


def test_a_lost_index_is_made_again(api, walks, run_jobs, search):
    files.remove(Index.objects.get().file)
    query = {"recording": walks["walker-00/0.npz"]}
    answers = [api.post("searches/", query) for _ in range(2)]
    assert [answer.status_code for answer in answers] == [202, 202]
    assert answers[0].json()["job"] == answers[1].json()["job"]
    run_jobs()
    assert search(**query)["matched"]


def test_a_large_study_extends_its_clusters(api, study, walks, imported, ids, monkeypatch):
    monkeypatch.setattr(indexing, "RECLUSTERED", 10)
    monkeypatch.setattr(clustering, "find", None)
    imported({"known.npz": walk_file(0, 5), "s0.npz": walk_file(40), "s1.npz": walk_file(40, 1)})
    paths = {pk: path for path, pk in ids().items()}
    found = [set(map(paths.get, c["recordings"])) for c in api.results("clusters/", study=study.pk)]
    assert {"known.npz", *walk_files(1, 3)} in found
    assert {"s0.npz", "s1.npz"} in found


def test_each_kind_has_its_own_model_and_masks_may_follow_label_images(
    api, study, imported, ids, search
):
    filmed = {}
    for walker, take in product(range(3), range(2)):
        filmed |= image_files(film(walker, take), f"filmed-{walker}/{take}")
    imported(filmed | walk_files(2, 2))
    answer = search(recording=ids()["filmed-1/0"], explain=True)
    assert (answer["model"]["method"], answer["searched"]) == ("components", 6)
    assert answer["matches"][0]["path"] == "filmed-1/1"
    assert len(answer["matches"][0]["components"]) == 8
    assert search(recording=ids()["walker-00/0.npz"])["searched"] == 4

    images = SimpleUploadedFile("new.zip", zipped(image_files(film(2, 0))))
    answer = api.post("searches/", {"study": study.pk, "file": images}, format="multipart").json()
    assert answer["matches"][0]["path"] == "filmed-2/1"
    assert "filmed-2/0" not in [match["path"] for match in answer["matches"]]

    imported(image_files(film(0, 3) > 0, "masks/0"))
    assert search(recording=ids()["masks/0"])["searched"] == 7


def test_a_new_joint_layout_refits_at_once(api, study, walks, imported, ids, search):
    motion = SyntheticWalker.random(30).walk(6)
    skeleton = motion.skeleton
    renamed = replace(
        skeleton,
        joints=tuple(name.upper() for name in skeleton.joints),
        landmarks={name: {name.upper(): 1.0} for name in skeleton.landmarks},
    )
    data = formats.to_npz(replace(motion, skeleton=renamed))
    body = {"study": study.pk, "file": SimpleUploadedFile("foreign.npz", data)}
    assert not api.post("searches/", body, format="multipart").json()["model"]["knows_layout"]
    imported({"foreign.npz": data})
    model = search(recording=ids()["foreign.npz"])["model"]
    assert (model["knows_layout"], model["recording_count"]) == (True, 19)
