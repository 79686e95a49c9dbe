"""Fields that describe a recording, at upload and afterwards."""

import math
from functools import partial
from typing import Any

from rest_framework import serializers

from gait_core.skeletons import LANDMARKS
from portal.limits import LABEL_LENGTH

LabelField = partial(
    serializers.CharField, max_length=LABEL_LENGTH, required=False, allow_blank=True
)


class StrictSerializer(serializers.Serializer):
    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        # A mistyped field that was ignored would answer another question, or erase other walks.
        if unknown := set(self.initial_data) - set(self.fields):
            raise serializers.ValidationError(
                f"Not fields: {', '.join(map(repr, sorted(unknown)))}."
            )
        return form


class NameField(serializers.CharField):
    """Answers give a walker or site by id. One that was sent back would become a new name."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=LABEL_LENGTH, required=False, allow_blank=True, **kwargs)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            raise serializers.ValidationError("Give its label or name as text, not its id.")
        return super().to_internal_value(data)


class FiniteField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


FpsField = partial(FiniteField, min_value=1, max_value=2000, required=False, allow_null=True)


class JointsField(serializers.ListField):
    child = serializers.CharField(trim_whitespace=False)


class MappingField(serializers.DictField):
    """For each landmark, the joints whose mean it is."""

    child = JointsField()

    def to_internal_value(self, data: Any) -> dict[str, list[str]]:
        mapping = super().to_internal_value(data)
        if unknown := set(mapping) - set(LANDMARKS):
            raise serializers.ValidationError(f"Not landmarks: {', '.join(sorted(unknown))}.")
        return mapping


class LabelFields(serializers.Serializer):
    walker = NameField(help_text="The walker's label.")
    site = NameField(help_text="The site's name.")
    sensor = LabelField()
    tag = LabelField(help_text="A condition, by which evaluations choose recordings.")
    recorded_at = serializers.DateTimeField(required=False, allow_null=True)
