"""A small Battleship bot: search along diagonals, and fire round every hit."""

import json
import os
import random
import sys
from typing import List, Set, Tuple

Cell = Tuple[int, int]
SPACING: int = json.loads(os.environ.get("SCRIM_PARAMS", "{}")).get("spacing", 2)


def send(name: str, **fields: object) -> None:
    print(json.dumps({"class": "game.messages." + name, **fields}), flush=True)


def place_fleet(size: int, lengths: List[int], touching: bool) -> List[List[Cell]]:
    margin = [0] if touching else [-1, 0, 1]
    fleet: List[List[Cell]] = []
    taken: Set[Cell] = set()
    while len(fleet) < len(lengths):
        length = lengths[len(fleet)]
        along, across = random.randint(0, size - length), random.randrange(size)
        ship = [(along + i, across) for i in range(length)]
        if random.random() < 0.5:
            ship = [(y, x) for x, y in ship]
        if taken.intersection(ship):
            fleet, taken = [], set()
        else:
            fleet.append(ship)
            taken.update((x + dx, y + dy) for x, y in ship for dx in margin for dy in margin)
    return fleet


class Gunner:
    def __init__(self, size: int) -> None:
        # The next shot is the last of these.
        self.unshot = [(x, y) for x in range(size) for y in range(size)]
        random.shuffle(self.unshot)
        self.unshot.sort(key=lambda cell: sum(cell) % SPACING == 0)
        self.last = (0, 0)

    def shoot(self) -> Cell:
        if os.environ.get("SCRIM_DRAW") == "1":
            shape = {"layer": "next", "kind": "cell", "points": self.unshot[-4:]}
            print("[DRAW]", json.dumps(shape), file=sys.stderr)
        self.last = self.unshot.pop()
        return self.last

    def follow_hit(self) -> None:
        x, y = self.last
        self.unshot.sort(key=lambda cell: abs(cell[0] - x) + abs(cell[1] - y) == 1)


def main() -> None:
    random.seed(os.environ.get("SCRIM_SEED"))
    gunner = Gunner(0)
    for line in sys.stdin:
        message = json.loads(line)
        name = message["class"].split(".")[-1]
        if name == "GameIsInPlanningMode":
            size, lengths = message.get("size", 12), message.get("ships", [5, 4, 4, 3, 3, 2])
            gunner = Gunner(size)
            for ship in place_fleet(size, lengths, message.get("touching", True)):
                send("SetShipMessage", ship={"coordinates": [{"x": x, "y": y} for x, y in ship]})
        elif name == "ItsYourTurnMessage":
            x, y = gunner.shoot()
            send("ShootMessage", coordinate={"x": x, "y": y})
        elif name == "ShootResult" and message["hit"] == "BANG":
            gunner.follow_hit()
        elif name == "RuleBreakResult":
            print(message["message"], file=sys.stderr)


if __name__ == "__main__":
    main()
