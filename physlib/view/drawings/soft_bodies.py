"""Ropes, cloth, jelly and elastic solids, on a stage (2D) or in a space (3D)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from physlib import checks, geometry, particles
from physlib.soft import NetworkRecording, SolidRecording, meshes, principal, von_mises
from physlib.soft.coupling.recording import WorldRecording
from physlib.view import scales, surfaces
from physlib.view.drawings import bodies
from physlib.view.drawings.particles import colliders as draw_colliders
from physlib.view.drawings.particles import limits_round, panel_for
from physlib.view.mesh import DARKER
from physlib.view.panel import Panel
from physlib.view.scene import Scene
from physlib.view.style import HEAT, SQUEEZE_AND_PULL

SoftRun = NetworkRecording | SolidRecording

SOFT_COLORS = "#e8664a", "#4cc38a", "#b08ae0"  # beside rigid bodies, and unlike any of theirs
STRESSES = {"von Mises": von_mises, "principal": principal, "along x": lambda s: s[..., 0, 0]}


def colliders(panel: Panel, things: Any) -> None:
    """As for particles, but in 3D a shape is solid, so that it hides what is behind it."""
    for thing in things:
        if panel.dimensions == 3 and isinstance(thing, particles.Sphere):
            vertices, rows = surfaces.surface_of(geometry.Sphere(thing.radius), 20)
            panel.mesh(thing.center + vertices, rows[:, :3], colors=bodies.FIXED)
        elif panel.dimensions == 3 and isinstance(thing, particles.Obstacle):
            bodies.shape(panel, thing.placed, bodies.FIXED)
        else:
            draw_colliders(panel, [thing])


def _pins(panel: Panel, run: NetworkRecording) -> None:
    size = 4 if run.pinned.sum() < 8 else 2
    panel.discs(run.position[:, run.pinned], run.time, size=size, color="ink")


def springs(panel: Panel, run: NetworkRecording, color: str = "blue", **look: Any) -> None:
    """Every spring as a line, until it tears. ``look`` goes to ``polyline``."""
    whole = np.isfinite(run.stretch)[..., None, None]
    ends = np.where(whole, run.position[:, run.springs], np.nan)
    panel.polyline(ends, run.time, color=color, **look)


def network(
    panel: Panel,
    run: NetworkRecording,
    color: str = "#4fa3d9",
    *,
    strain: float | None = None,
    lines: bool = False,
    label: str = "",
) -> None:
    """Its surface, or its springs if it has none. ``lines`` outlines the triangles.

    With ``strain``, colour shows each triangle's most stretched side, from 0 up to that.
    """
    if not len(run.triangles):
        springs(panel, run, color, width=3, label=label)
        return _pins(panel, run)
    tints, colors = np.zeros(len(run.triangles), int), [color]
    if strain is not None:
        shade = scales.shades(
            panel, 100 * run.triangle_strain, (0, 100 * strain), HEAT, "strain", "%"
        )
        tints, colors = np.nan_to_num(shade * (scales.STEPS - 1)).astype(int), scales.blended(HEAT)
    if np.isfinite(run.triangle_torn_at).any():
        tints = np.where(run.time[:, None] < run.triangle_torn_at, tints, -1)
    flags = 7 * lines + DARKER * _chequered(run) * (strain is None and not lines)
    panel.mesh(
        run.position, run.triangles, run.time, colors=colors, tints=tints, flags=flags, label=label
    )
    return _pins(panel, run)


def _chequered(run: NetworkRecording) -> np.ndarray:
    """A pattern of squares, two cells wide, which shows how the surface bends and stretches."""
    corners = run.position[0, run.triangles]
    cell = np.ptp(corners, axis=1).max(axis=0) + 1e-9
    squares = (corners.mean(axis=1) - corners.min(axis=(0, 1))) / (2 * cell)
    return (squares * (1 - 1e-6)).astype(int).sum(axis=1) % 2


def solid(
    panel: Panel,
    run: SolidRecording,
    most: float | None = None,
    *,
    stress: str = "von Mises",
    color: str | None = None,
    lines: bool = True,
    magnify: float = 1.0,
    label: str = "",
) -> None:
    """Its elements, coloured by ``stress`` up to ``most`` (Pa), unless it is given one ``color``.

    ``stress`` is "von Mises", "principal" or "along x". ``magnify`` exaggerates the motion.
    For a picture of a solid as it stands, pass ``solid.run(0)``.
    """
    flat = run.position.shape[-1] == 2
    triangles, owners = (
        (run.elements, slice(None)) if flat else meshes.boundary(run.rest, run.elements)
    )
    tints, colors = 0, [color or ""]
    if color is None:
        values = STRESSES[checks.one_of("stress", stress, STRESSES)](run.stress[:, owners])
        most = scales.round_top(values) if most is None else most
        signed = stress == "along x"
        stops, name = SQUEEZE_AND_PULL if signed else HEAT, f"stress ({stress})"
        shade = scales.shades(panel, values, (-most * signed, most), stops, name, "Pa")
        tints, colors = np.round(shade * (scales.STEPS - 1)).astype(int), scales.blended(stops)
    position = run.rest + magnify * (run.position - run.rest)
    panel.mesh(
        position, triangles, run.time, colors=colors, tints=tints, flags=7 * lines, label=label
    )
    panel.discs(position[:, run.pinned], run.time, size=2, color="ink")


def draw(panel: Panel, run: SoftRun | WorldRecording) -> None:
    """A soft body with its colliders or, if it has a world, all that is in that world."""
    whole = _world_of(run)
    if whole:
        bodies.draw(panel, whole)
    for number, each in enumerate(whole.soft if whole else [run]):
        colliders(panel, each.colliders)
        if isinstance(each, SolidRecording):
            solid(panel, each, lines=len(each.elements) < 1500)
        elif whole:
            network(panel, each, SOFT_COLORS[number % len(SOFT_COLORS)])
        else:
            network(panel, each)


def _world_of(run: SoftRun | WorldRecording) -> WorldRecording | None:
    return run if isinstance(run, WorldRecording) else run.bodies


def limits_of(run: SoftRun | WorldRecording) -> np.ndarray:
    """A box round the whole run, with any floor at its foot in 3D."""
    whole = _world_of(run)
    runs: list[Any] = whole.soft if whole else [run]
    size = run.position.shape[-1]
    points = np.concatenate([each.position.reshape(-1, size) for each in runs])
    if whole:
        points = np.concatenate([points, *_corners_round_moving_bodies(whole)])
    low, high = np.nanmin(points.T.copy(), axis=1), np.nanmax(points.T.copy(), axis=1)
    limits = limits_round(low, high, least=0.3)
    if size == 2:
        return limits
    for thing in (thing for each in runs for thing in each.colliders):
        if isinstance(thing, particles.Floor) and thing.height < limits[2, 1]:
            limits[2, 0] = thing.height
    if whole:
        limits[2, 0] = _floor_of(whole, limits)
    return limits


def _corners_round_moving_bodies(run: WorldRecording) -> Iterator[np.ndarray]:
    for n, body in enumerate(run.bodies):
        if body.kind != "static":
            points = run.matrices[:, n] @ body.shape.vertices.T + run.position[:, n, :, None]
            yield points.min(axis=-1) - body.shape.radius
            yield points.max(axis=-1) + body.shape.radius


def _floor_of(run: WorldRecording, limits: np.ndarray) -> float:
    """The top of a static body that is wider than the picture and near its foot, if any is."""
    foot, top = limits[2]
    for n, body in enumerate(run.bodies):
        points = body.shape.vertices @ run.matrices[0, n].T + run.position[0, n]
        is_wide = (np.ptp(points[:, :2], axis=0) > np.ptp(limits[:2], axis=1)).all()
        if body.kind == "static" and is_wide and abs(points[:, 2].max() - foot) < (top - foot) / 2:
            return float(points[:, 2].max())
    return float(foot)


def scene_of(
    run: SoftRun | WorldRecording,
    limits: Any = None,
    description: str = "A soft body.",
    **more: Any,
) -> Scene:
    """A run on one panel, with its colliders and its world. ``more`` goes to the ``Scene``."""
    scene = Scene(description, **more)
    draw(panel_for(scene, limits_of(run) if limits is None else limits), run)
    scene.report(run)
    return scene
