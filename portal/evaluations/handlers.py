"""An evaluation's job hands its missing cells to the workers."""

from itertools import accumulate, pairwise

from portal.evaluations.models import Evaluation
from portal.jobs.runner import Run, handler

MOST_JOBS = 250


@handler("evaluation")
def spread_cells(run: Run) -> None:
    evaluation = Evaluation.objects.get(job=run.job)
    bounds = [0, *accumulate(evaluation.group_sizes)]
    groups_each = -(-len(evaluation.group_sizes) // MOST_JOBS)
    spans = pairwise([*bounds[:-1:groups_each], bounds[-1]])
    done = set(evaluation.results.values_list("position", flat=True))
    run.split(
        "evaluation-cells",
        [{"start": a, "stop": b} for a, b in spans if not done.issuperset(range(a, b))],
    )


@handler("evaluation-cells")
def run_cells(run: Run, start: int, stop: int) -> None:
    from portal.evaluations import running  # scikit-learn takes a second to import

    running.run_cells(run, range(start, stop))
