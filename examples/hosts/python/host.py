"""A day in the shop. A customer comes every six seconds, and every lasting action takes a second."""

from sandtable import Agent, Progress, Runtime

import catalog


class Shop(catalog.Game):
    def __init__(self) -> None:
        self.tick, self.loaves, self.served = 0, 6, 0
        # The ticks that each action has left, and what its end adds to the stock.
        self.work: dict[int, tuple[int, int]] = {}

    def walk_to(self, agent: Agent, action: int, place: catalog.Place) -> None:
        self.work[action] = (10, 0)

    def serve(self, agent: Agent, action: int, customer: catalog.Customer | None) -> None:
        self.work[action] = (10, -1)

    def restock(self, agent: Agent, action: int, loaves: int) -> None:
        self.work[action] = (10, loaves)

    def sweep(self, agent: Agent, action: int, seconds: float) -> None:
        self.work[action] = (10, 0)

    def announce(self, agent: Agent, words: str) -> None:
        print(f"{agent}: {words}")

    def next_customer(self, agent: Agent) -> catalog.Customer | None:
        return catalog.Customer(self.served) if self.served < self.tick // 60 else None

    def stock(self, agent: Agent) -> int:
        return self.loaves

    def hour(self, agent: Agent) -> float:
        return 8 + self.tick / 100

    def is_raining(self, agent: Agent) -> bool:
        return self.tick > 500

    def cancel(self, agent: Agent, action: int) -> None:
        del self.work[action]

    def poll(self, agent: Agent, action: int) -> Progress:
        ticks, loaves = self.work.pop(action)
        if ticks > 1:
            self.work[action] = (ticks - 1, loaves)
            return Progress.RUNNING
        self.loaves += loaves
        self.served += loaves < 0
        return Progress.DONE


shop, runtime = Shop(), Runtime(catalog.load(), seed=1)
runtime.spawn("KeepShop", individual=("townsfolk", 1))
runtime.spawn("Assist", individual=("townsfolk", 2))
while shop.tick < 950:
    shop.tick += 1
    runtime.tick(shop)
print(f"Sold {shop.served} loaves.")
