"""Users, their API tokens and their sign-in links."""

import secrets

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from portal.studies.models import ApiToken
from portal.studies.selectors import token_digest


@transaction.atomic
def ensure_user(username: str) -> User:
    """The first user is the administrator, who may add others but sees no study uninvited."""
    if user := User.objects.filter(username=username).first():
        return user
    user = User(username=username, is_staff=not User.objects.exists())
    user.set_unusable_password()
    user.full_clean()
    user.save()
    return user


def administrator() -> User:
    return User.objects.filter(is_staff=True).order_by("id").first() or ensure_user("admin")


def issue_token(user: User, name: str = "") -> tuple[ApiToken, str]:
    """The token and its key, which cannot be shown again."""
    key = secrets.token_hex(20)
    return ApiToken.objects.create(user=user, name=name, digest=token_digest(key)), key


def sign_in_path(user: User) -> str:
    """Leads to setting a password, which spends the link. It also lapses after three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[uid, default_token_generator.make_token(user)])
