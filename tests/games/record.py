"""Plays the games with the keys, and saves what it pressed in inputs/. Run `python -m games.record` in tests/.

Run it again after changing a map or a speed.
"""

import cmath
import heapq
import json
import math

from games.game import INPUTS, Game

PATIENCE = 6000


class Recorder:
    def __init__(self, project):
        self.game, self.events, self.held = Game(project, draws=False), [], set()

    def frame(self, *keys):
        keyboard = self.game.runtime.keyboard
        for action, changed in (("release", self.held - set(keys)), ("press", set(keys) - self.held)):
            for key in sorted(changed):
                self.events.append({"frame": self.game.frame + 1, action: key})
                getattr(keyboard, action)(key)
        self.held = set(keys)
        self.game.run()

    def head_for(self, point):
        error = math.degrees(cmath.phase((point - self.game.position) / self.game.heading))
        turn = ["right arrow"] if error > 4 else ["left arrow"] if error < -4 else []
        self.frame(*turn, *["up arrow"] * (abs(error) < 40))

    def save(self, name):
        self.frame()
        lines = ",\n".join(f"  {json.dumps(event)}" for event in self.events)
        (INPUTS / f"{name}.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8", newline="\n")
        print(f"{name}: {self.game.frame} frames, level {self.game['level']}, {self.game.screen}")


def middle(point):
    return complex(math.floor(point.real) + 0.5, math.floor(point.imag) + 0.5)


def cells(game, digits):
    rows = enumerate(game["mapRows"])
    return {complex(x + 0.5, y + 0.5) for y, row in rows for x, cell in enumerate(row) if cell in digits}


def spread(starts, floor, cost=lambda cell: 1):
    """The cost of the cheapest way from any of the starts to each cell."""
    costs, queue = {}, [(0, start.real, start.imag) for start in starts]
    while queue:
        spent, *place = heapq.heappop(queue)
        if (cell := complex(*place)) not in costs:
            costs[cell] = spent
            for near in floor & {cell + 1, cell - 1, cell + 1j, cell - 1j}:
                heapq.heappush(queue, (spent + cost(near), near.real, near.imag))
    return costs


def next_cell(game, goals, enemies, fear):
    floor = cells(game, "02") | goals
    danger = spread(map(middle, enemies), floor)
    costs = spread(goals, floor, lambda cell: 1 + fear / (1 + danger.get(cell, math.inf)) ** 3)
    here = middle(game.position)
    return (
        here if here in goals else min((here + way for way in (1, -1, 1j, -1j) if here + way in costs), key=costs.get)
    )


def places(game, name, x, y, keep):
    return {complex(each[x], each[y]) for each in game.clones(name) if keep(each)}


def horror(game, to_win):
    stalker = places(game, "Stalker", "walkerX", "walkerY", lambda each: each["awake"])
    key = places(game, "Player", "keyX", "keyY", lambda each: not each["hasKey"])
    return next_cell(
        game, key or (cells(game, "3") if to_win else set(map(middle, stalker)) or {2.5 + 5.5j}), stalker, 200 * to_win
    )


def maze(game, to_win):
    guards = places(game, "Guard", "walkerX", "walkerY", lambda each: each["state"] != "template")
    gems = places(game, "Thing", "thingX", "thingY", lambda each: each["kind"] == "gem")
    return next_cell(game, (gems or cells(game, "8")) if to_win else set(map(middle, guards)), guards, 30 * to_win)


def record(plan, outcome):
    recorder = Recorder(plan.__name__)
    game = recorder.game
    while game.frame < 10 or (game["mode"] != "over" and game.frame < PATIENCE):
        if game["mode"] == "playing":
            recorder.head_for(plan(game, outcome == "win"))
        else:
            recorder.frame(*["space"] * (game.frame == 10))
    recorder.save(f"{plan.__name__}-{outcome}")


if __name__ == "__main__":
    for plan in (horror, maze):
        record(plan, "loss")
        record(plan, "win")
