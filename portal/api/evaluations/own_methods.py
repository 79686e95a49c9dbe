from pathlib import PurePath

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from portal.api.conventions import MembersViewSet, StudyFilter, VisibleField
from portal.api.fields import LabelField
from portal.evaluations import selectors
from portal.evaluations.models import OwnMethod
from portal.evaluations.services import delete_own_method
from portal.limits import LABEL_LENGTH
from portal.studies.models import Role, Study


class OwnMethodSerializer(serializers.ModelSerializer):
    stale = serializers.BooleanField(help_text="The cycles have changed since it was uploaded.")

    class Meta:
        model = OwnMethod
        fields = [
            "id",
            "study",
            "name",
            "content",
            "cycle_count",
            "column_count",
            "stale",
            "created_at",
        ]


class OwnFileSerializer(serializers.Serializer):
    study = VisibleField(Role.EDITOR, queryset=Study.objects.all())
    file = serializers.FileField(help_text="NPZ, NPY or CSV, with a row for each cycle.")
    name = LabelField(help_text="By default, the file's.")
    content = serializers.ChoiceField(
        OwnMethod.Content.choices,
        default="",
        allow_blank=True,
        help_text="By default, what an NPZ calls its array; else a square table is distances.",
    )


class OwnMethodViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, MembersViewSet
):
    """Templates or distances of `studies/{id}/cycles/`. Scored when named in `methods`."""

    queryset = selectors.own_methods()
    serializer_class = OwnMethodSerializer
    filterset_class = StudyFilter

    @extend_schema(
        request={"multipart/form-data": OwnFileSerializer}, responses={201: OwnMethodSerializer}
    )
    def create(self, request: Request) -> Response:
        from portal.evaluations.own_methods import add_own_method  # which imports scikit-learn

        form = self.validated(OwnFileSerializer)
        name = form.get("name") or PurePath(form["file"].name).stem[:LABEL_LENGTH].strip() or "own"
        method = add_own_method(form["study"], name, form["file"], form["content"])
        return Response(OwnMethodSerializer(self.get_queryset().get(pk=method.pk)).data, 201)

    def perform_destroy(self, method: OwnMethod) -> None:
        delete_own_method(method)
