"""Template tags that every page may use."""

import json
from collections.abc import Mapping
from datetime import datetime

from django import template
from django.template import Context
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    sprite = static("img/icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )


@register.simple_tag(takes_context=True)
def nav_link(context: Context, label: str, route: str, *args: object, current: str = "") -> str:
    """A link that is marked as current on its own page, or where `current` names its route."""
    url = reverse(route, args=args)
    if current == route or context["request"].path == url:
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


@register.simple_tag
def back_link(label: str, route: str, *args: object, query: str = "") -> str:
    """Stands over the heading of a page that has no tab of its own."""
    link = '<a class="back" href="{}">{}{}</a>'
    address = reverse(route, args=args) + (f"?{query}" if query else "")
    return format_html(link, address, icon("left"), label)


@register.simple_tag(takes_context=True)
def sort_heading(context: Context, label: str, key: str, css_class: str = "") -> str:
    """A column's heading, which sorts a paginated table through `?sort=`."""
    query = context["request"].GET.copy()
    direction = {key: "ascending", f"-{key}": "descending"}.get(query.get("sort"), "none")
    query["sort"] = f"-{key}" if direction == "ascending" else key
    query.pop("page", None)
    heading = '<th class="{}" aria-sort="{}"><a href="?{}">{}</a></th>'
    return format_html(heading, css_class, direction, query.urlencode(), label)


@register.filter
def as_json(value: object) -> str:
    """For an attribute, in which the template then escapes it."""
    return json.dumps(value)


@register.filter
def item(texts: Mapping[str, str], key: str) -> str:
    return texts.get(key, "")


@register.filter
def thousands(count: int) -> str:
    return f"{count:,}"


@register.filter
def duration(seconds: float) -> str:
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, seconds = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes} min {seconds} s"
    return f"{minutes // 60} h {minutes % 60} min"


@register.filter
def lasting_until(start: datetime | None, end: datetime | None) -> str:
    return duration((end - start).total_seconds()) if start and end else ""
