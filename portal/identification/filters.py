from django.db.models import QuerySet

from portal.recordings.filters import IdFilter, RecordingFilter
from portal.recordings.models import Recording


class WalkFilter(RecordingFilter):
    """The filters of recordings, which here know of clusters too."""

    cluster = IdFilter("member__cluster")

    def matching(self, rows: QuerySet[Recording], name: str, text: str) -> QuerySet[Recording]:
        named = rows.filter(member__cluster__name__icontains=text)
        return super().matching(rows, name, text) | named

    @property
    def narrows(self) -> bool:
        return any(self.data.get(name) for name in self.filters.keys() - {"kind"})
