"""The game that `live.rs` describes."""

import pathlib
import sys
import time

from sandtable import Agent, Enum, Progress, Runtime, Vector, in_catalog, write_catalog

import catalog


class Game(catalog.Game):
    longest = 0.0

    def report(self, agent: Agent, n: int) -> None:
        print(f"report {n}", flush=True)

    def work(self, agent: Agent, action: int) -> None:
        pass

    def poll(self, agent: Agent, action: int) -> Progress:
        return Progress.RUNNING

    def poll_after(self, agent: Agent, action: int, seconds: float) -> Progress:
        self.longest = max(self.longest, seconds)
        return self.poll(agent, action)


class Gait(Enum):
    WALK = 0
    RUN_FAST = 1


class Offered:
    @in_catalog
    def walk_to(self, agent: Agent, action: int, place: Vector, gait: Gait) -> None:
        """Goes
        somewhere."""

    @in_catalog
    def nearest_foe(self, agent: Agent, within_metres: float) -> Agent | None:
        return None

    @in_catalog
    def report(self, agent: Agent, n: int) -> None:
        pass

    def unmarked(self) -> None:
        pass


write_catalog(Offered)
game, runtime = Game(), Runtime(catalog.load())
if sys.argv[1] == "attach":
    runtime.attach()
    runtime.spawn("Main")
    while True:
        runtime.tick(game)
        if runtime.is_held:
            print("held", flush=True)
        time.sleep(0.005)

runtime.start_flight_recorder(60, pathlib.Path("charts.json").read_text())
ann = runtime.spawn("Listen", name="ann")
runtime.report_position(ann, 1, 2, 90)
runtime.advance(0.4, game)
runtime.send("all", "Hit", [7])
runtime.advance(0.4, game)
runtime.send_message(ann, "kind", 8)
runtime.advance(0.4, game)
runtime.set_shared("all", "level", 3)
runtime.post("board", "key", 4)
print(f"shared {runtime.get_shared('all', 'level')}, board {runtime.read_board('board', 'key')}")
runtime.push_behavior(ann, "Say", [5], game)
print("stack", *(frame[0] for frame in runtime.stack(ann)))
runtime.advance(0.4, game)
runtime.start_parallel(ann, "Say", [6], game)
runtime.start_parallel(ann, "Main", [], game)
runtime.stop_parallel(ann, "Main", game)
runtime.set_priority(ann, 2)
runtime.set_frequency(ann, 100)
runtime.advance(1.8, game)
print(f"longest poll {round(game.longest * 1000)} ms")
runtime.set_behavior(ann, "Say", [9], game)
runtime.tick_agent(ann, game)
print(f"agent {runtime.agents[0]} is {runtime.name(ann)}, after {runtime.ticks} ticks")
pathlib.Path("talk.sandflight").write_bytes(runtime.flight_recording() or b"")
runtime.leave_out_of_flight_recording(ann)
print(f"losses {len(runtime.reload(catalog.load(), game))}")
