"""Rays, points and impulses, against the geometry of single shapes and the change of momentum."""

import copy

import numpy as np
import pytest

from physlib import geometry, rigid
from tests.rigid.scenes import G, about, at, ball, box, go, in_2d_and_3d, world_with_floor


def scattered(size, random):
    world = rigid.World(at(size))
    for number in range(60):
        shapes = ball(size, 0.4), box(size, 1, 0.3), geometry.Capsule(at(size), at(size, 1), 0.2)
        turn = random.normal(size=3 if size == 3 else None)
        world.add(shapes[number % 3], random.uniform(-4, 4, size), turn, static=number % 2 == 0)
    return world


@in_2d_and_3d
def test_a_ray_meets_the_nearest_body_and_a_point_finds_all_that_hold_it(size):
    random = np.random.default_rng(size)
    world = scattered(size, random)
    hits = 0
    for number in range(30):
        if number % 10 == 9:
            world.step()
            world.bodies[0].position = random.uniform(-1, 1, size)
        origin, direction = random.uniform(-5, 5, size), random.normal(size=size)
        each = [(geometry.ray_cast(b.placed, origin, direction), b) for b in world.bodies]
        each = [(hit, body) for hit, body in each if hit]
        assert world.bodies_at(origin) == [body for hit, body in each if hit.distance == 0]
        hit = world.ray_cast(origin, direction)
        assert (hit is None) == (not each)
        if hit and hit.distance > 0:
            nearest, body = min(each, key=lambda pair: pair[0].distance)
            assert hit.body is body and hit.distance == pytest.approx(nearest.distance, abs=1e-6)
            assert hit.normal == pytest.approx(nearest.normal, abs=1e-3)
            assert world.ray_cast(origin, direction, 0.99 * hit.distance) is None
            hits += 1
    assert hits > 3


@in_2d_and_3d
def test_a_ray_finds_a_terrain_at_its_seams_too_and_can_pass_through_a_body(size):
    x = np.linspace(-4, 4, 9)
    grid = np.meshgrid(x, x)
    points = np.column_stack([x, abs(x) / 2]) if size == 2 else np.dstack([*grid, abs(grid[0]) / 2])
    world = rigid.World(at(size, up=-G))
    ground = world.add(geometry.Terrain(points))
    for along in -3, -0.25, 0, 1, 2.6:
        hit = world.ray_cast(at(size, along, 9), at(size, up=-2))
        assert hit.body is ground and hit.distance == pytest.approx(9 - abs(along) / 2)
        assert world.bodies_at(hit.point - at(size, up=3)) == [ground]
        assert world.bodies_at(hit.point + at(size, up=0.01)) == []
    player = world.add(ball(size, 0.5), at(size, 2, 3))
    assert world.ray_cast(player.center, at(size, up=-1)).distance == 0
    assert world.ray_cast(player.center, at(size, up=-1), ignore=player).distance == pytest.approx(
        2
    )
    with pytest.raises(ValueError, match="length of direction"):
        world.ray_cast(at(size), at(size))


@in_2d_and_3d
def test_asking_changes_nothing(size):
    world = scattered(size, np.random.default_rng(0))
    twin = copy.deepcopy(world)
    for _ in range(20):
        world.ray_cast(at(size), at(size, 1))
        world.bodies_at(at(size))
        world.step()
        twin.step()
    assert np.array_equal(world.poses, twin.poses)


@in_2d_and_3d
@pytest.mark.parametrize("e", [0, 0.5])
@pytest.mark.parametrize("speed", [0, 7, 300])
def test_the_impulses_add_up_to_the_change_of_momentum(size, e, speed):
    world, _ = world_with_floor(size)
    body = world.add(
        box(size), at(size, up=1.53), velocity=at(size, up=-speed), mass=3, restitution=e
    )
    impulse = force = 0
    for _ in range(90):
        world.step()
        impulse += sum(touch.impulse for touch in world.contacts)
        force += sum(touch.forces.sum() for touch in world.contacts)
    assert impulse == pytest.approx(3 * (body.velocity[-1] + speed + G * 1.5), rel=1e-4)
    assert force / 60 == pytest.approx(impulse)


def test_rolling_friction_stops_a_spin_on_the_spot_and_holds_a_ball_on_a_gentle_slope():
    world, _ = world_with_floor(3)
    top = world.add(ball(3, 0.1), at(3, up=0.1), spin=(0, 0, 30), rolling_friction=0.05)
    go(world, 1)
    assert top.spin[2] == pytest.approx(30 - 3.5 * 0.05 * G / 0.1, rel=0.005)
    world.gravity = (0.06 * G, 0, -G)  # rolling starts at 1.4 times the coefficient
    go(world, 3)
    assert top.asleep and abs(top.position[0]) < 1e-3
    world.gravity = (0.1 * G, 0, -G)
    go(world, 1)
    assert top.velocity[0] == pytest.approx(G * (0.1 / 1.4 - 0.05), rel=0.02)
    assert top.spin == pytest.approx(about(3, -top.velocity[0] / 0.1), abs=1e-3)


@in_2d_and_3d
def test_a_changed_switch_wakes_the_world(size):
    world, _ = world_with_floor(size)
    world.gravity = at(size, 3, -G)
    block = world.add(box(size), at(size, up=0.5))
    go(world, 2)
    assert block.asleep
    world.friction = False
    go(world, 2)
    assert block.position[0] == pytest.approx(6, rel=0.005)


@in_2d_and_3d
def test_a_world_forgets_the_shapes_and_parts_of_bodies_that_have_gone(size):
    world, _ = world_with_floor(size)
    resting = world.add(box(size), at(size, -5, 0.5))
    for number in range(1200):
        world.add(ball(size, 0.2 + number * 1e-5), at(size, number % 7, 0.3))
        world.step()
        if number > 4:
            world.remove(world.bodies[2])
    assert len(world.tables.shapes) < 300 and world.bodies_at(at(size, -5, 0.5)) == [resting]
    assert resting.position == pytest.approx(at(size, -5, 0.5), abs=0.001)


@in_2d_and_3d
def test_a_tray_carries_more_balls_than_there_are_colours(size):
    world, _ = world_with_floor(size)
    tray = world.add(box(size, 60, 1, 2), at(size, up=0.5), mass=10)
    for number in range(100):
        world.add(ball(size, 0.25), at(size, 0.55 * (number - 49.5), 1.25))
    go(world, 2)
    assert world.contacts[0].b is tray
    impulses = []
    world.run(2, each_step=lambda _: impulses.append(world.contacts[0].impulse))
    assert sum(impulses) / 2 == pytest.approx(110 * G, rel=0.002)
