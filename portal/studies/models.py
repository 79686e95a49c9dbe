from uuid import uuid4

from django.contrib.auth.models import User
from django.db import models

from portal.limits import LABEL_LENGTH


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"


class Study(models.Model):
    """A set of recordings with members: the unit of access."""

    class Basis(models.TextChoices):
        CONSENT = "consent", "Volunteers' consent"
        PUBLIC = "public", "Public data set"
        SYNTHETIC = "synthetic", "Synthetic data"

    key = models.UUIDField(default=uuid4, unique=True, editable=False)  # names its folder
    name = models.CharField(max_length=200)
    basis = models.CharField(max_length=20, choices=Basis, blank=True)
    basis_note = models.TextField(
        max_length=2000, blank=True, help_text="The ethics approval, or the data set's licence."
    )
    ends_on = models.DateField(null=True, blank=True)
    # Grows with every change to recordings, cycles or labels: what derives from them compares it.
    revision = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> str:
        """Where in storage every file of this study lies."""
        return f"studies/{self.key}"


class InStudy(models.Model):
    """Anything that only a study's members may see, and that goes when the study goes."""

    study = models.ForeignKey(Study, models.CASCADE)

    class Meta:
        abstract = True


class Membership(InStudy):
    user = models.ForeignKey(User, models.CASCADE)
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_role_a_member")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class Walker(InStudy):
    label = models.CharField(max_length=LABEL_LENGTH)
    consent_reference = models.CharField(max_length=200, blank=True)
    consented_on = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["label", "id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "label"], name="one_walker_a_label")
        ]

    def __str__(self) -> str:
        return self.label


class Site(InStudy):
    name = models.CharField(max_length=LABEL_LENGTH)
    latitude = models.FloatField(null=True, blank=True)
    longitude = models.FloatField(null=True, blank=True)

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_site_a_name")]

    def __str__(self) -> str:
        return self.name


class Installation(models.Model):
    """One row. A file of this name in storage shows that a process has the portal's own volume."""

    key = models.UUIDField(default=uuid4)

    def __str__(self) -> str:
        return f"portal-{self.key}"


class ApiToken(models.Model):
    """Only the key's hash is kept, so a copy of the database opens nothing."""

    user = models.ForeignKey(User, models.CASCADE)
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class AuditEntry(models.Model):
    """Who did what to which numbered thing. It holds no labels, so it can outlive an erasure."""

    class Action(models.TextChoices):
        VIEWED = "viewed"
        SEARCHED = "searched"
        TRACED = "traced"
        EXPORTED = "exported"
        ERASED = "erased"

    study = models.ForeignKey(Study, models.SET_NULL, null=True)
    username = models.CharField(max_length=150)
    action = models.CharField(max_length=10, choices=Action)
    subject = models.CharField(max_length=100)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["subject", "at"])]

    def __str__(self) -> str:
        return f"{self.username} {self.action} {self.subject}"
