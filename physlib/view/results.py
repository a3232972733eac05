"""A ready-made scene for any result."""

from functools import singledispatch
from typing import Any

import numpy as np
from IPython.display import display

from physlib import checks, fluid, rigid, soft
from physlib.billiards import GameRun, Shot
from physlib.motion import Motion
from physlib.particles import Layers, Recording
from physlib.pendulum import RecipeSwing, RopeSwing, Swing
from physlib.soft.coupling.recording import WorldRecording
from physlib.view.drawings import (
    billiards,
    bodies,
    fluids,
    particles,
    pendulum,
    soft_bodies,
    tables,
)
from physlib.view.scene import Scene


@singledispatch
def scene_of(result: Any) -> Scene:
    """The scene that ``show`` plays, to add to or to save."""
    raise checks.refuse(
        "result", type(result).__name__, "", "a scene, or what a physlib run returns"
    )


def show(result: Any) -> None:
    """Play a result, or a scene, in the notebook."""
    display(scene_of(result))


scene_of.register(Scene, lambda scene: scene)
scene_of.register(Swing | RecipeSwing | RopeSwing, pendulum.scene_of)
scene_of.register(GameRun, billiards.scene_of)
scene_of.register(Recording | Layers, particles.scene_of)
scene_of.register(rigid.Recording, bodies.scene_of)
scene_of.register(soft.NetworkRecording | soft.SolidRecording, soft_bodies.scene_of)
scene_of.register(WorldRecording, soft_bodies.scene_of)
scene_of.register(fluid.Recording, fluids.scene_of)


@scene_of.register
def _shot_scene(shot: Shot) -> Scene:
    alone = len(shot.at(0).position) == 1 and not shot.table.outline
    return billiards.scene_of(shot) if alone else tables.scene_of(shot)


@scene_of.register
def _motion_scene(run: Motion) -> Scene:
    """Each coordinate against time and, if they are a plane's x and y, the path as well."""
    scene = Scene("The coordinates of a motion against time.")
    columns = run.position.reshape(len(run.time), -1).T
    coordinates = run.system.coordinates if hasattr(run, "system") else None
    if coordinates:
        names = [coordinate.name for coordinate in coordinates]
    else:
        names = list("xyz"[: len(columns)]) if len(columns) <= 3 else [""] * len(columns)
    if names == ["x", "y"]:
        stage = scene.stage()
        stage.path(np.transpose(columns), run.time, color="grey")
        stage.discs(np.transpose(columns), run.time, color="ink", size=8)
    plot = scene.plot("coordinate (SI units)" if coordinates else "position (m)")
    for name, column in zip(names, columns, strict=True):
        plot.curve(run.time, column, label=name)
    scene.report(run)
    return scene
