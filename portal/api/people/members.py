from typing import Any

from django.contrib.auth.models import User
from rest_framework import mixins, serializers

from portal.api.conventions import MembersViewSet, StudyFilter, VisibleField
from portal.studies.membership import remove_member, set_role
from portal.studies.models import Membership, Role, Study


class MemberSerializer(serializers.ModelSerializer):
    study = VisibleField(Role.OWNER, queryset=Study.objects.all())
    user = serializers.SlugRelatedField(
        "username",
        queryset=User.objects.filter(is_active=True),
        error_messages={"does_not_exist": "There is no such user. An administrator can add them."},
    )

    class Meta:
        model = Membership
        fields = ["id", "study", "user", "role"]
        validators: list[Any] = []

    def create(self, validated_data: dict[str, Any]) -> Membership:
        return set_role(**validated_data)


class MemberViewSet(
    mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, MembersViewSet
):
    """A study's members. Owners add one, or change one's role, by posting it."""

    queryset = Membership.objects.select_related("user")
    serializer_class = MemberSerializer
    filterset_class = StudyFilter
    write_role = Role.OWNER

    def perform_destroy(self, membership: Membership) -> None:
        remove_member(membership)
