"""Nothing here holds a walker's label or a file's path, so results can outlive an erasure."""

from django.db import models

from portal.jobs.models import Job
from portal.limits import LABEL_LENGTH
from portal.recordings.models import Recording
from portal.studies.models import InStudy, Study

OWN_METHODS_FOLDER = "own-methods"


class OwnMethod(InStudy):
    """Templates or distances that somebody computed from the study's cycles, and uploaded."""

    class Content(models.TextChoices):
        TEMPLATES = "templates"
        DISTANCES = "distances"

    name = models.CharField(max_length=LABEL_LENGTH)
    content = models.CharField(max_length=10, choices=Content)
    cycle_count = models.PositiveIntegerField()
    column_count = models.PositiveIntegerField()
    file = models.CharField(max_length=200)
    recordings = models.ManyToManyField(Recording, related_name="+")
    revision = models.PositiveBigIntegerField()  # the study's, when it was uploaded
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_method_a_name")]

    def __str__(self) -> str:
        return self.name


class Evaluation(InStudy):
    job = models.OneToOneField(Job, models.CASCADE)
    learning_study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="+")
    request = models.JSONField()  # the fields of gait_core's Request
    own_methods = models.JSONField(default=dict)  # name -> id; the upload may since be gone
    kind = models.CharField(max_length=10, choices=Recording.Kind)
    version = models.CharField(max_length=50)
    erased = models.BooleanField(default=False)  # one of its recordings was
    created_at = models.DateTimeField(auto_now_add=True)

    # The outline of its plan. A worker makes the cells again from the request.
    parts = models.JSONField()  # the experiments that they belong to
    dimensions = models.JSONField()  # their keys
    group_sizes = models.JSONField()  # how many, in each run of cells that share work

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def methods(self) -> list[str]:
        return [*self.request["methods"], *sorted(self.own_methods)]

    @property
    def cell_count(self) -> int:
        return sum(self.group_sizes)


class Input(models.Model):
    """A recording as it was at the launch. Their ids follow the order that experiments use."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="inputs")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    for_learning = models.BooleanField()  # it is of the learning study
    walker = models.PositiveBigIntegerField()  # an id, which a merge may since have ended
    walker_rank = models.PositiveIntegerField()  # of the label among all, which orders splits
    take = models.PositiveBigIntegerField()
    tag = models.CharField(max_length=LABEL_LENGTH, blank=True)
    revision = models.PositiveBigIntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Recording {self.recording_id}"


class Split(models.Model):
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="splits")
    repeat = models.PositiveIntegerField()
    learning_walkers = models.PositiveIntegerField()
    evaluation_walkers = models.PositiveIntegerField()
    learning_ids = models.JSONField()
    evaluation_ids = models.JSONField()

    class Meta:
        ordering = ["repeat", "learning_walkers", "evaluation_walkers"]
        unique_together = ["evaluation", *ordering]

    def __str__(self) -> str:
        return f"({self.learning_walkers}, {self.evaluation_walkers})"


class Result(models.Model):
    """One finished cell."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="results")
    position = models.PositiveIntegerField()  # in the plan
    part = models.CharField(max_length=50)
    row = models.JSONField()
    curves = models.JSONField()

    class Meta:
        ordering = ["position"]
        unique_together = ["evaluation", "position"]

    def __str__(self) -> str:
        return f"Cell {self.position}"
