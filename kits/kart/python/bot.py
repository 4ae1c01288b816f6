"""A small Open Kart bot: fetch a shell, chase the nearest kart, and fire when it is close."""

import json
import math
import os
import sys
from typing import Dict, List, TypedDict

FIRE_RANGE: float = json.loads(os.environ.get("SCRIM_PARAMS", "{}")).get("fire_range", 20)


class Thing(TypedDict):
    id: int
    xPos: float
    yPos: float


class Kart(Thing):
    direction: float
    baloons: int
    shells: int
    invulnerableTimeLeft: float


class State(TypedDict):
    inGame: bool
    yourKart: Kart
    enemyKarts: List[Kart]
    itemBoxes: List[Thing]


def distance(a: Thing, b: Thing) -> float:
    return math.hypot(a["xPos"] - b["xPos"], a["yPos"] - b["yPos"])


def decide(state: State) -> Dict[str, float]:
    me = state["yourKart"]
    prey: List[Thing] = [kart for kart in state["enemyKarts"] if kart["invulnerableTimeLeft"] == 0]
    hunting = me["shells"] > 0 and len(prey) > 0
    goal = min(prey if hunting else state["itemBoxes"], key=lambda thing: distance(me, thing))
    draw_line("goal", me, goal)
    order = {"moveX": goal["xPos"], "moveY": goal["yPos"]}
    if hunting and distance(me, goal) < FIRE_RANGE:
        order["fireAt"] = goal["id"]
    return order


def draw_line(layer: str, *ends: Thing) -> None:
    if os.environ.get("SCRIM_DRAW") == "1":
        shape = {"layer": layer, "kind": "line", "points": [[e["xPos"], e["yPos"]] for e in ends]}
        print("[DRAW]", json.dumps(shape), file=sys.stderr)


def main() -> None:
    for line in sys.stdin:
        state: State = json.loads(line)
        if state["inGame"]:
            print(json.dumps({"order": decide(state)}), flush=True)


if __name__ == "__main__":
    main()
