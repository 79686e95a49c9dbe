from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from portal.limits import LABEL_LENGTH
from portal.recordings.models import Recording
from portal.studies.models import InStudy, Site


class Stream(InStudy):
    """One run of one sensor, over any number of connections."""

    key = models.UUIDField()
    user = models.ForeignKey(User, models.SET_NULL, null=True)
    sensor = models.CharField(max_length=LABEL_LENGTH)
    site = models.ForeignKey(Site, models.SET_NULL, null=True)
    walker_label = models.CharField(max_length=LABEL_LENGTH, blank=True)  # for its next tracks
    layout = models.JSONField()  # with the version of the protocol, and so of its tracks' files
    is_capturing = models.BooleanField(default=False)
    barred = models.JSONField(default=list)  # the ids of bodies that were discarded while in view
    next_frame = models.PositiveBigIntegerField(default=0)  # the sender may forget those before it
    dropped_frames = models.PositiveBigIntegerField(default=0)
    time_s = models.FloatField(null=True)  # of its last frame, on the device's clock
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_stream_a_key")]

    def __str__(self) -> str:
        return self.sensor


class Track(InStudy):
    """One body, from entering a sensor's view to leaving it."""

    class State(models.TextChoices):
        OPEN = "open", "In view"
        FINISHED = "finished", "Saving"
        SAVED = "saved"
        FAILED = "failed"

    stream = models.ForeignKey(Stream, models.CASCADE, related_name="tracks")
    body = models.CharField(max_length=LABEL_LENGTH)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN, db_index=True)
    walker_label = models.CharField(max_length=LABEL_LENGTH, blank=True)  # until it is saved
    frame_count = models.PositiveIntegerField(default=0)  # the rows of its file that count
    crc32 = models.PositiveBigIntegerField(null=True)  # of those rows; older tracks have none
    time_s = models.FloatField()  # of its last frame
    started_at = models.DateTimeField()
    recording = models.OneToOneField(Recording, models.CASCADE, null=True)
    reason = models.TextField(blank=True)  # why it failed

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Track {self.pk}"

    @property
    def walker(self) -> str:
        return str(self.recording.walker or "") if self.recording else self.walker_label
