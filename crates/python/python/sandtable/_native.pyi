import os
from collections.abc import Callable, Sequence
from typing import Literal, final

from ._host import Host
from ._values import Agent, Loss, Value

__all__ = ["Calibration", "Library", "Project", "Results", "Runtime", "Store"]

@final
class Library:
    """Compiled behaviors. It never changes, and can be pickled."""

    def __new__(cls, json: str) -> Library:
        """Raises `Fault` for a library that is damaged or newer."""
    @staticmethod
    def load(path: str | os.PathLike[str]) -> Library: ...
    def require(self, signatures: Sequence[str]) -> None:
        """Raises `Fault`, naming each of this library's signatures that is not among a host's."""
    @property
    def signatures(self) -> list[str]:
        """Each action and predicate with its parameters, as in `Stock(good: Good{Bread,Milk}) -> int`."""
    @property
    def behaviors(self) -> list[str]: ...
    @property
    def ticks_per_second(self) -> int: ...
    @property
    def checksum(self) -> str: ...
    def _position(self, of: str, name: str) -> int | None: ...

@final
class Runtime:
    """A run of a library. The same library, seed and answers give the same run.

    A host's methods cannot use the runtime that is calling them.
    """

    def __new__(cls, library: Library, seed: int = 1) -> Runtime: ...
    @staticmethod
    def restore(library: Library, snapshot: str, host: Host) -> Runtime:
        """Goes on from a snapshot. It gives a `LossWarning` if an edited library has no place for something."""
    @property
    def losses(self) -> list[Loss]:
        """All that `restore` could not carry over into this run."""
    def spawn(
        self,
        behavior: str,
        arguments: Sequence[Value] = ...,
        *,
        name: str | None = None,
        individual: tuple[str, int] | None = None,
        globals: dict[str, Value] | None = None,
        frequency: int = 0,
        priority: int = 0,
    ) -> Agent:
        """Adds an agent. `individual` is a population and a number from 1, and `globals` count over what is drawn."""
    def tick(self, host: Host) -> None:
        """Runs one tick of every agent that is due."""
    def advance(self, seconds: float, host: Host) -> int:
        """Runs as many ticks as fit into the time that has passed, and gives their number. The rest is kept."""
    def tick_agent(self, agent: int, host: Host) -> None:
        """Gives one agent a turn now, even a frozen one. The clock does not move."""
    def reload(self, library: Library, host: Host) -> list[Loss]:
        """Goes on in an edited library, and gives all that could not be carried over."""
    def send_message(self, to: int | str, kind: Value, data: Value = None) -> None:
        """Sends a message to an agent, or to each member of the group that a text names. Its sender is null."""
    def get_shared(self, group: str, name: str) -> Value: ...
    def set_shared(self, group: str, name: str, value: Value) -> None: ...
    def read_board(self, board: str, key: str) -> Value: ...
    def post(self, board: str, key: str, value: Value) -> None:
        """Writes an entry of a blackboard, and makes the blackboard if there is none."""
    def set_behavior(self, agent: int, behavior: str, arguments: Sequence[Value], host: Host) -> None:
        """Replaces an agent's main stack, and so also restarts one that has finished or stopped."""
    def push_behavior(self, agent: int, behavior: str, arguments: Sequence[Value], host: Host) -> None:
        """Puts a behavior on top of an agent's main stack, which goes on when that has ended."""
    def start_parallel(self, agent: int, behavior: str, arguments: Sequence[Value], host: Host) -> None: ...
    def stop_parallel(self, agent: int, behavior: str, host: Host) -> None: ...
    def set_frequency(self, agent: int, frequency: int) -> None: ...
    def set_priority(self, agent: int, priority: int) -> None: ...
    def report_position(self, agent: int, east: float, north: float, facing: float) -> None:
        """Tells traces and the editor where an agent is, in metres, and its degrees anticlockwise from east."""
    def attach(self, address: str | None = None) -> None:
        """Lets the editor on this machine watch the run, hold it, and push edits into it."""
    def detach(self) -> None: ...
    @property
    def is_held(self) -> bool:
        """Whether the editor has paused the run, so that ticks do nothing."""
    def start_flight_recorder(self, seconds: float, charts: str) -> None:
        """Keeps at least the run's last so many seconds. `charts` is the text of the export's `charts.json`."""
    def stop_flight_recorder(self) -> None: ...
    def leave_out_of_flight_recording(self, agent: int) -> None:
        """Has the flight recorder keep nothing more of an agent but what it does to others."""
    def flight_recording(self) -> bytes | None:
        """The bytes of a `.sandflight` file, if the flight recorder is on."""
    def flight_recording_of_a_fault(self) -> bytes | None:
        """The same, but only if an error has stopped an agent since this was last asked."""
    def name(self, agent: int) -> str: ...
    def despawn(self, agent: int, host: Host) -> None:
        """Removes an agent, if it is there, and cancels its lasting actions."""
    def halt(self, agent: int, host: Host) -> None:
        """Ends an agent's behaviors where they are. It stays, as finished."""
    def set_global(self, agent: int, name: str, value: Value) -> None:
        """Sets a global, an attribute or a descriptor. A descriptor may be given by name."""
    def send(self, to: int | str, event: str, arguments: Sequence[Value] = ...) -> None:
        """Sends one of the catalog's events to an agent, or to each member of the group that a text names."""
    def get_global(self, agent: int, name: str) -> Value: ...
    @property
    def ticks(self) -> int: ...
    @property
    def agents(self) -> list[Agent]: ...
    def status(self, agent: int) -> Literal["running", "finished", "stopped"]: ...
    def fault(self, agent: int) -> str | None:
        """The error that stopped it."""
    def stack(self, agent: int) -> list[tuple[str, str]]:
        """Each behavior of its main stack, from the base upward, with the text of its current node."""
    def snapshot(self) -> str:
        """The whole state of the run, as JSON."""
    def start_trace(self) -> None:
        """Begins a new trace from the run as it stands."""
    def take_trace(self) -> str:
        """The lines since the last call, to be appended to a `.sandtrace` file."""
    def stop_trace(self) -> str:
        """Ends the trace, and gives its last lines."""
    @staticmethod
    def _beginning(trace: str) -> str: ...

@final
class Project:
    def __new__(cls, files: dict[str, str]) -> Project: ...
    @staticmethod
    def load(folder: str | os.PathLike[str]) -> Project: ...
    def library(self) -> Library: ...
    def errors(self) -> list[str]: ...
    def scenarios(self) -> list[str]: ...
    def experiments(self) -> list[str]: ...
    def run_scenario(
        self, name: str, seed: int, seconds: float | None
    ) -> tuple[int, float, str, str | None, list[tuple[float, str, str]], list[str]]: ...
    def plan(self, name: str, seed: int, runs: int | None) -> Results: ...
    def run_part(
        self,
        plan: Results,
        first: int,
        end: int,
        jobs: int | None,
        host: Callable[[int], Host] | None,
        store: Store | None = None,
    ) -> Results: ...

@final
class Calibration:
    def __new__(
        cls, project: Project, name: str, seed: int, runs: int | None, file: str | os.PathLike[str] | None, force: bool
    ) -> Calibration: ...
    def next_stage(self, project: Project) -> Results | None: ...
    def missing(self, most: int) -> list[tuple[int, int]]: ...
    def add(self, part: Results) -> None: ...
    def save(self) -> None: ...
    def fit(self) -> str: ...

@final
class Store:
    def __new__(cls, path: str | os.PathLike[str], force: bool) -> Store: ...
    def resumed(self, plan: Results) -> Results: ...
    def save(self, results: Results) -> None: ...
    def save_if_due(self, results: Results) -> None: ...

@final
class Results:
    def __new__(cls, text: str) -> Results: ...
    def planned(self) -> int: ...
    def missing(self, most: int) -> list[tuple[int, int]]: ...
    def joined(self, parts: Sequence[Results]) -> Results: ...
    def plan_more(self) -> bool: ...
    def without_runs(self) -> Results: ...
    def key_counts(self) -> tuple[int, int]: ...
    def scores(self) -> list[tuple[str, float | None, tuple[float, float] | None, float, bool]]: ...
    def table(self) -> list[list[str]]: ...
    def csv(self) -> str: ...
    def report(self) -> str: ...
