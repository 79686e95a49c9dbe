"""How answers are written."""

from typing import Any

import orjson
from rest_framework import pagination, renderers
from rest_framework.utils.encoders import JSONEncoder


class JsonRenderer(renderers.JSONRenderer):
    """Writes NumPy arrays as they are, and undefined numbers as null."""

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
        return b"" if data is None else orjson.dumps(data, JSONEncoder().default, options)


class Pagination(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000
