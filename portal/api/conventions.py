"""What every endpoint has in common."""

import errno
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import (
    ObjectDoesNotExist,
    RequestDataTooBig,
    TooManyFieldsSent,
    TooManyFilesSent,
)
from django.db.models import QuerySet
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django_filters.rest_framework import FilterSet
from rest_framework import exceptions, serializers, views, viewsets
from rest_framework.permissions import SAFE_METHODS
from rest_framework.response import Response

from gait_core.errors import GaitError
from portal import limits
from portal.jobs.models import Job
from portal.recordings.filters import IdFilter
from portal.studies.models import Role
from portal.studies.selectors import require, visible


def answer_error(error: Exception, context: Any) -> Response | None:
    if isinstance(error, GaitError):
        error = exceptions.ParseError(str(error))
    elif isinstance(error, ObjectDoesNotExist):
        error = exceptions.NotFound("It has just been erased.")
    elif isinstance(error, TooManyFilesSent):
        error = exceptions.ParseError(f"Send at most {limits.REQUEST_FILES} files, or a zip.")
    elif isinstance(error, RequestDataTooBig | TooManyFieldsSent):
        error = exceptions.ParseError("The request has too many fields, or too large ones.")
    elif isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return Response({"detail": "The server's disk is full. Nothing was kept."}, 507)
    return views.exception_handler(error, context)


class StudyFilter(FilterSet):
    study = IdFilter()


class MembersViewSet(viewsets.GenericViewSet):
    """Studies, or rows of one: members see them, and those with `write_role` change them."""

    write_role = Role.EDITOR

    def get_queryset(self) -> QuerySet:
        return visible(super().get_queryset(), self.request.user)

    def check_object_permissions(self, request: Any, row: Any) -> None:
        if request.method not in SAFE_METHODS:  # to read it, `visible` is enough
            require(self.write_role, row, request.user)

    def validated(self, form: type[serializers.Serializer], data: Any = None) -> dict[str, Any]:
        """The request's body, or other data, checked by a serializer."""
        data = self.request.data if data is None else data
        serializer = form(data=data, context=self.get_serializer_context())
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data


class VisibleField(serializers.PrimaryKeyRelatedField):
    """The id of a study, or of a row of one, in which the user has a role."""

    def __init__(self, role: Role = Role.VIEWER, **kwargs: Any) -> None:
        self.role = role
        super().__init__(pk_field=serializers.IntegerField(), **kwargs)

    def get_queryset(self) -> QuerySet:
        rows: Any = super().get_queryset()
        return visible(rows, self.context["request"].user)

    def to_internal_value(self, data: Any) -> Any:
        row = super().to_internal_value(data)
        require(self.role, row, self.context["request"].user)
        return row


class AcceptedSerializer(serializers.Serializer):
    job = serializers.IntegerField(help_text="Follow it at `jobs/{id}/`.")


def accepted(job: Job, **more: Any) -> Response:
    return Response({**more, "job": job.pk}, 202)


@csrf_exempt
@login_not_required
def no_such_address(request: HttpRequest, address: str) -> JsonResponse:
    """Django would redirect a missing last slash, which clients follow with a GET."""
    return JsonResponse({"detail": "There is no such address. Each ends with a slash."}, status=404)
