"""Spreads an experiment over a Dask cluster. Its workers need this package, but not the project's files."""

import math
import pickle

from dask.delayed import delayed
from distributed import Client

from . import _native

# Each task compiles the project, and a worker that is lost takes its finished tasks with it.
MOST_TASKS = 256


def spread(client: Client, project: _native.Project, plan: _native.Results) -> _native.Results:
    count = plan.planned()
    size = math.ceil(count / MOST_TASKS)
    # A task of the graph, and not scattered: the scheduler can then give it out again when a worker is lost.
    job = delayed(pickle.dumps((project, plan)))
    tasks = [delayed(_run_part)(job, first, min(first + size, count)) for first in range(0, count, size)]
    futures = client.compute(tasks)
    try:
        return plan.joined(client.gather(futures))
    finally:
        client.cancel(futures)


def _run_part(job: bytes, first: int, end: int) -> _native.Results:
    project, plan = pickle.loads(job)
    part: _native.Results = project.run_part(plan, first, end, 1)
    return part
