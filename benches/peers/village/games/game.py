"""The village on what `export --to python` writes. `world.rs` is the same game in Rust."""

import dataclasses
import math
import struct
import time

from sandtable import Agent, Progress, Runtime, Vector

import catalog
from catalog import Gait, Good, Plot, Urge, Wolf

SIZE = 1000
GOODS = list(Good)


def fold(folded: int, word: int) -> int:
    return (((folded << 5 | folded >> 59) ^ word) * 0x100000001B3) & (2**64 - 1)


def bits(number: float) -> int:
    return int.from_bytes(struct.pack("<d", number), "little")


@dataclasses.dataclass(slots=True)
class Task:
    left: int = 0
    x: float = 0.0
    y: float = 0.0
    effect: str | Good = ""


class Body:
    def __init__(self, nth: int) -> None:
        self.rng, self.rain_phase = (nth * 2654435761 + 1) % 2**32, nth * 31 % 512
        self.x, self.y = nth * 7 % 17 - 8.0, nth * 11 % 13 - 6.0
        self.hunger, self.fatigue = float(nth * 13 % 70), float(nth * 29 % 60)
        self.load, self.stock = nth % 8, [2 + nth % 7, 3 + nth % 5, 1 + nth % 9]
        self.tick = self.wolf_left = self.hash = 0
        self.wolf_x = self.wolf_y = 0.0
        self.task, self.parked = Task(), Task()

    def distance_to(self, x: float, y: float) -> float:
        return math.sqrt((x - self.x) * (x - self.x) + (y - self.y) * (y - self.y))

    def request(self, code: int, *words: int) -> "Body":
        for word in (self.tick * 16 + code, *words):
            self.hash = fold(self.hash, word)
        return self

    def begin(self, seconds: float, effect: str | Good) -> None:
        self.task = Task(max(int(seconds * 10), 1), effect=effect)

    def update(self) -> None:
        self.rng = rng = (self.rng * 1664525 + 1013904223) & 0xFFFFFFFF
        self.tick += 1
        self.hunger += 0.125
        self.fatigue += 0.0625
        if self.wolf_left > 0:
            self.wolf_left -= 1
        elif rng >> 23 == 0:
            self.wolf_x, self.wolf_y = self.x + ((rng >> 8 & 31) - 15.5), self.y + ((rng >> 13 & 15) - 7.5)
            self.wolf_left = 30
        task = self.task
        if task.left > 0:
            self.x += task.x
            self.y += task.y
            task.left -= 1
            if task.left == 0:
                self.finish(task.effect)

    def finish(self, effect: str | Good) -> None:
        if isinstance(effect, Good):
            self.stock = [max(count - 2, 0) for count in self.stock]
            self.stock[effect.value] += self.load
            self.load = 0
        elif effect == "gather":
            self.load += 3
        elif effect == "sleep":
            self.fatigue = 0.0
        elif effect == "eat":
            self.hunger, self.stock[0] = 0.0, max(self.stock[0] - 1, 0)
        elif effect == "scare":
            self.wolf_left = 0


class Village(catalog.Game):
    def __init__(self) -> None:
        self.bodies = {nth + 1: Body(nth) for nth in range(SIZE)}

    def walk_to(self, agent: Agent, action: int, place: Vector, gait: Gait) -> None:
        it = self.bodies[agent].request(1, bits(place.x), bits(place.y), gait.value)
        speed = (0.75 if gait is Gait.RUN else 0.375) / (3 if it.rng >> 24 & 7 == 0 else 1)
        left = int(it.distance_to(place.x, place.y) / speed) + 1
        it.task = Task(left, (place.x - it.x) * (1 / left), (place.y - it.y) * (1 / left))

    def gather(self, agent: Agent, action: int, plot: Plot | None, seconds: float) -> None:
        it = self.bodies[agent].request(2, plot.id if plot else 0, bits(seconds))
        it.begin(seconds, "fail" if it.rng >> 20 & 7 == 0 else "gather")

    def unload(self, agent: Agent, action: int, good: Good, seconds: float) -> None:
        self.bodies[agent].request(3, good.value, bits(seconds)).begin(seconds, good)

    def sleep(self, agent: Agent, action: int, seconds: float) -> None:
        self.bodies[agent].request(4, bits(seconds)).begin(seconds, "sleep")

    def eat(self, agent: Agent, action: int, seconds: float) -> None:
        self.bodies[agent].request(5, bits(seconds)).begin(seconds, "eat")

    def wait(self, agent: Agent, action: int, seconds: float) -> None:
        self.bodies[agent].request(6, bits(seconds)).begin(seconds, "")

    def scare(self, agent: Agent, action: int, wolf: Wolf | None) -> None:
        self.bodies[agent].request(7).begin(1.5, "scare")

    def shout(self, agent: Agent, loudness: float) -> None:
        self.bodies[agent].request(8, bits(loudness))

    def my_position(self, agent: Agent) -> Vector:
        return Vector(self.bodies[agent].x, self.bodies[agent].y)

    def need(self, agent: Agent, urge: Urge) -> float:
        return self.bodies[agent].hunger if urge is Urge.HUNGER else self.bodies[agent].fatigue

    def load(self, agent: Agent) -> int:
        return self.bodies[agent].load

    def stock(self, agent: Agent, good: Good) -> int:
        return self.bodies[agent].stock[good.value]

    def scarcest(self, agent: Agent) -> Good:
        stock = self.bodies[agent].stock
        return GOODS[stock.index(min(stock))]

    def is_raining(self, agent: Agent) -> bool:
        it = self.bodies[agent]
        return (it.tick + it.rain_phase) % 512 < 32

    def nearest_wolf(self, agent: Agent, within: float) -> Wolf | None:
        it = self.bodies[agent]
        return Wolf(0) if it.wolf_left > 0 and it.distance_to(it.wolf_x, it.wolf_y) <= within else None

    def wolf_position(self, agent: Agent, wolf: Wolf | None) -> Vector:
        return Vector(self.bodies[agent].wolf_x, self.bodies[agent].wolf_y)

    def find_plot(self, agent: Agent, good: Good) -> Plot | None:
        rng = self.bodies[agent].rng
        return Plot((rng >> 16 & 15) * 3 + good.value) if rng >> 28 else None

    def plot_place(self, agent: Agent, plot: Plot | None) -> Vector:
        number = plot.id if plot else 0
        return Vector(number * 5 % 23 - 11.0, number * 7 % 19 - 9.0)

    def neighbour(self, agent: Agent) -> Agent | None:
        return Agent((agent + 6) % SIZE + 1)

    def poll(self, agent: Agent, action: int) -> Progress:
        task = self.bodies[agent].task
        if task.left > 0:
            return Progress.RUNNING
        return Progress.FAILED if task.effect == "fail" else Progress.DONE

    def cancel(self, agent: Agent, action: int) -> None:
        self.bodies[agent].request(9).task = Task()

    def suspend(self, agent: Agent, action: int) -> None:
        it = self.bodies[agent].request(10)
        it.parked, it.task = it.task, Task()

    def resume(self, agent: Agent, action: int) -> None:
        it = self.bodies[agent].request(11)
        it.task = it.parked


def main() -> None:
    village, runtime = Village(), Runtime(catalog.load(), seed=0)
    for nth in range(SIZE):
        home, wanted = village.my_position(Agent(nth + 1)), GOODS[nth % 3]
        courage, diligence = nth * 37 % 101 / 100, nth * 53 % 101 / 100
        runtime.spawn("Villager", globals={"home": home, "courage": courage, "diligence": diligence, "wanted": wanted})
    began = time.process_time()
    for _ in range(1000):
        for body in village.bodies.values():
            body.update()
        runtime.tick(village)
    seconds, checksum = time.process_time() - began, 0xCBF29CE484222325
    for body in village.bodies.values():
        checksum = fold(checksum, body.hash)
    print(seconds, f"{checksum:016x}")


main()
