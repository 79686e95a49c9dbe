import numpy as np

from gait_core.cycles import detect_cycles
from gait_core.methods import method
from gait_core.silhouettes import detect_silhouette_cycles, read_silhouettes
from gait_core.silhouettes.rendering import as_silhouette_cycle
from gait_core.synthetic import SyntheticWalker
from tests import plain_components
from tests.benchmarks.harness import Work, case
from tests.filming import film, image_files


def synthetic_walks(walkers, takes):
    return {
        (walker, take): detect_cycles(
            SyntheticWalker.random(walker).walk(seed=takes * walker + take, noise_m=0.005)
        )
        for walker in range(walkers)
        for take in range(takes)
    }


def synthetic_cycles(count):
    return [cycle for walk in synthetic_walks(count // 3, 1).values() for cycle in walk][:count]


@case("Read silhouettes and find cycles")
def read_masks(scale):
    out = film() > 0
    files = image_files(np.concatenate([out, out[:, :, ::-1]] * scale))
    yield Work(
        lambda: detect_silhouette_cycles(read_silhouettes("walk", files)), f"{len(files):,} images"
    )


@case("Component templates from skeletons")
def render_and_pack(scale):
    cycles = synthetic_cycles(200 * scale)
    model = method("components").fit(cycles[:1])
    yield Work(lambda: model.transform(cycles), f"{len(cycles):,} cycles")


@case("Match components, all pairs")
def all_pairs(scale):
    cycles = [as_silhouette_cycle(cycle) for cycle in synthetic_cycles(round(32 * scale**0.5))]
    model = method("components").fit(cycles)
    templates, masks = model.transform(cycles), plain_components.aligned_masks(cycles)
    weights = list(model.weights_.values())

    def packed():
        return model.template_distances(templates, templates)

    def plain():
        return plain_components.all_pairs(masks, "weighted", weights)

    np.testing.assert_allclose(packed(), plain(), atol=1e-6)
    yield Work(packed, f"{len(cycles) ** 2:,} pairs", plain, "NumPy on boolean masks")
