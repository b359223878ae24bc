"""A project's scenarios and experiments."""

from __future__ import annotations

import dataclasses
import math
import os
from typing import TYPE_CHECKING, NamedTuple

from . import _native

if TYPE_CHECKING:
    from distributed import Client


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


class Results:
    """An experiment's runs."""

    def __init__(self, native: _native.Results) -> None:
        self._native = native

    @property
    def rows(self) -> list[dict[str, str | int | float | None]]:
        """A row for each run, with the columns of `csv`. `pandas.DataFrame(results.rows)` makes a table of them."""
        header, *rows = self._native.table()
        factors = self._native.factor_count()

        def parsed(row: list[str]) -> list[str | int | float | None]:
            run, seed, status, *numbers, state_hash, error = row[factors:]
            measures = [float(number) if number else None for number in numbers]
            return [*row[:factors], int(run), int(seed), status, *measures, state_hash, error]

        return [dict(zip(header, parsed(row), strict=True)) for row in rows]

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
        out: str | os.PathLike[str] | None = None,
        force: bool = False,
    ) -> Results:
        """The same rows as `sandtable experiment` makes. `runs` counts runs per combination of factors.

        It uses `jobs` threads, by default one for each core, or else the workers of a Dask client.

        `out` names a `.sandlab` file, which `Results.save` would write. The runs that it has are reused, and new ones
        are kept there as they finish, so an interruption loses none.
        """
        plan = self._native.plan(name, seed, runs)
        store = None if out is None else _native.Store(out, force)
        begun = plan if store is None else store.resumed(plan)
        if client is None:
            return Results(self._native.run_part(begun, 0, plan.planned(), jobs, store))
        from ._cluster import spread

        return Results(spread(client, self._native, plan, begun, store))
