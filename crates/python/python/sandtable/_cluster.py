"""Spreads an experiment over a Dask cluster. Its workers need this package, but not the project's files."""

import math
import pickle

from dask.delayed import delayed
from distributed import Client, as_completed

from . import _native

# Each task compiles the project, and a worker that is lost takes its finished tasks with it.
MOST_TASKS = 256


def spread(
    client: Client,
    project: _native.Project,
    plan: _native.Results,
    begun: _native.Results,
    store: _native.Store | None,
) -> _native.Results:
    """Makes the runs that `begun` lacks. The workers get the plan, which has none."""
    parts = begun.missing(math.ceil(plan.planned() / MOST_TASKS))
    # A task of the graph, and not scattered: the scheduler can then give it out again when a worker is lost.
    job = delayed(pickle.dumps((project, plan)))
    futures = client.compute([delayed(_run_part)(job, first, end) for first, end in parts])
    results = begun
    try:
        for future in as_completed(futures, loop=client.loop):
            results = results.joined([future.result()])
            if store is not None:
                store.save_if_due(results)
        return results
    finally:
        if store is not None:
            store.save(results)
        client.cancel(futures)


def _run_part(job: bytes, first: int, end: int) -> _native.Results:
    project, plan = pickle.loads(job)
    part: _native.Results = project.run_part(plan, first, end, 1)
    return part
