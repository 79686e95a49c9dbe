"""How often a short clip finds its walker."""

from collections.abc import Iterator

from portal.evaluations.reports.builders import score_table
from portal.evaluations.reports.comparison import cmc_figure
from portal.evaluations.reports.items import Figure, Table
from portal.evaluations.reports.results import Results


def short_clips(results: Results) -> Iterator[Figure | Table]:
    yield score_table(results, by=[])
    yield cmc_figure(results)
