"""Table 1 of Balazia and Sojka, beside the figures that they published."""

from collections.abc import Iterator
from dataclasses import replace

from portal.evaluations.reports.builders import method_figure, score_table, sentences
from portal.evaluations.reports.items import Column, Figure, Row, Series, Table, Value
from portal.evaluations.reports.results import Results
from portal.evaluations.reports.scores import score

NAMES = ("purity", "rand_index", "f_measure", "jaccard", "fowlkes_mallows")
PUBLISHED = {
    "ahmed": (0.3402, 0.9486, 0.1388, 0.0746, 0.1418),
    "ali": (0.2677, 0.9472, 0.0986, 0.0519, 0.1013),
    "andersson": (0.3574, 0.9526, 0.26, 0.1494, 0.262),
    "ball": (0.3409, 0.9491, 0.1581, 0.0859, 0.1611),
    "dikovski": (0.4446, 0.9542, 0.2583, 0.1483, 0.2619),
    "kwolek": (0.4571, 0.9496, 0.2319, 0.1311, 0.2329),
    "preis": (0.1778, 0.9464, 0.0462, 0.0237, 0.0482),
    "sinha": (0.3069, 0.9473, 0.1143, 0.0606, 0.1169),
    "mmc": (0.4491, 0.9538, 0.2147, 0.1203, 0.2202),
    "pca-lda": (0.437, 0.9538, 0.224, 0.1261, 0.2291),
}
SOURCE = (
    "Balazia and Sojka (2017), Table 1: 64 subjects of the CMU database, 9 learning and 55 "
    "evaluated. These were not measured on this study."
)


def clusterability(results: Results) -> Iterator[Figure | Table]:
    published = {
        title: PUBLISHED[name] for name, title in results.titles.items() if name in PUBLISHED
    }
    yield score_table(results, by=[])
    for column, name in enumerate(NAMES):
        figure = method_figure(results, "Clustering by score", name)
        theirs = [scores[column] for scores in published.values()]
        beside = Series("Published, on other data", list(published), theirs, role="published")
        if published:
            caption = sentences(figure.caption, "Stars are the paper's, on the CMU database.")
            figure = replace(figure, series=[*figure.series, beside], caption=caption)
        yield replace(figure, wide=True)
    if published:
        yield Table(
            "published",
            "Published, on other data",
            ["Method"],
            [Column(score(name).title, 4) for name in NAMES],
            [Row([title], list(map(Value, scores))) for title, scores in published.items()],
            SOURCE,
        )
