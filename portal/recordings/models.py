import hmac

from django.db import models

from portal.jobs.models import Job
from portal.limits import LABEL_LENGTH, PATH_LENGTH
from portal.studies.models import InStudy, Site, Walker


class Upload(InStudy):
    """Files accepted together. They wait in `folder`, with their options, until imported."""

    key = models.UUIDField(unique=True)
    job = models.OneToOneField(Job, models.CASCADE)
    # What was erased before the import ended and must not come in again: the positions of files,
    # and the keyed hashes of walkers' labels.
    erased = models.JSONField(default=list)
    is_read = models.BooleanField(default=False)  # every file has its outcome, and `folder` may go

    def __str__(self) -> str:
        return str(self.key)

    @property
    def folder(self) -> str:
        return f"{self.study.folder}/incoming/{self.key}"

    def hashed(self, label: str) -> str:
        return hmac.digest(self.key.bytes, label.encode(), "sha256").hex()

    def bars(self, position: int, label: str) -> bool:
        return bool(self.erased) and (position in self.erased or self.hashed(label) in self.erased)


class SourceFile(InStudy):
    """One file of an upload, or one folder of numbered images, and what became of it."""

    class Outcome(models.TextChoices):
        IMPORTED = "imported"
        DUPLICATE = "duplicate"
        WAITING = "waiting"
        SKIPPED = "skipped"
        FAILED = "failed"

    class Content(models.TextChoices):
        MOTION = "motion"
        SKELETON = "skeleton"  # an ASF, which AMC files need
        IMAGES = "images"

    KEPT = (Outcome.IMPORTED, Outcome.WAITING)

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    position = models.IntegerField()  # in the upload; how a resumed import knows what is done
    path = models.CharField(max_length=PATH_LENGTH)
    content = models.CharField(max_length=10, choices=Content)
    sha256 = models.CharField(max_length=64, blank=True, db_index=True)
    size = models.PositiveBigIntegerField(default=0)
    original = models.CharField(max_length=200, blank=True)  # the unchanged bytes, if it is kept
    outcome = models.CharField(max_length=10, choices=Outcome)
    reason = models.TextField(blank=True)
    duplicate_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    skeleton = models.ForeignKey("self", models.SET_NULL, null=True, related_name="motions")

    # What the upload said of it. Erasure finds a walker's failed files by the label, too.
    walker_label = models.CharField(max_length=LABEL_LENGTH, blank=True)
    labels = models.JSONField(default=dict)
    fps = models.FloatField(null=True)

    class Meta:
        ordering = ["-upload_id", "position"]
        constraints = [models.UniqueConstraint(fields=["upload", "position"], name="one_outcome")]
        indexes = [models.Index(fields=["study", "outcome", "content"])]

    def __str__(self) -> str:
        return self.path

    @property
    def file_name(self) -> str:
        name = self.path.rpartition("/")[2]
        return f"{name}.zip" if self.content == self.Content.IMAGES else name

    @property
    def explanation(self) -> str:
        return f"The same bytes as {self.duplicate_of}." if self.duplicate_of else self.reason


class Recording(InStudy):
    """One body's motion. Its arrays are in the file `data`; here is what is searched."""

    class Kind(models.TextChoices):
        SKELETON = "skeleton"
        SILHOUETTE = "silhouette"

    source = models.ForeignKey(SourceFile, models.CASCADE, related_name="recordings")
    body = models.CharField(max_length=LABEL_LENGTH, blank=True)  # which one of its file
    name = models.CharField(max_length=PATH_LENGTH)
    path = models.CharField(max_length=PATH_LENGTH)
    kind = models.CharField(max_length=10, choices=Kind)

    walker = models.ForeignKey(Walker, models.SET_NULL, null=True, blank=True)
    take = models.PositiveBigIntegerField()  # shared by the recordings of one physical walk
    take_label = models.CharField(max_length=LABEL_LENGTH, blank=True)
    take_guessed = models.BooleanField(default=False)  # joined by likeness, not by a person
    site = models.ForeignKey(Site, models.SET_NULL, null=True, blank=True)
    sensor = models.CharField(max_length=LABEL_LENGTH, blank=True)
    tag = models.CharField(max_length=LABEL_LENGTH, blank=True)
    recorded_at = models.DateTimeField(null=True, blank=True)

    overrides = models.JSONField(default=dict)  # the fields of gait_core's Overrides
    # Moments, as shares of the length, whose cycles are left out; so they survive a new rate.
    exclusions = models.JSONField(default=list)

    data = models.CharField(max_length=200)
    revision = models.PositiveBigIntegerField()  # the study's, when its cycles last changed
    fps = models.FloatField()
    frame_count = models.PositiveIntegerField()
    cycle_count = models.PositiveIntegerField()
    no_cycles_reason = models.TextField(blank=True)
    notes = models.JSONField(default=list)  # each with topic, text and level
    warning_count = models.PositiveIntegerField(default=0)
    fingerprint = models.BinaryField(default=b"")  # to notice other views of the same walk
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["study", "take"]),
            models.Index(fields=["study", "revision"]),
            # Holds all that a study's totals need, so that they never read the wide rows.
            models.Index(fields=["study", "walker", "cycle_count", "warning_count"]),
        ]

    def __str__(self) -> str:
        return f"{self.path} ({self.body})" if self.body else self.path

    @property
    def duration_s(self) -> float:
        return self.frame_count / self.fps

    def excludes(self, start: int, stop: int) -> bool:
        return any(start <= moment * self.frame_count < stop for moment in self.exclusions)


class SavedMapping(InStudy):
    """A person's landmark mapping, used again on files that have the same joints."""

    name = models.CharField(max_length=LABEL_LENGTH)
    joints = models.JSONField()
    mapping = models.JSONField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class Exemplar(InStudy):
    """The cycle that all of a study's cycles must resemble."""

    recording = models.ForeignKey(Recording, models.CASCADE)
    moment = models.FloatField()  # within the cycle, as a share of the recording's length
    max_distance = models.FloatField(null=True)  # None for the usual threshold

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study"], name="one_exemplar_a_study")]

    def __str__(self) -> str:
        return f"A cycle of {self.recording}"
