"""The Celery application and its messages. Each carries only a job's id."""

import logging

from celery import Celery

from portal.jobs.models import Queue

logger = logging.getLogger(__name__)
TASK = "run-job"

app = Celery("gait-portal")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_ignore_result=True,
    task_acks_late=True,  # with a prefetch of one, a busy worker holds no other job
    worker_prefetch_multiplier=1,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)


def declare_queues() -> None:
    """Workers that start together would otherwise race to create the SQLite broker's tables."""
    with app.connection_for_write() as connection:
        for name in Queue.values:
            app.amqp.queues[name](connection.default_channel).declare()


def send(job_id: int, queue: str) -> None:
    try:
        app.send_task(TASK, args=[job_id], queue=queue)
    except Exception as error:  # whatever ails the broker, the job is saved
        logger.warning("Job %s waits for the reaper to send it again: %s", job_id, error)
