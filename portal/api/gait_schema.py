"""The shapes of a recording's gait and frames, for the OpenAPI schema."""

from functools import partial
from typing import Any

from rest_framework import serializers

Side = partial(serializers.ChoiceField, ["left", "right"])


def numbers(dimensions: int, **kwargs: Any) -> serializers.Field:
    if not dimensions:
        return serializers.FloatField(allow_null=True)
    return serializers.ListField(child=numbers(dimensions - 1), **kwargs)


class SpanSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    stop = serializers.IntegerField(help_text="One past the last frame.")
    side = Side(allow_null=True)


class CycleSerializer(SpanSerializer):
    duration_s = serializers.FloatField()
    excluded = serializers.BooleanField()


class RejectedSerializer(SpanSerializer):
    reason = serializers.CharField()


class EventSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(["strike", "off"])
    side = Side()
    time_s = serializers.FloatField()


class ParameterSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    unit = serializers.CharField(allow_blank=True)
    value = numbers(0)
    reason = serializers.CharField(allow_blank=True, help_text="Why there is no value.")


class CurveSerializer(serializers.Serializer):
    mean = numbers(1, help_text="Degrees, at each percent of the cycle.")
    spread = numbers(1)
    count = serializers.IntegerField()


class GaitSerializer(serializers.Serializer):
    cycles = CycleSerializer(many=True)
    skeleton = serializers.DictField(required=False, help_text="`joints`, `bones`, `landmarks`.")
    rejected = RejectedSerializer(many=True, required=False)
    events = EventSerializer(many=True, required=False)
    parameters = ParameterSerializer(many=True, required=False)
    curves = serializers.DictField(child=CurveSerializer(), required=False)
    missing_curves = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="For each that is left out, why."
    )


class FramesSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    fps = serializers.FloatField()
    positions = numbers(3, help_text="Frames, joints, XYZ. Metres, Y up.")
    confidence = numbers(2, allow_null=True)
    angles = serializers.DictField(child=numbers(1), help_text="Flexion in degrees, by joint.")
