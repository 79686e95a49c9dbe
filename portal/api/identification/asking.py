"""What searches and traces share: how a query is given, and how its answer begins."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rest_framework import serializers

from portal.api.conventions import VisibleField
from portal.api.fields import FiniteField, FpsField
from portal.api.identification.waiting import when_ready
from portal.identification import limits, queries
from portal.identification.models import Cluster, GaitModel
from portal.identification.readiness import searchable_index
from portal.recordings.models import Recording
from portal.studies.models import Study
from portal.studies.services import audit

if TYPE_CHECKING:
    from portal.identification.searching import Search


class StoredQuerySerializer(serializers.Serializer):
    recording = VisibleField(queryset=Recording.objects.select_related("study"), required=False)
    frame = serializers.IntegerField(
        min_value=0, required=False, help_text="With `recording`: only the cycle that holds it."
    )
    cluster = VisibleField(queryset=Cluster.objects.select_related("study"), required=False)
    model = VisibleField(
        queryset=GaitModel.objects.all(),
        required=False,
        allow_null=True,
        help_text="By default the study's own, which has seen no label.",
    )
    accept = serializers.ChoiceField(["threshold", "cluster"], default="threshold")
    false_match_rate = FiniteField(min_value=1e-6, max_value=0.5, default=0.01)

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        if sum(bool(form.get(name)) for name in ("recording", "cluster", "file")) != 1:
            raise serializers.ValidationError("Give one of `recording`, `cluster` and `file`.")
        if "frame" in form and "recording" not in form:
            raise serializers.ValidationError("`frame` goes with `recording`.")
        return form


class QuerySerializer(StoredQuerySerializer):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        required=False,
        help_text="Multipart: one motion file, an AMC with its ASF, or one sequence's images, "
        "zipped or not. Nothing of it is kept.",
    )
    study = VisibleField(
        queryset=Study.objects.all(), required=False, help_text="With `file`: where to search."
    )
    fps = FpsField(help_text="With `file`, if it does not state its rate.")

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        stored = super().validate(form).get("recording") or form.get("cluster")
        if stored and form.get("study", stored.study) != stored.study:
            raise serializers.ValidationError("A search never leaves its query's study.")
        if not stored and "study" not in form:
            raise serializers.ValidationError({"study": "A search by a file needs it."})
        if sum(file.size for file in form.get("file", ())) > limits.QUERY_BYTES:
            raise serializers.ValidationError(
                {"file": f"It is over {limits.QUERY_BYTES >> 20} MB."}
            )
        return form


def ask(user: Any, form: dict[str, Any], action: str, answer: Callable[[Search], Any]) -> Any:
    """Run the form's query, enter it in the audit log, and respond with `answer(search)`."""
    from portal.identification.searching import Search

    if subject := form.get("recording"):
        query = queries.by_recording(subject, form.get("frame"))
    elif subject := form.get("cluster"):
        query = queries.by_cluster(subject)
    else:
        subject, given = form["study"], {file.name: file.read() for file in form["file"]}
        query = queries.by_files(subject, given, form.get("fps"))

    def respond() -> Any:
        index = searchable_index(query.study, query.kind, form.get("model"))
        search = Search(index, query, form["false_match_rate"], form["accept"] == "cluster")
        audit(user, action, subject)
        return answer(search)

    return when_ready(respond, query.study, form.get("model"))


def describe(search: Search, form: dict[str, Any]) -> dict[str, Any]:
    model, recording = search.model, form.get("recording")
    saw_query, saw_query_label = search.model_saw()
    return {
        "study": search.query.study.pk,
        "query": {
            "recording": recording and recording.pk,
            "frame": form.get("frame"),
            "cluster": search.cluster,
            "kind": search.query.kind,
            "cycle_count": len(search.query.cycles) or None,
        },
        "model": {
            "id": model.pk,
            "study": model.study_id,
            "method": model.method,
            "recording_count": model.recording_count,
            "labelled_count": model.labelled_count,
            "saw_query": saw_query,
            "saw_query_label": saw_query_label,
            "knows_layout": search.model_knows_layout(),
        },
        "searched": len(search.ids),
        "accept": form["accept"],
        "false_match_rate": form["false_match_rate"],
        "threshold": search.threshold,
        "calibrated_on": search.gallery.calibrated_on,
    }
