"""What the board draws, in tenths of a millimetre, and its picture for a saved notebook."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from physlib.billiards import Shot
from physlib.billiards.orientation import painted_spots
from physlib.billiards.rules import Game, NineBall, Stroke
from physlib.view.axis import Axis
from physlib.view.drawings import billiards, tables
from physlib.view.scene import Scene
from physlib.view.style import color

PER_METRE = 10_000
CUE_LENGTH = 1.45  # m


def _units(metres: Any) -> Any:
    return np.rint(PER_METRE * np.asarray(metres, dtype=float)).astype(int).tolist()


def table(game: Game) -> dict[str, Any]:
    """The table, and the size of its balls."""
    table = game.table
    return {
        "perMetre": PER_METRE,
        "size": _units((table.width, table.length)),
        "radius": PER_METRE * game.physics.radius,
        "cushion": _units(billiards.CUSHION),
        "rail": _units(billiards.RAIL),
        "cueLength": _units(CUE_LENGTH),
        "outline": _units(table.outline),
        "diamonds": _units(billiards.diamonds(table)),
        "holes": [_units((*center, radius)) for center, radius in billiards.holes(table)],
        "colors": {name: color(name) for name in ("cloth", "cushion", "wood")},
    }


def balls(game: Game) -> list[dict[str, Any]]:
    """Each ball where it stands, with the cue ball first."""
    numbered = isinstance(game, NineBall)
    return [
        {
            "at": [PER_METRE * part for part in ball.position],
            "color": tables.color_of(number, numbered),
            "number": number * numbered,
        }
        for ball, number in zip(game.balls, game.numbers, strict=True)
    ]


def _first_hit(shot: Shot) -> tuple[float, int | None]:
    """When the cue ball first meets another, and which. Or the shot's end, and None."""
    ball = int(shot.outcome.first_hit[0])
    if ball < 0:
        return shot.duration, None
    return next(event.time for event in shot.events if event.balls == (0, ball)), ball


def _legs(shot: Shot) -> dict[str, np.ndarray]:
    """The cue ball's path to its first hit and after it, and the path of the ball that it hits."""
    time, (hit, ball) = tables.times_of(shot, rate=30), _first_hit(shot)
    before, after = shot.at([*time[time < hit], hit]), shot.at([hit, *time[time > hit]])
    legs = {"approach": before.position[:, 0]}
    if ball:
        legs |= {"after": after.position[:, 0], "struck": after.position[:, ball]}
    return legs


def paths(shot: Shot) -> dict[str, Any]:
    """What a stroke will do. The paths of all the balls would only be a tangle."""
    legs = {name: _units(points) for name, points in _legs(shot).items()}
    return legs | {"ball": _first_hit(shot)[1]}


def _moving_time(shot: Shot) -> float:
    """Until the last ball stops travelling. Nobody wants to wait for one that spins on the spot."""
    times = np.array([0.0, *(event.time for event in shot.events)])
    travelling = np.flatnonzero(shot.at(times).speed.any(axis=1))
    return float(times[min(travelling.max(initial=0) + 1, len(times) - 1)])


def clip(shot: Shot) -> dict[str, Any]:
    """A whole shot, frame by frame, with the time (s) at which each ball drops."""
    time = tables.times_of(shot)
    time = time[time <= _moving_time(shot)]
    frames = shot.at(time)
    return {
        "time": time.round(5).tolist(),
        "tracks": _units(frames.position.swapaxes(0, 1)),
        "spots": painted_spots(time, frames.spin[:, 0]).round(2).tolist(),
        "drops": {str(e.balls[0]): e.time for e in shot.events if e.kind == "pocket"},
    }


@dataclass(frozen=True)
class _HiddenAxis(Axis):
    def ticks(self, most: int) -> list[tuple[float, str]]:
        return []


def still(game: Game, stroke: Stroke) -> Scene:
    """The table with the cue and the predicted paths, for where no browser draws it."""
    scene = Scene("The table, with the path that this stroke would take.")
    panel = tables.stage(scene, game.table)
    panel.x, panel.y = (_HiddenAxis("", axis.limits) for axis in (panel.x, panel.y))
    game = game.placed(stroke.place)
    if game.winner is None:
        looks = {"approach": ("white", "solid"), "after": ("white", "dashed")}
        for name, points in _legs(game.shoot(stroke)).items():
            shade, style = looks.get(name, ("orange", "solid"))
            panel.path(points, color=shade, style=style, width=1.8)
        backwards = -np.array([np.cos(stroke.direction), np.sin(stroke.direction)])
        tip = np.array(game.balls[0].position) + 2 * game.physics.radius * backwards
        panel.line(tip, tip + CUE_LENGTH * backwards, color="#e3c08a", width=5)
    tables.game(panel, game)
    return scene
