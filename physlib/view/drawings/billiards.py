"""A billiard table from above, and balls that show their spin and their state."""

from typing import Any, NamedTuple

import numpy as np

from physlib.billiards import GameRun, Shot, Table
from physlib.billiards.orientation import painted_spots
from physlib.vectors import Vec2, direction, length, perpendicular
from physlib.view.marks import thinned
from physlib.view.panel import Panel
from physlib.view.scene import Limits, Scene

CUSHION, RAIL = 0.045, 0.115  # m, to the outer edges of the rubber and the wood
STATE_LOOKS = {"sliding": ("orange", "dotted"), "rolling": ("sky", "solid")}


def cloth(scene: Scene, x: Limits = None, y: Limits = None, *, title: str = "") -> Panel:
    """Bare cloth: a close-up, or a table with no end."""
    panel = scene.stage(x, y, title=title)
    panel.background, panel.grid = "cloth", False
    return panel


def furnish(panel: Panel, table: Table, swap: bool = False) -> None:
    """Rails, cushions, diamonds and pockets. ``swap`` lays the table's length along x."""

    def placed(points: Any) -> np.ndarray:
        return np.flip(points, axis=-1) if swap else np.array(points)

    across, up = table.width, table.length
    for margin, fill in (RAIL, "wood"), (CUSHION, "cushion"):
        low, right, top = -margin, across + margin, up + margin
        frame = [(low, low), (right, low), (right, top), (low, top)]
        panel.polygon(placed(frame), color=None, fill=fill)
    panel.polygon(placed(table.outline), color=None, fill="cloth")
    panel.discs(placed(diamonds(table)), radius=0.007, color="white")
    for center, radius in holes(table):
        panel.discs(placed(center), radius=radius, color="black")


def diamonds(table: Table) -> list[tuple[float, float]]:
    """The marks on the rails, by which players aim (m)."""
    across, up = table.width, table.length
    middle, eighths = (CUSHION + RAIL) / 2, [n for n in range(1, 8) if n != 4 or not table.drops]
    sides = [(x, up * n / 8) for n in eighths for x in (-middle, across + middle)]
    return sides + [(across * n / 4, y) for n in (1, 2, 3) for y in (-middle, up + middle)]


def holes(table: Table) -> list[tuple[Vec2, float]]:
    """The centre and radius of each pocket, as it is drawn (m)."""
    found = []
    for edge in table.drops:
        start, end = table.outline[edge], table.outline[edge + 1]
        radius = 0.48 * length(end - start)
        center = (start + end) / 2 - perpendicular(direction(end - start)) * (0.55 * radius)
        found.append((center, radius))
    return found


def table(scene: Scene, size: tuple[float, float] = (2.84, 1.42), *, title: str = "") -> Panel:
    """A table as scenery for runs on endless cloth. It runs from (0, 0) to ``size`` (m)."""
    across, up = size
    panel = cloth(scene, (-RAIL, across + RAIL), (-RAIL, up + RAIL), title=title)
    furnish(panel, Table.pool(up, across), swap=True)
    panel.walls = size
    return panel


def path_by_state(
    panel: Panel, position: np.ndarray, time: np.ndarray, states: np.ndarray, **look: Any
) -> None:
    """A ball's path, in one colour where it slides and another where it rolls."""
    for state, (shade, style) in STATE_LOOKS.items():
        during = states == state
        if during.any():
            during[1:] |= during[:-1].copy()  # on to the next state's first frame
            part = np.where(during[:, None], position, np.nan)
            panel.path(part, time, color=shade, style=style, label=state, **look)


class Track(NamedTuple):
    """One ball's frames, whether it was stepped or solved exactly."""

    time: np.ndarray
    position: np.ndarray
    velocity: np.ndarray
    spin: np.ndarray
    state: np.ndarray

    def part(self, frames: Any) -> "Track":
        return Track(*(column[frames] for column in self))


def track(run: Shot | GameRun) -> Track:
    """Frames to draw: a game ball's own steps, or a shot at 120 Hz and at each event."""
    if isinstance(run, GameRun):
        steps = Track(run.time, run.position, run.velocity, run.spin, run.state)
        return steps.part(thinned(len(run.time)))
    even = np.linspace(0, run.duration, min(3000, round(run.duration * 120) + 2))
    time = np.union1d(even, [event.time for event in run.events])
    ball = run.at(time)
    return Track(time, ball.position[:, 0], ball.velocity[:, 0], ball.spin[:, 0], ball.state[:, 0])


def _up_to_the_cushion(panel: Panel, frames: Track, radius: float) -> Track:
    """These runs are on endless cloth. Drawn on a table, they are cut off where it ends."""
    if panel.walls is None:
        return frames
    inside = (frames.position >= radius) & (frames.position <= np.subtract(panel.walls, radius))
    outside = np.flatnonzero(~inside.all(axis=1))
    if outside.size == 0:
        return frames
    frames = frames.part(slice(max(outside[0], 1)))
    label = "drawn only up to the cushion"
    panel.discs(frames.position[-1], radius=1.8 * radius, color="purple", label=label)
    return frames


def draw(
    panel: Panel,
    run: Shot | GameRun,
    *,
    color: str = "white",
    label: str = "",
    shift: Any = (0, 0),
    pointer: float = 0.0,
    outline_only: bool = False,
) -> None:
    """A ball with spots that show its spin, and its path coloured by state.

    ``shift`` (m) moves it all over. ``pointer`` (m) adds an arrow of that length along the
    velocity. ``outline_only`` leaves the path in view under the ball, for a close-up.
    """
    frames, radius = track(run), run.physics.radius
    frames = _up_to_the_cushion(panel, frames._replace(position=frames.position + shift), radius)
    time, position = frames.time, frames.position
    path_by_state(panel, position, time, frames.state)
    if pointer:
        panel.arrow(position, pointer * _last_direction(frames.velocity), time, color=color)
    if outline_only:
        panel.discs(position, time, radius=radius, color=color, outline=color, opacity=0.12)
        return
    panel.discs(position, time, radius=radius, color=color, outline="black", label=label)
    marks = position[:, None] + 0.8 * radius * painted_spots(time, frames.spin)
    panel.discs(marks, time, radius=0.2 * radius, color="black")


def _last_direction(velocity: np.ndarray) -> np.ndarray:
    """The direction of motion at each frame. A ball at rest keeps the one it had."""
    speed = np.hypot(*velocity.T)
    latest = np.maximum.accumulate(np.where(speed > 0, np.arange(len(speed)), 0))
    return velocity[latest] / np.where(speed[latest] > 0, speed[latest], 1)[:, None]


def scene_of(run: Shot | GameRun) -> Scene:
    """The ball on endless cloth, over its speed and slip."""
    scene = Scene("A billiard ball seen from above, with its speed and slip against time.")
    draw(cloth(scene), run)
    time = run.time if isinstance(run, GameRun) else track(run).time
    balls = run if isinstance(run, GameRun) else run.at(time)
    plot = scene.plot("speed (m/s)")
    plot.curve(time, balls.speed.ravel(), label="speed of the centre")
    plot.curve(time, np.linalg.norm(balls.slip, axis=-1).ravel(), label="slip")
    scene.readout("state", balls.state.ravel(), time)
    scene.report(run, "The ball")
    return scene
