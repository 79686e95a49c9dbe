from functools import partial
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from portal.api.choosing import SelectionSerializer
from portal.api.conventions import AcceptedSerializer, VisibleField
from portal.evaluations import selectors
from portal.evaluations.models import Evaluation, Split
from portal.jobs.models import Job
from portal.limits import LABEL_LENGTH
from portal.studies.models import Role, Study
from portal.studies.selectors import role_in

CountField = partial(
    serializers.IntegerField, min_value=0, max_value=1_000_000, required=False, allow_null=True
)


class LaunchSerializer(SelectionSerializer):
    """With neither `recordings` nor `filter`, every labelled recording with a cycle is used."""

    study = VisibleField(Role.EDITOR, queryset=Study.objects.all())
    experiment = serializers.CharField(
        default="comparison", max_length=50, help_text="One of `experiments/`."
    )
    methods = serializers.ListField(
        child=serializers.CharField(max_length=LABEL_LENGTH),
        max_length=100,
        required=False,
        help_text="Built-in ones, and names from `own-methods/`. By default, the experiment's.",
    )
    parameters = serializers.DictField(
        child=serializers.DictField(), required=False, help_text='{"mmc": {"variance": 1}}'
    )
    learning_study = VisibleField(queryset=Study.objects.all(), required=False, allow_null=True)
    learning_walkers = CountField(help_text="By default, 9 in 64.")
    evaluation_walkers = CountField(help_text="By default, the rest.")
    repeats = serializers.IntegerField(default=1)
    seed = serializers.IntegerField(default=0, min_value=0, max_value=2**53 - 1)
    common_skeleton = serializers.BooleanField(
        default=False, help_text="Give everyone the same bone lengths."
    )
    all_pairs = serializers.BooleanField(
        default=False, help_text="Count two cycles of one take as a pair, as the paper does."
    )
    options = serializers.DictField(required=False, help_text="The experiment's own.")

    def validate_parameters(self, given: dict[str, Any]) -> dict[str, Any]:
        """A refusal may quote a method's name, so it must be text that can be written."""
        return {serializers.CharField().run_validation(name): given[name] for name in given}

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        return super().validate(form if "recordings" in form else {"filter": {}, **form})


class LaunchedSerializer(AcceptedSerializer):
    id = serializers.IntegerField()


class EvaluationSerializer(serializers.ModelSerializer):
    experiment = serializers.CharField(source="request.experiment")
    methods = serializers.ListField(child=serializers.CharField())
    parameters = serializers.DictField(source="request.parameters")
    learning_walkers = serializers.IntegerField(source="request.learning_walkers", allow_null=True)
    evaluation_walkers = serializers.IntegerField(
        source="request.evaluation_walkers", allow_null=True
    )
    repeats = serializers.IntegerField(source="request.repeats")
    seed = serializers.IntegerField(source="request.seed")
    common_skeleton = serializers.BooleanField(source="request.common_skeleton")
    all_pairs = serializers.BooleanField(source="request.all_pairs")
    options = serializers.DictField(source="request.options")
    state = serializers.ChoiceField(Job.State.choices, source="job.state")
    parts = serializers.ListField(child=serializers.CharField(), help_text="Its experiments.")
    cell_count = serializers.IntegerField()
    stale = serializers.BooleanField(source="stale_reason")
    stale_reason = serializers.CharField(allow_blank=True)

    class Meta:
        model = Evaluation
        fields = [
            *("id", "study", "job", "state", "created_at", "version", "stale", "stale_reason"),
            *("experiment", "methods", "parameters", "learning_study", "learning_walkers"),
            *("evaluation_walkers", "repeats", "seed", "common_skeleton", "all_pairs", "options"),
            *("kind", "parts", "cell_count"),
        ]


class SplitSerializer(serializers.ModelSerializer):
    learning_ids = serializers.ListField(child=serializers.IntegerField(), help_text="Of walkers.")
    evaluation_ids = serializers.ListField(child=serializers.IntegerField())

    class Meta:
        model = Split
        exclude = ["id", "evaluation"]


class EvaluationDetailSerializer(EvaluationSerializer):
    """The ids of a learning study are left out for those who are not its members."""

    recordings = serializers.SerializerMethodField()
    learning_recordings = serializers.SerializerMethodField()
    splits = serializers.SerializerMethodField()
    results = serializers.SerializerMethodField()

    class Meta(EvaluationSerializer.Meta):
        fields = [
            *EvaluationSerializer.Meta.fields,
            *("recordings", "learning_recordings", "splits", "results"),
        ]

    def get_recordings(self, run: Evaluation, for_learning: bool = False) -> list[int]:
        used = run.inputs.filter(for_learning=for_learning)
        return sorted(used.values_list("recording", flat=True))

    def get_learning_recordings(self, run: Evaluation) -> list[int]:
        return self.get_recordings(run, True) if self._sees_learning(run) else []

    @extend_schema_field(SplitSerializer(many=True))
    def get_splits(self, run: Evaluation) -> Any:
        hidden: dict[str, list] = {} if self._sees_learning(run) else {"learning_ids": []}
        return [split | hidden for split in run.splits.values(*SplitSerializer().fields)]

    def get_results(self, run: Evaluation) -> list[dict[str, Any]]:
        """One row for each finished cell."""
        return list(run.results.values_list("row", flat=True))

    def _sees_learning(self, run: Evaluation) -> bool:
        return bool(role_in(run.learning_study_id or run.study_id, self.context["request"].user))


class ReportQuerySerializer(serializers.Serializer):
    part = serializers.CharField(default="", help_text="One of its `parts`; by default the first.")
    against = VisibleField(
        queryset=selectors.evaluations(), default=None, help_text="Another run, to overlay."
    )


class ExportQuerySerializer(ReportQuerySerializer):
    item = serializers.CharField(
        default="", help_text="The key of a figure or table. With none, every cell of the run."
    )
    format = serializers.ChoiceField(["csv", "tex"], default="csv")


class ReportSerializer(serializers.Serializer):
    part = serializers.CharField()
    title = serializers.CharField()
    figures = serializers.ListField(child=serializers.DictField())
    tables = serializers.ListField(child=serializers.DictField())
    legend = serializers.ListField(child=serializers.DictField())


class ExperimentSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    kinds = serializers.ListField(child=serializers.CharField())
    default_methods = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()), help_text="For each kind."
    )
    options = serializers.DictField(help_text="Each with its default.")
    takes_own_methods = serializers.BooleanField()
