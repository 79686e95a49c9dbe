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
    walker = LabelField(help_text="The walker's label.")
    site = LabelField(help_text="The site's name.")
    sensor = LabelField()
    tag = LabelField(help_text="A condition, by which evaluations choose recordings.")
    recorded_at = serializers.DateTimeField(required=False, allow_null=True)
