"""Who may hold a socket. Django's middleware and the REST permissions do not reach here."""

from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth import get_user
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest

from portal.studies.models import Role, Study
from portal.studies.selectors import get_visible, user_with_token


def admit(scope: dict[str, Any], role: Role) -> tuple[Study, Any] | None:
    """The socket's study and user, if the user has the role in it now."""
    if not (user := _user(scope)):
        return None
    try:
        return get_visible(Study, scope["url_route"]["kwargs"]["study_id"], user, role), user
    except Http404, PermissionDenied:
        return None


def _user(scope: dict[str, Any]) -> Any:
    headers = {name.decode("latin1"): text.decode("latin1") for name, text in scope["headers"]}
    scheme, _, key = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "token":
        return user_with_token(key.strip())
    # A browser adds the cookie to a socket that any site opens, so it counts only from our pages.
    hosts = {headers.get("host"), urlsplit(settings.PUBLIC_URL).netloc} - {""}
    if headers.get("origin", "").partition("://")[2] not in hosts:
        return None
    request = HttpRequest()
    cookie = scope["cookies"].get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(cookie)
    user = get_user(request)
    return user if user.is_authenticated else None
