"""Pictures of compounds, terrain and joints, and the default view of a world."""

import numpy as np
import pytest

from physlib import geometry, particles, rigid, view
from physlib.view import layout, poster
from physlib.view.drawings.ground import GROUND
from physlib.view.style import as_rgb
from tests.rigid.scenes import G, at, ball, box, in_2d_and_3d
from tests.rigid.test_compounds import cup
from tests.rigid.test_terrain import ground


def pixels(scene):
    return np.asarray(poster.picture(scene, scene.poster_time, layout.lay_out(scene)))[..., :3]


def share_of_ground(scene):
    hues = pixels(scene) / np.linalg.norm(pixels(scene) + 1e-9, axis=-1, keepdims=True)
    green = np.array(as_rgb(GROUND, False))
    return (hues @ green > 0.9999 * np.linalg.norm(green)).mean()


@in_2d_and_3d
def test_terrain_is_in_the_default_picture_of_bodies_and_of_particles(size):
    scenery = [ground(size, np.sin), cup(size).at(at(size, 2, 1))]
    world = rigid.World(at(size, up=-G), colliders=scenery)
    world.add(cup(size), at(size, -2, 3))
    start = np.random.default_rng(0).uniform(-3, 3, (30, size))
    system = particles.System(start, gravity=at(size, up=-G), colliders=scenery)
    for simulation in world, system:
        assert share_of_ground(view.scene_of(simulation.run(0.5))) > 0.02


@pytest.mark.parametrize("kind", ["static", "driven"])
def test_the_default_view_frames_what_moves_and_not_the_floor(kind):
    world = rigid.World((0, 0, -G))
    world.add(geometry.Box(20, 20, 1), (0, 0, -0.5), **{kind: True})
    world.add(geometry.Box(0.3, 0.3, 0.3), (0, 0, 1))
    limits = view.bodies.limits_of(world.run(1))
    assert np.ptp(limits, axis=1).max() < 2
    assert limits[2, 0] == 0


@in_2d_and_3d
def test_a_coil_joins_its_anchors_and_a_rail_spans_the_travel(size):
    world = rigid.World(at(size, up=-G))
    hook = world.add(box(size, 0.1, 0.1), static=True)
    bob = world.add(ball(size, 0.1), at(size, up=-1))
    world.spring(hook, bob, at(size), bob.position, stiffness=20)
    world.slider(hook, bob, bob.position, axis=at(size, up=1))
    world.weld(bob, world.add(ball(size, 0.1), at(size, 0.2, -1)))
    run = world.run(1.5)
    marks = view.scene_of(run).panels[0].marks
    rail, coil, _ = (
        mark.points for mark in marks if mark.kind == "lines" and mark.time is not None
    )
    assert coil[:, 0, 0] == pytest.approx(0)
    assert coil[:, 0, -1] == pytest.approx(run.position[:, 1])
    assert rail[0, 0, :, -1] == pytest.approx([-1 - 4 * G / 20, -1], abs=0.15)


def test_solids_take_plain_angles():
    shapes, time = [geometry.Box(1, 0.2), cup(2)], [0, 1, 2]
    angles = np.arange(6.0).reshape(3, 2)
    pictures = []
    for rotation in angles, np.dstack([np.cos(angles), np.sin(angles)]):
        scene = view.Scene("")
        view.bodies.solids(
            scene.stage((-2, 2), (-2, 2)), shapes, np.zeros((3, 2, 2)), rotation, time
        )
        pictures.append(pixels(scene))
    assert (pictures[0] == pictures[1]).all()


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"shapes": [geometry.Sphere(1)] * 2}, r"shapes\[0\] is in 3D"),
        ({"shapes": [geometry.Box(1, 1), (1, 1)]}, r"shapes\[1\] is \(1, 1\)"),
        ({"position": np.zeros((3, 2))}, r"position has shape \(3, 2\).*\(3, 2, 2\)"),
        ({"rotation": np.zeros(3)}, r"rotation has shape \(3,\).*\(3, 2\) for angles"),
        ({"time": None}, "when no time is given"),
    ],
)
def test_solids_name_an_argument_of_the_wrong_shape(wrong, words):
    right = {"shapes": [geometry.Box(1, 1)] * 2, "position": np.zeros((3, 2, 2))}
    right |= {"rotation": np.zeros((3, 2)), "time": [0, 1, 2]}
    with pytest.raises(ValueError, match=words):
        view.bodies.solids(view.Scene("").stage(), **right | wrong)
