"""A small car soccer bot: drive at the ball, on a curve that ends up facing the goal."""

import cmath
import json
import math
import os
import sys
from typing import Dict, List, TypedDict

# How wide it swings when it is not lined up.
SWING: float = json.loads(os.environ.get("SCRIM_PARAMS", "{}")).get("swing", 0.25)
GOAL_X = 51.2


class Physics(TypedDict):
    location: Dict[str, float]
    rotation: Dict[str, float]
    velocity: Dict[str, float]


class Ball(TypedDict):
    physics: Physics


class Car(Ball):
    team: int
    boost: float


class Frame(TypedDict):
    index: int
    game_cars: List[Car]
    game_ball: Ball


def place(body: Ball) -> complex:
    """Returns a point on the floor, with the axes in the order that yaw turns through them."""
    return complex(body["physics"]["location"]["z"], body["physics"]["location"]["x"])


def decide(frame: Frame) -> Dict[str, float]:
    me = frame["game_cars"][frame["index"]]
    car, ball = place(me), place(frame["game_ball"])
    shot = complex(0, GOAL_X if me["team"] == 0 else -GOAL_X) - ball
    askew = math.remainder(cmath.phase(ball - car) - cmath.phase(shot), math.tau)
    bearing = cmath.phase(ball - car) + SWING * max(-1.5, min(askew, 1.5))
    aim = car + cmath.rect(abs(ball - car), bearing)
    if os.environ.get("SCRIM_DRAW") == "1":
        ends = [[100 * p.real, 100 * p.imag] for p in (car, aim)]  # drawings are in centimetres
        shape = {"layer": "aim", "kind": "line", "points": ends}
        print("[DRAW]", json.dumps(shape), file=sys.stderr)
    turn = math.remainder(bearing - math.radians(me["physics"]["rotation"]["yaw"]), math.tau)
    steer = max(-1.0, min(3 * turn, 1.0))
    return {"throttle": 1, "steer": steer, "boost": abs(turn) < 0.3, "handbrake": abs(turn) > 1.8}


def main() -> None:
    for line in sys.stdin:
        print(json.dumps(decide(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
