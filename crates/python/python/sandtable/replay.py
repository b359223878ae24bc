"""Replays recorded traces against a library: `python -m sandtable.replay [FOLDER]...`

Each folder is an export, with `library.json` and `traces/`. The default is the current one.
"""

import json
import pathlib
import re
import sys
from typing import Any

from . import Agent, Choice, Fault, Handle, Host, Library, Progress, Runtime, Value, Vector

__all__ = ["replay"]


class _Player(Host):
    """Gives the recorded answers in order. It checks nothing, since the run writes a new trace."""

    def __init__(self, library: Library, entries: list[tuple[str, Any]]) -> None:
        self.library = library
        self._recorded = {kind: iter([it for of, it in entries if of == kind]) for kind in ("Call", "Start", "Poll")}

    def value(self, saved: str | dict[str, Any]) -> Value:
        if isinstance(saved, str):
            return None
        ((kind, it),) = saved.items()
        match kind:
            case "Float":
                return float(it)
            case "Vector":
                return Vector(*map(float, it))
            case "List":
                return [self.value(item) for item in it]
            case "Agent":
                return Agent(it)
            case "Position":
                return Choice(it)
            case "Choice":
                position = self.library._position(*it)
                return str(it[1]) if position is None else Choice(position, it[0])
            case "Handle":
                return Handle(it[1], it[0])
        plain: bool | int | str = it
        return plain

    def call(self, agent: Agent, name: str, arguments: list[Value]) -> Value:
        answer = next(self._recorded["Call"], [{"Err": "the trace has no answer to this"}])[-1]
        if "Err" in answer:
            raise Fault(answer["Err"])
        return self.value(answer["Ok"])

    def start(self, agent: Agent, action: int, name: str, arguments: list[Value]) -> None:
        error = next(self._recorded["Start"], [None])[-1]
        if error is not None:
            raise Fault(error)

    def poll(self, agent: Agent, action: int) -> Progress:
        return Progress(next(self._recorded["Poll"], ["Running"])[-1])


def replay(library: Library, trace: str) -> None:
    """Runs the library on the answers in the text of a trace. Raises `Fault` at the first thing it does otherwise."""
    beginning = Runtime._beginning(trace)
    # What follows the last line end is nothing, or a line that a crash has cut short.
    header, *lines = [line.strip() for line in trace.lstrip("\ufeff").split("\n")[:-1] if line.strip()]
    entries = [next(iter(json.loads(line).items())) for line in lines]
    is_same_library = json.loads(header)["library"] == library.checksum
    made = _play(library, beginning, entries).split("\n")[:-1]
    for number, (recorded, done) in enumerate(zip(lines, made, strict=False), start=2):
        # In another library, the same decisions may well come from other nodes.
        is_excused = not is_same_library and recorded.startswith('{"State"') and done.startswith('{"State"')
        if recorded != done and not is_excused:
            hint = "" if is_same_library else " (it was recorded with another library)"
            raise Fault(f"line {number} of the trace has {recorded}, but this run has {done}{hint}")


def _play(library: Library, snapshot: str, entries: list[tuple[str, Any]]) -> str:
    """The lines of the new trace. It ends in a digest of its own, so a run that does too little differs there."""
    player, parts = _Player(library, entries), []
    runtime = Runtime.restore(library, snapshot, player)
    runtime.start_trace()
    for kind, it in entries:
        match kind:
            case "Tick":
                runtime.tick(player)
            case "Set":
                runtime.set_global(it[0], it[1], player.value(it[2]))
            case "Send":
                (to,) = it[0].values()
                runtime.send(to, it[1], [player.value(argument) for argument in it[2]])
            case "Do":
                _command(runtime, player, it[0], [player.value(argument) for argument in it[1]])
            case "Reload":
                library = player.library = Library(it)
                runtime.reload(library, player)
            case "Despawn":
                runtime.despawn(it, player)
            case "Halt":
                runtime.halt(it, player)
            case "Spawn":
                runtime.spawn(
                    it["behavior"],
                    [player.value(argument) for argument in it["arguments"]],
                    name=it["name"],
                    individual=it["individual"] and tuple(it["individual"]),
                    globals={name: player.value(value) for name, value in it["globals"]},
                    frequency=it["frequency"],
                    priority=it["priority"],
                )
            case "State":
                parts.append(runtime.stop_trace())
                runtime = Runtime.restore(library, runtime.snapshot(), player)
                runtime.start_trace()
    return "".join(part.partition("\n")[2] for part in [*parts, runtime.stop_trace()])


def _command(runtime: Runtime, host: Host, name: str, given: list[Any]) -> None:
    method = "report_position" if name == "Place" else re.sub("(?<=.)(?=[A-Z])", "_", name).lower()
    match name:
        case "SetBehavior" | "PushBehavior" | "StartParallel":
            given = [*given[:2], given[2:], host]
        case "StopParallel" | "TickAgent":
            given = [*given, host]
        case "Place":
            given = [given[0], *given[1]]
    getattr(runtime, method)(*given)


def _replay_folder(folder: pathlib.Path) -> int:
    library = Library.load(folder / "library.json")
    paths = sorted(folder.glob("traces/*.sandtrace"))
    if not paths:
        raise Fault("it has no traces; export it again")
    for path in paths:
        try:
            replay(library, path.read_text(encoding="utf-8"))
        except (Fault, OSError, UnicodeError) as error:
            raise Fault(f"{path.name}: {error}") from error
    return len(paths)


def _main(folders: list[str]) -> int:
    matched, code = 0, 0
    for folder in folders or ["."]:
        try:
            matched += _replay_folder(pathlib.Path(folder))
        except Fault as fault:
            print(f"{pathlib.Path(folder).absolute()}: {fault}", file=sys.stderr)
            code = 1
    print(f"Traces that match: {matched}")
    return code


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1:]))
