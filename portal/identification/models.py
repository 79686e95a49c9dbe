from django.db import models

from portal.jobs.models import Job
from portal.limits import LABEL_LENGTH
from portal.recordings.models import Recording
from portal.studies.models import InStudy, Walker


class GaitModel(InStudy):
    """A method fitted on its study. It never changes: fitting again makes another."""

    method = models.CharField(max_length=50)
    parameters = models.JSONField(default=dict)
    kind = models.CharField(max_length=10, choices=Recording.Kind)
    uses_labels = models.BooleanField(default=False)
    is_default = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True)

    file = models.CharField(max_length=200, blank=True)  # blank until it is fitted
    learned_from = models.JSONField(default=list)  # recordings' ids
    labelled = models.JSONField(default=list)  # those of them whose walker it was told
    cycle_count = models.PositiveIntegerField(default=0)
    revision = models.PositiveBigIntegerField(default=0)  # the study's, when it was fitted
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name = "model"
        constraints = [
            models.UniqueConstraint(
                fields=["study", "kind"], condition=models.Q(is_default=True), name="one_default"
            )
        ]

    def __str__(self) -> str:
        return f"Model {self.pk} ({self.method})"

    @property
    def is_fitted(self) -> bool:
        return bool(self.file)

    @property
    def recording_count(self) -> int:
        return len(self.learned_from)

    @property
    def labelled_count(self) -> int:
        return len(self.labelled)


class Index(InStudy):
    """One template for each of the study's recordings, by a model of this or another study."""

    model = models.ForeignKey(GaitModel, models.CASCADE)
    file = models.CharField(max_length=200, blank=True)  # blank until it is built
    revision = models.PositiveBigIntegerField(null=True)  # the study's; None once it is outdated
    size = models.PositiveIntegerField(default=0)

    # Only the default index has clusters to score, and a map.
    scores = models.JSONField(null=True)
    map_file = models.CharField(max_length=200, blank=True)
    map_is_current = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "model"], name="one_index_a_model")]

    def __str__(self) -> str:
        return f"Index of study {self.study_id} by model {self.model_id}"


class Cluster(InStudy):
    """Recordings that seem to show one person."""

    kind = models.CharField(max_length=10, choices=Recording.Kind)
    number = models.PositiveBigIntegerField()  # what people call it, counted within its study
    name = models.CharField(max_length=LABEL_LENGTH, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or f"Cluster {self.number}"


class Member(models.Model):
    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True)
    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="members")
    pinned = models.BooleanField(default=False)  # by a person, so reclustering may not move it

    def __str__(self) -> str:
        return f"Recording {self.pk} in cluster {self.cluster_id}"


class Suspect(InStudy):
    """A recording that is nearer to another walker than to the one on its label."""

    recording = models.OneToOneField(Recording, models.CASCADE)
    likely_walker = models.ForeignKey(Walker, models.CASCADE)
    distance = models.FloatField()
    own_distance = models.FloatField()

    class Meta:
        ordering = ["id"]  # the clearest first

    def __str__(self) -> str:
        return f"Recording {self.recording_id} may be walker {self.likely_walker_id}"


class Extraction(InStudy):
    """The template of every cycle in the study, to download."""

    model = models.ForeignKey(GaitModel, models.CASCADE)
    job = models.ForeignKey(Job, models.SET_NULL, null=True)
    file = models.CharField(max_length=200, blank=True)  # blank until its job has succeeded
    template_count = models.PositiveIntegerField(default=0)
    feature_count = models.PositiveIntegerField(default=0)
    left_out = models.PositiveIntegerField(default=0)  # recordings that the model cannot take
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Extraction {self.pk}"

    @property
    def is_ready(self) -> bool:
        return bool(self.file)
