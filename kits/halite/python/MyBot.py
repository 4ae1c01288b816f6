"""A small Halite III bot that needs nothing but Python: mine, and go home when full."""

import json
import os
import sys
from dataclasses import dataclass
from typing import Dict, List, Set, Tuple

Cell = Tuple[int, int]
STEPS = {"o": (0, 0), "n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
PARAMS = json.loads(os.environ.get("SCRIM_PARAMS", "{}"))
RETURN_AT = PARAMS.get("return_at", 700)
STAY_BONUS = 3


@dataclass
class Ship:
    id: int
    cell: Cell
    cargo: int


def read() -> List[int]:
    return [int(word) for word in input().split()]


class Bot:
    def __init__(self) -> None:
        self.constants = json.loads(input())
        self.players, self.me = read()
        _, x, y = [read() for _ in range(self.players)][self.me]
        self.home = (x, y)
        self.width, self.height = read()
        self.halite: Dict[Cell, int] = {
            (x, y): amount for y in range(self.height) for x, amount in enumerate(read())
        }
        self.returning: Set[int] = set()

    def read_frame(self) -> Tuple[int, int, List[Ship]]:
        """Returns the turn, the bank and the own ships."""
        (turn,) = read()
        for _ in range(self.players):
            player, ship_count, dropoff_count, bank = read()
            rows = [read() for _ in range(ship_count + dropoff_count)]
            if player == self.me:
                own = bank, [Ship(id, (x, y), cargo) for id, x, y, cargo in rows[:ship_count]]
        for _ in range(read()[0]):
            x, y, self.halite[x, y] = read()
        return turn, own[0], own[1]

    def step(self, cell: Cell, direction: str) -> Cell:
        dx, dy = STEPS[direction]
        return (cell[0] + dx) % self.width, (cell[1] + dy) % self.height

    def distance_home(self, cell: Cell) -> int:
        dx, dy = abs(cell[0] - self.home[0]), abs(cell[1] - self.home[1])
        return min(dx, self.width - dx) + min(dy, self.height - dy)

    def appeal(self, ship: Ship, cell: Cell) -> float:
        if ship.id in self.returning:
            return -self.distance_home(cell)
        worth = self.halite[cell] * (STAY_BONUS if cell == ship.cell else 1)
        return worth + self.distance_home(cell)

    def commands(self, turn: int, bank: int, ships: List[Ship]) -> List[str]:
        commands = []
        taken = {ship.cell for ship in ships}
        for ship in ships:
            if ship.cell == self.home:
                self.returning.discard(ship.id)
            elif ship.cargo >= RETURN_AT:
                self.returning.add(ship.id)
            if ship.cargo < self.halite[ship.cell] // self.constants["MOVE_COST_RATIO"]:
                continue
            taken.remove(ship.cell)
            free = [d for d in STEPS if self.step(ship.cell, d) not in taken]
            direction = max(free, key=lambda d: self.appeal(ship, self.step(ship.cell, d)))
            taken.add(self.step(ship.cell, direction))
            commands.append(f"m {ship.id} {direction}")
        early = turn < self.constants["MAX_TURNS"] // 3
        if early and bank >= self.constants["NEW_ENTITY_ENERGY_COST"] and self.home not in taken:
            commands.append("g")
        return commands

    def draw(self, ships: List[Ship]) -> None:
        cells = [ship.cell for ship in ships if ship.id in self.returning]
        if cells and os.environ.get("SCRIM_DRAW") == "1":
            shape = {"layer": "returning", "kind": "cell", "points": cells}
            print("[DRAW]", json.dumps(shape), file=sys.stderr)


def main() -> None:
    bot = Bot()
    print("MyBot", flush=True)
    while True:
        turn, bank, ships = bot.read_frame()
        commands = bot.commands(turn, bank, ships)
        bot.draw(ships)
        print(" ".join(commands), flush=True)


if __name__ == "__main__":
    try:
        main()
    except EOFError:
        pass
