"""Spreads runs over a Dask cluster. Its workers need this package, but not the project's files."""

import math
import pickle
from collections.abc import Callable, Generator

from dask.delayed import delayed
from distributed import Client, as_completed

from . import _native
from ._host import Host

# Each task compiles the project, and a worker that is lost takes its finished tasks with it.
MOST_TASKS = 256


def spread(
    client: Client,
    project: _native.Project,
    plan: _native.Results,
    missing: Callable[[int], list[tuple[int, int]]],
    host: Callable[[int], Host] | None,
) -> Generator[_native.Results, None, None]:
    """Gives the runs of a plan that are missing, a part at a time as they are made."""
    parts = missing(math.ceil(plan.planned() / MOST_TASKS))
    # A task of the graph, and not scattered: the scheduler can then give it out again when a worker is lost.
    job = delayed(pickle.dumps((project, plan.without_runs())))
    futures = client.compute([delayed(_run_part)(job, first, end, host) for first, end in parts])
    try:
        for future in as_completed(futures, loop=client.loop):
            yield future.result()
    finally:
        client.cancel(futures)


def _run_part(job: bytes, first: int, end: int, host: Callable[[int], Host] | None) -> _native.Results:
    project, plan = pickle.loads(job)
    part: _native.Results = project.run_part(plan, first, end, 1, host)
    return part
