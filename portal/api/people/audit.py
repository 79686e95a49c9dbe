import django_filters
from django.db.models import QuerySet
from rest_framework import mixins, serializers, viewsets

from portal.api.conventions import StudyFilter
from portal.studies.models import AuditEntry
from portal.studies.selectors import audit_log


class AuditSerializer(serializers.ModelSerializer):
    class Meta:
        model = AuditEntry
        fields = ["id", "study", "at", "username", "action", "subject"]


class AuditFilter(StudyFilter):
    action = django_filters.ChoiceFilter(choices=AuditEntry.Action.choices)
    username = django_filters.CharFilter()


class AuditViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Who viewed, searched, traced, exported or erased, in the studies that you own."""

    queryset = AuditEntry.objects.none()
    serializer_class = AuditSerializer
    filterset_class = AuditFilter

    def get_queryset(self) -> QuerySet[AuditEntry]:
        return audit_log(self.request.user)
