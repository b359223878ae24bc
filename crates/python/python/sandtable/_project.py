"""A project's scenarios and experiments."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import math
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._host import Host

if TYPE_CHECKING:
    from distributed import Client

# A calibration that is interrupted loses no more runs than this on each thread.
RUNS_PER_THREAD = 32


class Line(NamedTuple):
    """One sentence of a run's story. The agent is empty if it is no agent's doing."""

    seconds: float
    agent: str
    text: str


@dataclasses.dataclass(frozen=True)
class Run:
    """How a scenario went. Two runs with the same `state_hash` ended in the same state."""

    ticks: int
    seconds: float
    state_hash: str
    outcome: str | None
    story: list[Line] = dataclasses.field(repr=False)
    errors: list[str]


class Score(NamedTuple):
    """How far the runs are from one target. There is no distance if no run has a value."""

    name: str
    distance: float | None
    interval: tuple[float, float] | None
    tolerance: float
    is_met: bool


class Results:
    """An experiment's runs."""

    def __init__(self, native: _native.Results) -> None:
        self._native = native

    @property
    def rows(self) -> list[dict[str, str | int | float | None]]:
        """A row for each run, with the columns of `csv`. `pandas.DataFrame(results.rows)` makes a table of them."""
        header, *rows = self._native.table()
        factors, values = self._native.key_counts()

        def parsed(row: list[str]) -> list[str | int | float | None]:
            run, seed, status, *numbers, state_hash, error = row[factors + values :]
            measures = [float(number) if number else None for number in numbers]
            keys: list[str | float] = [*row[:factors], *map(float, row[factors : factors + values])]
            return [*keys, int(run), int(seed), status, *measures, state_hash, error]

        return [dict(zip(header, parsed(row), strict=True)) for row in rows]

    @property
    def scores(self) -> list[Score]:
        """How each target stands, in each combination that it holds for."""
        return [Score(*score) for score in self._native.scores()]

    def csv(self) -> str:
        """What `sandtable experiment` writes."""
        return self._native.csv()

    def report(self) -> str:
        """A web page with the tables and plots."""
        return self._native.report()

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes a `.sandlab` file, which the window opens.

        It replaces only earlier results, unless `force` is set. Their other runs go to the folder `NAME.earlier`.
        """
        _native.Store(path, force).save(self._native)


class Project:
    """A project as it was when it was read. It can be pickled."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._native = _native.Project.load(folder)

    @property
    def library(self) -> _native.Library:
        """Its behaviors, compiled, for a `Runtime`."""
        return self._native.library()

    @property
    def errors(self) -> list[str]:
        """Each with its file, cause and remedy. What reaches no broken part still runs."""
        return self._native.errors()

    @property
    def scenarios(self) -> list[str]:
        return self._native.scenarios()

    @property
    def experiments(self) -> list[str]:
        return self._native.experiments()

    def run_scenario(self, name: str, *, seed: int = 1, seconds: float | None = None) -> Run:
        """The same run as `sandtable run` makes."""
        if seconds is not None and not 0 <= seconds < math.inf:
            raise ValueError(f"seconds must be 0 or more, not {seconds}")
        ticks, lasted, state_hash, outcome, story, errors = self._native.run_scenario(name, seed, seconds)
        return Run(ticks, lasted, state_hash, outcome, [Line(*line) for line in story], errors)

    def run_experiment(
        self,
        name: str,
        *,
        runs: int | None = None,
        seed: int = 1,
        jobs: int | None = None,
        client: Client | None = None,
        host: Callable[[int], Host] | None = None,
        out: str | os.PathLike[str] | None = None,
        force: bool = False,
    ) -> Results:
        """The same rows as `sandtable experiment` makes. `runs` counts runs per combination of factors.

        It uses `jobs` threads, by default one for each core, or else the workers of a Dask client.

        `out` names a `.sandlab` file, which `Results.save` would write. The runs that it has are reused, and new ones
        are kept there as they finish, so an interruption loses none.

        `host` makes a host of your own from each run's seed. It then answers in place of the project's stand-ins.
        """
        _refuse_to_keep(out, host)
        results = self._native.plan(name, seed, runs)
        store = None if out is None else _native.Store(out, force)
        results = results if store is None else store.resumed(results)
        while True:
            if client is None:
                results = self._native.run_part(results, 0, results.planned(), _threads(jobs, host), host, store)
            else:
                results = self._on_a_cluster(client, results, host, store)
            if not results.plan_more():
                return Results(results)

    def _on_a_cluster(
        self,
        client: Client,
        results: _native.Results,
        host: Callable[[int], Host] | None,
        store: _native.Store | None,
    ) -> _native.Results:
        from ._cluster import spread

        try:
            with contextlib.closing(spread(client, self._native, results, results.missing, host)) as parts:
                for part in parts:
                    results = results.joined([part])
                    if store is not None:
                        store.save_if_due(results)
            return results
        finally:
            if store is not None:
                store.save(results)

    def calibrate(
        self,
        name: str,
        *,
        runs: int | None = None,
        seed: int = 1,
        jobs: int | None = None,
        client: Client | None = None,
        host: Callable[[int], Host] | None = None,
        out: str | os.PathLike[str] | None = None,
        force: bool = False,
    ) -> dict[str, Any]:
        """What `sandtable calibrate --json` prints. The arguments are as for `run_experiment`.

        `runs` is the most of each combination in one round. `out` names a `.sandfit` file, from which it resumes.
        """
        _refuse_to_keep(out, host)
        project = self._native
        calibration = _native.Calibration(project, name, seed, runs, out, force)
        while (stage := calibration.next_stage(project)) is not None:
            if client is None:
                threads = _threads(jobs, host)
                missing = calibration.missing(RUNS_PER_THREAD * (threads or os.cpu_count() or 1))
                parts = (project.run_part(stage, first, end, threads, host) for first, end in missing)
            else:
                from ._cluster import spread

                parts = spread(client, project, stage, calibration.missing, host)
            with contextlib.closing(parts), contextlib.ExitStack() as on_leaving:
                on_leaving.callback(calibration.save)
                for part in parts:
                    calibration.add(part)
        fit: dict[str, Any] = json.loads(calibration.fit())
        return fit


def _threads(jobs: int | None, host: object) -> int | None:
    """Hosts in Python would only wait for one another, and may not be safe on several threads."""
    return 1 if jobs is None and host is not None else jobs


def _refuse_to_keep(out: object, host: object) -> None:
    if out is not None and host is not None:
        raise ValueError("runs with a host cannot be reused, as its code may have changed; leave `out` out")
