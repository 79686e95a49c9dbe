from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework import mixins, permissions, serializers, viewsets

from portal.studies.accounts import ensure_user, issue_token, sign_in_path
from portal.studies.models import ApiToken


class NewUserSerializer(serializers.ModelSerializer):
    link = serializers.SerializerMethodField(help_text="Where they set a password. Shown once.")

    class Meta:
        model = User
        fields = ["id", "username", "link"]

    def create(self, validated_data: dict[str, Any]) -> User:
        return ensure_user(validated_data["username"])

    def get_link(self, user: User) -> str:
        return self.context["request"].build_absolute_uri(settings.PUBLIC_URL + sign_in_path(user))


class UserSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "username", "is_active", "is_staff", "last_login"]
        read_only_fields = ["username", "last_login"]

    def validate(self, changes: dict[str, Any]) -> dict[str, Any]:
        if self.instance == self.context["request"].user and not all(changes.values()):
            raise serializers.ValidationError("Only another administrator can do that to you.")
        return changes


class UserViewSet(
    mixins.ListModelMixin, mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.GenericViewSet
):
    """For administrators. They get a link only for a new user, so they cannot become another."""

    queryset = User.objects.order_by("username")
    permission_classes = [permissions.IsAdminUser]

    def get_serializer_class(self) -> type[serializers.ModelSerializer]:
        return NewUserSerializer if self.action == "create" else UserSerializer


class TokenSerializer(serializers.ModelSerializer):
    key = serializers.CharField(read_only=True, allow_null=True, help_text="Shown once.")

    class Meta:
        model = ApiToken
        fields = ["id", "name", "key", "created_at"]

    def create(self, validated_data: dict[str, Any]) -> Any:
        token, key = issue_token(self.context["request"].user, **validated_data)
        return {**vars(token), "key": key}


class TokenViewSet(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.DestroyModelMixin,
    viewsets.GenericViewSet,
):
    """Your own API tokens. Deleting one revokes it."""

    queryset = ApiToken.objects.all()
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return super().get_queryset().filter(user=self.request.user.pk)
