"""A small Lux AI 2021 bot: cut wood, keep the cities fuelled, and build with what is left."""

import json
import os
import sys
from dataclasses import dataclass, field
from typing import Dict, Iterable, List, Set, Tuple

Cell = Tuple[int, int]
STEPS = {"c": (0, 0), "n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
SPARE_NIGHTS: float = json.loads(os.environ.get("SCRIM_PARAMS", "{}")).get("spare_nights", 10)
FULL = 100


@dataclass
class Worker:
    id: str
    cell: Cell
    ready: bool
    cargo: int


@dataclass
class Board:
    workers: List[Worker] = field(default_factory=list)
    # Whether each of the own city tiles can act, and those whose city is short of fuel.
    tiles: Dict[Cell, bool] = field(default_factory=dict)
    hungry: Set[Cell] = field(default_factory=set)
    enemy_tiles: Set[Cell] = field(default_factory=set)
    resources: Dict[Cell, str] = field(default_factory=dict)


def read_board(team: str) -> Board:
    board = Board()
    nights: Dict[str, float] = {}
    for line in iter(input, "D_DONE"):
        kind, *w = line.split()
        if kind == "r":
            board.resources[int(w[1]), int(w[2])] = w[0]
        elif kind == "u" and w[1] == team:
            cargo = sum(map(int, w[6:]))
            board.workers.append(Worker(w[2], (int(w[3]), int(w[4])), float(w[5]) < 1, cargo))
        elif kind == "c":
            nights[w[1]] = float(w[2]) / float(w[3])
        elif kind == "ct" and w[0] == team:
            board.tiles[int(w[2]), int(w[3])] = float(w[4]) < 1
            if nights[w[1]] < SPARE_NIGHTS:
                board.hungry.add((int(w[2]), int(w[3])))
        elif kind == "ct":
            board.enemy_tiles.add((int(w[2]), int(w[3])))
    return board


def nearest(start: Cell, cells: Iterable[Cell]) -> Cell:
    return min(cells, key=lambda c: abs(c[0] - start[0]) + abs(c[1] - start[1]), default=start)


def decide(board: Board, size: int) -> List[str]:
    commands = []
    room = len(board.tiles) - len(board.workers)
    for i, (x, y) in enumerate(cell for cell, ready in board.tiles.items() if ready):
        commands.append(f"{'bw' if i < room else 'r'} {x} {y}")
    land = {(x, y) for x in range(size) for y in range(size)} - board.enemy_tiles
    plots = land - set(board.tiles) - set(board.resources)
    wood = [cell for cell, kind in board.resources.items() if kind == "wood"]
    taken = {worker.cell for worker in board.workers}
    for worker in (worker for worker in board.workers if worker.ready):
        goal = nearest(worker.cell, wood if worker.cargo < FULL else board.hungry or plots)
        if os.environ.get("SCRIM_DRAW") == "1":
            shape = {"layer": "goals", "kind": "line", "points": [worker.cell, goal]}
            print("[DRAW]", json.dumps(shape), file=sys.stderr)
        if worker.cell == goal and goal in plots and worker.cargo >= FULL:
            commands.append(f"bcity {worker.id}")
            continue
        x, y = worker.cell
        moves = {(x + dx, y + dy): name for name, (dx, dy) in STEPS.items()}
        step = nearest(goal, [c for c in moves if c in land and c not in taken] + [worker.cell])
        taken.add(step)
        commands.append(f"m {worker.id} {moves[step]}")
    return commands


def main() -> None:
    team, size = input().strip(), int(input().split()[0])
    while True:
        print(",".join(decide(read_board(team), size)))
        print("D_FINISH", flush=True)


if __name__ == "__main__":
    try:
        main()
    except EOFError:
        pass
