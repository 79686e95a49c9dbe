"""The signature method, and search, clusters and the map on its templates."""

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

import gait_core
from gait_core import identification
from gait_core.cycles import stack_landmarks
from gait_core.experiments import Dataset
from tests.benchmarks.harness import Work, case
from tests.studies import synthetic_walks

SIGNATURE = gait_core.method("signature")


def templates(count):
    """Made-up recordings, five a walker, about as far apart as real ones."""
    random = np.random.default_rng(0)
    walkers = normalize(random.normal(size=(count // 5, 40)) @ random.normal(size=(40, 192)))
    noise = random.normal(0, 0.03, (len(walkers) * 5, 192))
    return normalize(np.repeat(walkers, 5, axis=0) + noise).astype(np.float32)


@case("fit signature and make templates")
def fit(scale):
    data = Dataset.of(synthetic_walks(int(25 * scale), 4, 11))

    def discriminants():
        samples = stack_landmarks(data.cycles).reshape(len(data.cycles), -1)
        LinearDiscriminantAnalysis().fit_transform(samples, data.takes)

    yield Work(
        lambda: SIGNATURE.fit(data.cycles, takes=data.takes).transform(data.cycles),
        f"{len(data.cycles):,} cycles",
        discriminants,
        "scikit-learn LDA",
    )


@case("search")
def search(scale):
    gallery = templates(int(100_000 * scale))
    index, own_take = NearestNeighbors(n_neighbors=20).fit(gallery), np.arange(len(gallery)) == 0
    yield Work(
        lambda: identification.search(SIGNATURE, gallery[0], gallery, 20, own_take),
        f"{len(gallery):,} recordings",
        lambda: index.kneighbors(gallery[:1]),
        "scikit-learn",
    )


@case("walker clusters")
def clusters(scale):
    gallery = templates(int(4000 * scale))
    given_the_cut = AgglomerativeClustering(None, linkage="average", distance_threshold=0.9)
    yield Work(
        lambda: identification.cluster(SIGNATURE, gallery),
        f"{len(gallery):,} recordings",
        (lambda: given_the_cut.fit(gallery)) if scale <= 2 else None,  # it holds every pair
        "scikit-learn",
    )


@case("walker map")
def walker_map(scale):
    gallery = templates(int(1000 * scale))
    yield Work(
        lambda: identification.walker_map(SIGNATURE, gallery),
        f"{len(gallery):,} recordings",
        (lambda: TSNE(random_state=0).fit(gallery)) if scale <= 2 else None,
        "scikit-learn t-SNE",
    )
