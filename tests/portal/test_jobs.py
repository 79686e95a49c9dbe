from datetime import timedelta

import pytest
from django.utils import timezone

from gait_core.errors import GaitError
from portal.jobs import reaper, runner, services
from portal.jobs.models import Job, Worker


@pytest.fixture
def job_of(study, monkeypatch):
    def enqueue(handler):
        monkeypatch.setitem(runner.HANDLERS, "test", handler)
        return services.enqueue("test", "A job", study)

    return enqueue


def ended(job):
    job.refresh_from_db()
    return job.state, job.error


def worker_seen(seconds_ago):
    seen_at = timezone.now() - timedelta(seconds=seconds_ago)
    return Worker.objects.create(host="elsewhere", pid=1, queues=["short"], seen_at=seen_at)


def raising(error):
    def handler(run, **params):
        raise error

    return handler


def test_a_job_is_claimed_once(job_of):
    job = job_of(lambda run: None)

    assert [bool(runner.claim(job.pk)) for _ in range(2)] == [True, False]


def test_an_expected_failure_gives_its_reason_and_a_bug_hides_its_details(job_of, run_jobs):
    expected = job_of(raising(GaitError("Too few walkers.")))
    run_jobs(may_fail=True)
    bug = job_of(raising(KeyError("a walker's label")))
    run_jobs(may_fail=True)

    assert ended(expected) == ("failed", "Too few walkers.")
    assert "unexpected KeyError" in ended(bug)[1]
    assert "label" not in bug.error


def test_a_silent_workers_job_goes_to_another_and_it_can_write_no_more(job_of, run_jobs):
    job = job_of(lambda run: "done")
    stale = runner.claim(job.pk, worker_seen(600))

    reaper.reap()
    fresh = runner.claim(job.pk)

    with pytest.raises(runner.ClaimLost), stale.saving():
        pass
    runner.execute(fresh)
    assert ended(job) == ("succeeded", "")


def test_a_job_that_was_interrupted_days_ago_resumes(job_of):
    job = job_of(lambda run: None)
    runner.claim(job.pk, worker_seen(300_000))
    Job.objects.update(started_at=timezone.now() - timedelta(days=3))

    reaper.reap()

    assert ended(job) == ("queued", "")


def test_a_living_workers_job_is_left_alone(job_of):
    job = job_of(lambda run: None)
    runner.claim(job.pk, worker_seen(1))

    reaper.reap()

    assert ended(job) == ("running", "")


def test_a_job_that_keeps_killing_its_worker_fails(job_of):
    job = job_of(lambda run: None)

    while runner.claim(job.pk, worker_seen(600)):
        reaper.reap()

    assert ended(job)[0] == "failed"
    assert "died 5 times" in job.error


def test_a_lost_message_is_sent_again_only_to_an_idle_worker(job_of, monkeypatch):
    job, sent = job_of(lambda run: None), []
    Job.objects.update(sent_at=timezone.now() - timedelta(minutes=1))
    monkeypatch.setattr(services, "send_after_commit", sent.append)

    reaper.reap()
    assert sent == []
    worker_seen(1)
    reaper.reap()
    assert sent == [job]


def test_a_split_job_ends_with_its_last_part(job_of, monkeypatch):
    monkeypatch.setitem(runner.HANDLERS, "part", lambda run, number: number)
    job = job_of(lambda run: run.split("part", [{"number": 1}, {"number": 2}]))
    runner.execute(runner.claim(job.pk))
    first, second = job.parts.all()

    runner.execute(runner.claim(first.pk))
    reaper.reap()
    assert (ended(job), job.progress) == (("running", ""), 0.5)

    runner.execute(runner.claim(second.pk))
    assert ended(job) == ("succeeded", "")


def test_parts_are_sent_a_few_at_a_time_so_that_other_jobs_get_turns(job_of, monkeypatch):
    monkeypatch.setitem(runner.HANDLERS, "part", lambda run: None)
    worker_seen(1)
    job = job_of(lambda run: run.split("part", [{}] * 10))
    sent = job.parts.exclude(sent_at=None)

    runner.execute(runner.claim(job.pk))
    assert sent.count() == 2
    runner.execute(runner.claim(sent.last().pk))
    assert sent.count() == 3


def test_a_failed_part_fails_the_whole(job_of, run_jobs, monkeypatch):
    monkeypatch.setitem(runner.HANDLERS, "part", raising(GaitError("No arms.")))
    job = job_of(lambda run: run.split("part", [{}]))

    run_jobs(may_fail=True)

    assert ended(job) == ("failed", "No arms.")


def test_cancelling_reaches_the_parts_and_only_an_ended_job_reruns(api, job_of):
    job = job_of(lambda run: run.split("part", [{}, {}]))
    runner.execute(runner.claim(job.pk))
    assert api.post(f"jobs/{job.pk}/rerun/").status_code == 400

    api.post(f"jobs/{job.pk}/cancel/")

    assert set(Job.objects.values_list("state", flat=True)) == {"cancelled"}
    assert api.post(f"jobs/{job.pk}/rerun/").json()["state"] == "queued"


def test_health_counts_living_workers_without_a_login(client, db):
    worker_seen(1)
    worker_seen(600)

    assert client.get("/api/v1/health/").json() == {"workers": 1}
