"""The shapes of the answers that are not rows, for the schema."""

from functools import partial

from rest_framework import serializers

from portal.api.conventions import AcceptedSerializer

OptionalId = partial(serializers.IntegerField, allow_null=True)
OptionalText = partial(serializers.CharField, allow_null=True, allow_blank=True)


class Numbers(serializers.ListField):
    child = serializers.FloatField()


class Ids(serializers.ListField):
    child = OptionalId()


class NotReadySerializer(AcceptedSerializer):
    detail = serializers.CharField()


class CreatedSerializer(AcceptedSerializer):
    id = serializers.IntegerField()


class StrideSerializer(serializers.Serializer):
    kind = serializers.CharField()
    duration_s = serializers.FloatField()
    skeleton = serializers.DictField(required=False)
    positions = serializers.ListField(
        child=serializers.JSONField(),
        required=False,
        help_text="(32, landmarks, 3), in metres from the pelvis, starting at the left strike.",
    )
    shape = serializers.ListField(child=serializers.IntegerField(), required=False)
    labels = serializers.CharField(required=False, help_text="Base64 of `shape` bytes.")


class MatchSerializer(serializers.Serializer):
    recording = serializers.IntegerField()
    walker = OptionalId()
    distance = serializers.FloatField()
    accepted = serializers.BooleanField()
    false_match_rate = serializers.FloatField(
        help_text="The lowest rate whose threshold accepts it."
    )
    name = serializers.CharField()
    path = serializers.CharField()
    take = serializers.IntegerField()
    walker_label = OptionalText()
    site = OptionalId()
    site_name = OptionalText()
    sensor = serializers.CharField(allow_blank=True)
    recorded_at = serializers.DateTimeField(allow_null=True)
    cluster = OptionalId()
    cluster_number = OptionalId()
    cluster_name = OptionalText()
    components = serializers.DictField(
        child=serializers.FloatField(),
        allow_null=True,
        help_text="With `explain`: above 0, a body component speaks for the match.",
    )


class AskedSerializer(serializers.Serializer):
    recording = OptionalId()
    frame = OptionalId()
    cluster = OptionalId()
    kind = serializers.CharField()
    cycle_count = OptionalId()


class UsedModelSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    study = serializers.IntegerField()
    method = serializers.CharField()
    recording_count = serializers.IntegerField(help_text="How many it learned from.")
    labelled_count = serializers.IntegerField(help_text="Of how many it was told the walker.")
    saw_query = serializers.BooleanField(help_text="It learned from the query's walk.")
    saw_query_label = serializers.BooleanField(help_text="It was told whose walk that is.")
    knows_layout = serializers.BooleanField(
        help_text="If false, it never learned the query's joint layout: do not trust `accepted`."
    )


class AnswerSerializer(serializers.Serializer):
    study = serializers.IntegerField()
    query = AskedSerializer()
    model = UsedModelSerializer()
    searched = serializers.IntegerField(help_text="The recordings in the index.")
    accept = serializers.CharField()
    false_match_rate = serializers.FloatField()
    threshold = serializers.FloatField()
    calibrated_on = serializers.CharField(help_text="`labels` or `clusters`.")
    matches = MatchSerializer(many=True, help_text="Nearest first.")


class SearchResultSerializer(AnswerSerializer):
    matched = serializers.BooleanField(help_text="False is the answer “no match”.")
    genuine = Numbers(required=False, help_text="With `explain`: distances within one walker.")
    impostor = Numbers(required=False, help_text="With `explain`: distances between two.")
    stride = StrideSerializer(required=False, help_text="With `explain`: the query's own.")


class TracedSiteSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    latitude = serializers.FloatField(allow_null=True)
    longitude = serializers.FloatField(allow_null=True)


class TraceResultSerializer(AnswerSerializer):
    matches = MatchSerializer(many=True, help_text="The accepted ones, earliest first.")
    accepted_count = serializers.IntegerField(help_text="JSON lists only the nearest 5,000.")
    sites = TracedSiteSerializer(many=True)


class WalkerMapSerializer(serializers.Serializer):
    job = OptionalId(help_text="Set while a newer map is being drawn.")
    total = serializers.IntegerField(help_text="Of more than 10,000, a sample is drawn.")
    recording = Ids()
    x = Numbers()
    y = Numbers()
    cluster = Ids()
    walker = Ids()
    site = Ids()
    sensor = serializers.ListField(child=serializers.CharField(allow_blank=True))
    chosen = Ids(
        allow_null=True, help_text="The recordings that pass the filters, if any is given."
    )
    cluster_numbers = serializers.DictField(child=serializers.IntegerField(), help_text="By id.")
    names = serializers.DictField(child=serializers.DictField(child=serializers.CharField()))
