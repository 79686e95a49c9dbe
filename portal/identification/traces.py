"""Where and when a query's accepted matches were recorded."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from portal.studies.models import Site

if TYPE_CHECKING:
    from portal.identification.searching import Match

COLUMNS = (
    *("recorded_at", "site", "latitude", "longitude", "sensor"),
    *("recording", "path", "walker", "distance", "false_match_rate"),
)


def in_time_order(matches: list[Match]) -> list[Match]:
    """Those without a time come last, and keep their order."""
    timed = sorted((one for one in matches if one.recorded_at), key=lambda one: one.recorded_at)
    return timed + [one for one in matches if not one.recorded_at]


def sighting(match: Match, sites: Mapping[Any, Site]) -> dict[str, Any]:
    site = sites.get(match.site) or Site()
    values = (
        *(match.recorded_at and match.recorded_at.isoformat(), match.site_name),
        *(site.latitude, site.longitude, match.sensor),
        *(match.recording, match.path, match.walker_label, match.distance, match.false_match_rate),
    )
    return dict(zip(COLUMNS, values, strict=True))


def as_geojson(sightings: list[dict[str, Any]]) -> dict[str, Any]:
    """A point a sighting. One at a site without coordinates has a null geometry."""
    features = []
    for one in sightings:
        place = [one["longitude"], one["latitude"]]
        point = None if None in place else {"type": "Point", "coordinates": place}
        features.append({"type": "Feature", "geometry": point, "properties": one})
    return {"type": "FeatureCollection", "features": features}
