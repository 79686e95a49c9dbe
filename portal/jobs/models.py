from django.contrib.auth.models import User
from django.db import models

from portal.studies.models import InStudy


class Queue(models.TextChoices):
    """One worker takes only short jobs, so that they never wait behind long ones."""

    SHORT = "short"
    LONG = "long"


class Worker(models.Model):
    host = models.CharField(max_length=255)
    pid = models.PositiveBigIntegerField()
    queues = models.JSONField()
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.pid}@{self.host}"


class Job(InStudy):
    """Nothing here may hold a walker's label or a file's path: erasure leaves jobs alone."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=50)
    title = models.CharField(max_length=200)
    params = models.JSONField(default=dict)
    queue = models.CharField(max_length=10, choices=Queue)
    user = models.ForeignKey(User, models.SET_NULL, null=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    log = models.TextField(blank=True)

    attempt = models.PositiveIntegerField(default=0)  # a run may write only while this is its own
    crashes = models.PositiveIntegerField(default=0)  # since it last saved anything
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True)
    heartbeat_at = models.DateTimeField(null=True)  # None while it only waits for its parts

    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)  # None while a part waits for its turn
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE
