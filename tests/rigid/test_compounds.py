"""Bodies of several convex parts, against closed forms and against their convex twins."""

import copy
import math

import numpy as np
import pytest

from physlib import geometry, rigid
from physlib.geometry import Compound
from tests.rigid.scenes import G, about, at, ball, box, go, hinge, in_2d_and_3d

at_any_scale = pytest.mark.parametrize("scale", [0.02, 1, 50])


def on_floor(size, scale=1.0, **surface):
    world = rigid.World(at(size, up=-G))
    world.add(
        box(size, 99 * scale, scale, 99 * scale), at(size, up=-scale / 2), static=True, **surface
    )
    return world


def dumbbell(size, scale=1.0):
    """Balls of radius 0.2 and 0.3, with their centres at 1 and 3 along x."""
    weights = (0.2, 1), (0.3, 3)
    return Compound([ball(size, r * scale).at(at(size, x * scale)) for r, x in weights])


def cup(size, scale=1.0):
    """It stands on its origin. Its hollow is 1.8 wide, and goes from 0.1 up to 1.1."""
    parts = [box(size, 2 * scale, 0.1 * scale, 2 * scale).at(at(size, 0, 0.05 * scale))]
    for axis in np.eye(size)[:-1]:
        wall = geometry.Box(*scale * (np.array([*[2.0] * (size - 1), 1]) - 1.9 * axis))
        parts += [wall.at(scale * (side * 0.95 * axis + at(size, 0, 0.6))) for side in (-1, 1)]
    return Compound(parts)


def totals(world):
    """Mass, momentum, angular momentum about the origin, and kinetic energy."""
    bodies = [body for body in world.bodies if body.kind == "dynamic"]
    turning = 0
    for body in bodies:
        orbital = np.cross(np.append(body.center, 0)[:3], np.append(body.velocity, 0)[:3])
        turning += body.angular_momentum + body.mass * orbital[2 if len(body.center) == 2 else ...]
    momentum = sum(body.mass * body.velocity for body in bodies)
    energy = sum(body.kinetic_energy for body in bodies)
    return np.hstack([sum(body.mass for body in bodies), momentum, turning, energy])


@in_2d_and_3d
@at_any_scale
def test_a_dumbbell_swings_with_the_period_of_its_inertia(size, scale):
    world = rigid.World(at(size, up=-G), sleeping=False)
    hook = world.add(ball(size, 0.01 * scale), static=True)
    body = world.add(dumbbell(size, scale), rotation=about(size, 0.05 - math.pi / 2))
    hinge(world, hook, body, at(size))
    radii, arms = np.array([0.2, 0.3]), np.array([1, 3])
    masses = radii**size
    inertia = masses @ (arms**2 + (0.5 if size == 2 else 0.4) * radii**2)
    period = 2 * math.pi * math.sqrt(scale * inertia / (G * masses @ arms))
    run = world.run(2 * period)
    x = run.center[:, 1, 0]
    before = np.flatnonzero((x[:-1] > 0) & (x[1:] <= 0))
    found = np.diff(before + x[before] / (x[before] - x[before + 1]))[0] / 60
    assert found == pytest.approx(period * (1 + 0.05**2 / 16), rel=0.002)


@in_2d_and_3d
@at_any_scale
def test_a_plank_cut_in_three_falls_as_the_whole_one_does(size, scale):
    third = box(size, scale, 0.4 * scale, scale)
    cut = Compound([third.at(at(size, n * scale)) for n in (-1, 0, 1)])
    paths = []
    for shape in cut, box(size, 3 * scale, 0.4 * scale, scale):
        world = on_floor(size, scale)
        world.add(shape, at(size, 0, 2 * scale), about(size, 0.5), velocity=at(size, scale**0.5))
        paths.append(world.run(2 * math.sqrt(scale)).position[:, 1] / scale)
    assert paths[0] == pytest.approx(paths[1], abs=0.02)


@in_2d_and_3d
@at_any_scale
def test_a_cup_catches_a_ball_and_the_floor_bears_both(size, scale):
    world = on_floor(size, scale)
    world.sleeping = False
    holder = world.add(cup(size, scale), mass=5)
    start, velocity = at(size, 0, 1.5 * scale), at(size, 1.5 * math.sqrt(scale))
    caught = world.add(ball(size, 0.3 * scale), start, velocity=velocity, mass=1)
    go(world, 4 * math.sqrt(scale))
    assert caught.position[-1] / scale == pytest.approx(0.4, abs=0.005)
    assert abs(caught.position[0] - holder.position[0]) / scale < 0.605
    floor = world.bodies[0]
    borne = sum(touch.forces.sum() for touch in world.contacts if floor in (touch.a, touch.b))
    assert borne == pytest.approx(6 * G, rel=0.01)


@in_2d_and_3d
@at_any_scale
@pytest.mark.parametrize(("overhang", "falls"), [(-0.03, False), (0.03, True)])
def test_it_tips_just_when_its_centroid_is_past_the_edge(size, scale, overhang, falls):
    world = rigid.World(at(size, up=-G))
    table = box(size, 9 * scale, scale, 9 * scale)
    world.add(table, at(size, -4.5, -0.5) * scale, static=True)
    foot = box(size, 3 * scale, scale, scale).at(at(size, 1.5, 0.5) * scale)
    head = box(size, scale, scale, scale).at(at(size, 0.5, 1.5) * scale)
    body = world.add(Compound([foot, head]), at(size, overhang - 1.25) * scale)
    go(world, 4 * math.sqrt(scale))
    assert (body.center[-1] < 0.5 * scale) == falls


@in_2d_and_3d
@at_any_scale
def test_an_elastic_hit_on_one_end_keeps_momentum_and_energy(size, scale):
    world = rigid.World(at(size))
    world.add(dumbbell(size, scale), mass=2, restitution=1, friction=0)
    velocity = at(size, 0, -4 * math.sqrt(scale))
    striker = world.add(ball(size, 0.2 * scale), at(size, 1.1, 2) * scale, velocity=velocity)
    before = totals(world)
    go(world, 0.6 * math.sqrt(scale))
    assert striker.velocity[-1] > 0.8 * velocity[-1]
    assert totals(world) == pytest.approx(before, rel=0.01, abs=1e-6 * scale)


@in_2d_and_3d
@at_any_scale
def test_no_bullet_leaves_a_cup_through_its_wall(size, scale):
    world = rigid.World(at(size))
    holder = world.add(cup(size, scale), mass=9)
    velocity = at(size, 500 * math.sqrt(scale))
    bullet = world.add(ball(size, 0.05 * scale), at(size, 0, holder.center[-1]), velocity=velocity)
    go(world, 3 / 60)
    assert bullet.velocity == pytest.approx(velocity / 10, abs=0.01 * velocity[0])


@in_2d_and_3d
def test_a_spinning_arm_strikes_what_is_in_its_way(size):
    world = rigid.World(at(size))
    arm = Compound([ball(size, 0.1).at(at(size, side)) for side in (-1, 1)])
    world.add(arm, spin=about(size, 100), mass=100)
    struck = world.add(ball(size, 0.05), at(size, 0, 1), mass=0.01)
    go(world, 2 / 60)
    assert np.linalg.norm(struck.velocity) == pytest.approx(100, rel=0.2)


@in_2d_and_3d
def test_cups_stack_on_terrain_and_a_copy_goes_on_alike(size):
    x = np.linspace(-5, 5, 15)
    points = np.c_[x, 0 * x] if size == 2 else np.dstack([*np.meshgrid(x, x), np.zeros((15, 15))])
    world = rigid.World(at(size, up=-G), colliders=[geometry.Terrain(points)])
    cups = [world.add(cup(size), at(size, 0.02 * n, 1.15 * n)) for n in range(3)]
    go(world, 0.1)
    twin = copy.deepcopy(world)
    for each in world, twin:
        go(each, 2)
    assert [each.position[-1] for each in cups] == pytest.approx([0, 1.1, 2.2], abs=0.005)
    assert (twin.poses == world.poses).all()


@in_2d_and_3d
def test_only_its_parts_hold_points_and_stop_rays(size):
    world = rigid.World(at(size))
    body = world.add(cup(size), at(size, 5))
    assert world.bodies_at(at(size, 5, 0.5)) == []
    assert world.bodies_at(at(size, 5.95, 0.5)) == [body]
    assert world.ray_cast(at(size, 5, 3), at(size, up=-1)).distance == pytest.approx(2.9)


@in_2d_and_3d
def test_it_floats_by_the_volume_of_its_parts(size):
    world = rigid.World(at(size, up=-G), forces=[rigid.Water(1000, slowing=5)])
    hulls = Compound([box(size, 1, 1).at(at(size, side)) for side in (-2, 2)])
    if size == 3:
        hulls = Compound([hulls.at((0, side, 0)) for side in (-2, 2)])
    catamaran = world.add(hulls, density=300)
    go(world, 6)
    assert catamaran.position[-1] == pytest.approx(0.2, abs=0.005)


@in_2d_and_3d
@pytest.mark.parametrize("pieces", [2, 12])
def test_shattering_keeps_mass_momentum_and_energy(size, pieces):
    world = rigid.World(at(size))
    handle = box(size, 2, 0.2, 0.2).at(at(size, 2), about(size, 0.1))  # it overlaps both weights
    shape = Compound([dumbbell(size), handle])
    spin = 2.0 if size == 2 else (1, 2, 3)
    body = world.add(shape, at(size, 1, 2), about(size, 1), velocity=at(size, 3, 1), spin=spin)
    before = totals(world)
    fragments = rigid.shatter(body, body.position, pieces)
    assert len(fragments) == max(pieces, 3)
    assert totals(world) == pytest.approx(before, rel=1e-9, abs=1e-9)
    go(world, 0.5)
    assert totals(world)[-1] <= 1.001 * before[-1]


@in_2d_and_3d
def test_a_brittle_cup_breaks_once_and_gains_no_energy(size):
    world = on_floor(size)
    holder = world.add(cup(size), at(size, 0, 2), about(size, math.pi - 0.01))
    world.on_contact(rigid.brittle([holder], speed=2, pieces=10))
    run = world.run(1)
    assert holder.removed and len(world.bodies) == 11
    assert totals(world)[0] == pytest.approx(1)
    assert run.energy.max() <= 1.001 * run.energy[0]


@in_2d_and_3d
def test_merging_a_wide_spinning_body_gains_no_energy(size):
    world = rigid.World(at(size))
    a = world.add(dumbbell(size), spin=about(size, 5))
    b = world.add(ball(size, 0.2), at(size, 3, 0.5), velocity=at(size, 0, -1))
    before = totals(world)
    rigid.merge(type("Touch", (), {"a": a, "b": b}))
    assert totals(world)[:-1] == pytest.approx(before[:-1])
    assert totals(world)[-1] <= before[-1] * (1 + 1e-12)


@in_2d_and_3d
def test_a_driven_hammer_breaks_a_thing_as_a_still_wall_does(size):
    velocities = []
    for drift in 0, -8:
        world = rigid.World(at(size))
        world.add(box(size, 1, 9, 9), at(size, 1.1), velocity=at(size, drift), driven=True)
        vase = world.add(box(size), velocity=at(size, 8 + drift))
        world.on_contact(rigid.brittle([vase], speed=2))
        world.step()
        velocities.append(totals(world)[1] - drift)
    assert velocities == pytest.approx([math.sqrt(8**2 - 2**2)] * 2, rel=0.02)
