from portal.jobs.models import Job
from portal.jobs.services import enqueue, rerun
from portal.workflows import demo


def test_the_demo_has_walks_sites_and_an_evaluation_and_a_rerun_adds_nothing(api, study, run_jobs):
    job = enqueue("demo", "Build the demo study", study, api.user)
    run_jobs()

    recordings = study.recording_set.all()
    assert study.walker_set.count() >= 20
    assert len({recording.take for recording in recordings}) == demo.WALKERS * demo.TAKES
    for recording in recordings:
        assert recording.cycle_count >= 4
        assert recording.recorded_at
        assert recording.site.latitude
        assert any("Synthetic" in note["text"] for note in recording.notes)
        assert not recording.warning_count
    results = api.get(f"evaluations/{study.evaluation_set.get().pk}/").json()["results"]
    assert {row["method"] for row in results} == set(demo.METHODS)
    assert min(row["roc_auc"] for row in results) > 0.7

    study.walker_set.first().recording_set.all().delete()
    rerun(job)
    run_jobs()
    assert study.recording_set.count() == (demo.WALKERS - 1) * demo.TAKES
    assert Job.objects.filter(kind="evaluation").count() == 1
