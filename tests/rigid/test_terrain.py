"""Bodies on terrain, against closed forms, from a desk toy to a mountain."""

import math

import numpy as np
import pytest

from physlib import geometry, rigid
from tests.rigid.scenes import G, about, at, ball, box, go, in_2d_and_3d

at_any_scale = pytest.mark.parametrize("scale", [0.02, 1, 50])


def ground(size, height, scale=1.0, half=10.0, cells=80):
    """Its height depends on x alone. In 3D its grid is askew, so paths cross every kind of seam."""
    x = np.linspace(-half, half, cells + 1)
    if size == 2:
        return geometry.Terrain(scale * np.column_stack([x, height(x)]))
    x, y = np.meshgrid(x, np.linspace(-half, half, 32))
    return geometry.Terrain(scale * np.dstack([x, y + 0.13 * x, height(x)]))


def world_on(terrain, **surface):
    world = rigid.World(at(terrain.dimensions, up=-G))
    world.add(terrain, static=True, **surface)
    return world


def steps_for(scale):
    """A step that tells the same story at each scale, since times go as its square root."""
    return math.sqrt(scale) / 60


def lying(size, kind, scale):
    """A shape whose centre is half a unit above the ground that it lies on."""
    return {
        "ball": ball(size, 0.5 * scale),
        "box": box(size, 1.3 * scale, scale, scale),
        "capsule": geometry.Capsule(at(size, -scale), at(size, scale), 0.5 * scale),
    }[kind]


@in_2d_and_3d
@at_any_scale
def test_a_ball_rolls_down_terrain_as_down_a_plane(size, scale):
    angle = 0.3
    world = world_on(ground(size, lambda x: -math.tan(angle) * x, scale))
    down = at(size, math.cos(angle), -math.sin(angle))
    normal = at(size, math.sin(angle), math.cos(angle))
    body = world.add(ball(size, 0.5 * scale), scale * (0.5 * normal - 8 * down))
    time = 3 * math.sqrt(scale)
    run = world.run(time)  # at 60 Hz whatever the scale
    acceleration = G * math.sin(angle) / (1.5 if size == 2 else 1.4)
    speed = acceleration * run.time[-1]
    assert body.velocity == pytest.approx(speed * down, abs=0.003 * speed)
    assert np.abs(run.position[:, 1] @ normal / scale - 0.5).max() < 0.005


@in_2d_and_3d
@at_any_scale
@pytest.mark.parametrize("kind", ["ball", "box", "capsule"])
def test_nothing_feels_the_seams_of_flat_ground(size, scale, kind):
    world = world_on(ground(size, lambda x: 0 * x, scale), friction=0)
    speed = 6 * math.sqrt(scale)
    start = at(size, -8, 0.5) * scale
    world.add(lying(size, kind, scale), start, velocity=at(size, speed))
    run = world.run(2.5 * math.sqrt(scale))
    assert np.abs(run.velocity[5:, 1] - at(size, speed)).max() < 0.002 * speed
    assert np.abs(run.spin[5:, 1]).max() * scale < 0.002 * speed


@in_2d_and_3d
@at_any_scale
def test_a_box_skids_to_coulombs_distance(size, scale):
    world = world_on(ground(size, lambda x: 0 * x, scale), friction=0.3)
    speed = 6 * math.sqrt(scale)
    start = at(size, -5, 0.5) * scale
    body = world.add(lying(size, "box", scale), start, velocity=at(size, speed), friction=0.3)
    go(world, 3 * math.sqrt(scale))
    assert body.position[0] - start[0] == pytest.approx(speed**2 / (2 * 0.3 * G), rel=0.01)


@in_2d_and_3d
@at_any_scale
def test_a_ball_and_a_box_rest_in_a_valley_and_a_plank_on_a_ridge(size, scale):
    def at_rest(height, shape, start, rotation=None):
        world = world_on(ground(size, height, scale))
        body = world.add(shape, scale * start, rotation)
        go(world, 4 * math.sqrt(scale))
        assert np.abs(body.velocity).max() < 1e-3 * math.sqrt(scale)
        return body.position / scale

    wedged = at_rest(np.abs, ball(size, scale), at(size, 0.1, 2))
    assert wedged[[0, -1]] == pytest.approx([0, math.sqrt(2)], abs=0.005)
    bridging = at_rest(np.abs, box(size, 2 * scale, scale, scale), at(size, 0, 1.6))
    assert bridging[[0, -1]] == pytest.approx([0, 1.5], abs=0.005)
    plank = box(size, 4 * scale, 0.2 * scale, scale)
    on_two = at_rest(lambda x: -np.abs(np.abs(x) - 1), plank, at(size, 0.3, 0.2))
    assert on_two[[0, -1]] == pytest.approx([0.3, 0.1], abs=0.005)


@in_2d_and_3d
@at_any_scale
def test_a_ball_leaves_the_edge_of_a_cliff_in_free_flight(size, scale):
    world = world_on(ground(size, lambda x: np.minimum(0, -8 * x), scale), friction=0)
    speed = 4 * math.sqrt(scale)
    body = world.add(ball(size, 0.5 * scale), at(size, -2, 0.5) * scale, velocity=at(size, speed))
    go(world, 1.5 * math.sqrt(scale), steps_for(scale))
    assert body.position / scale == pytest.approx(at(size, 4, 0.5 - G / 2), abs=0.03)


@in_2d_and_3d
@at_any_scale
def test_a_frictionless_bowl_keeps_its_energy(size, scale):
    world = world_on(ground(size, lambda x: 0.1 * x**2, scale, half=6, cells=240), friction=0)
    body = world.add(ball(size, 0.3 * scale), at(size, -4, 1.6 + 0.3 * math.hypot(1, 0.8)) * scale)
    run = world.run(3 * math.sqrt(scale))
    assert run.position[:, run.column(body), 0].max() / scale == pytest.approx(4, rel=0.03)


@in_2d_and_3d
@at_any_scale
@pytest.mark.parametrize("kind", ["ball", "box", "capsule"])
def test_no_bullet_gets_through(size, scale, kind):
    random = np.random.default_rng(size)
    x = np.linspace(-10, 10, 81)
    heights = random.uniform(-0.3, 0.3, 81)
    world = world_on(ground(size, lambda along: np.interp(along, x, heights), scale))
    for along in [*random.uniform(-3, 3, 5), 0, 0.25]:
        velocity = math.sqrt(scale) * at(size, random.normal(0, 30) * (along % 0.25 > 0), -500)
        spin = about(size, random.normal(0, 20) / math.sqrt(scale))
        shape = lying(size, kind, 0.1 * scale)
        start = at(size, along, 4) * scale
        world.add(shape, start, velocity=velocity, spin=spin, ignores=["shot"], group="shot")
    position = world.run(0.5 * math.sqrt(scale)).position[:, 1:] / scale
    above = position[..., -1] - np.interp(position[..., 0], x, heights)
    assert above[np.abs(position[..., :-1]).max(axis=-1) < 8].min() > 0


@in_2d_and_3d
@at_any_scale
def test_a_heap_settles_in_a_hollow_and_sleeps(size, scale):
    random = np.random.default_rng(3)
    terrain = ground(size, lambda x: 0.15 * x**2 + 0.2 * np.sin(3 * x), scale)
    world = world_on(terrain)
    for n in range(12):
        shape = box(size, *scale * random.uniform(0.5, 1, 3))
        start = at(size, random.uniform(-2, 2), 2 + 1.5 * n) * scale
        world.add(shape, start, about(size, random.uniform(0, 3)))
    run = world.run(12 * math.sqrt(scale))
    assert run.asleep[-1, 1:].all()
    for body in world.bodies[1::4]:
        assert geometry.distance(terrain, body.placed) > -0.01 * scale


@at_any_scale
@pytest.mark.parametrize(("speed_squared", "goes_round"), [(5.4, True), (4.4, False)])
def test_a_bead_loops_the_loop_only_above_root_five_g_r(scale, speed_squared, goes_round):
    turn = np.linspace(0, 2 * np.pi, 721)
    ring = geometry.Terrain(2.2 * scale * np.column_stack([np.cos(turn), np.sin(turn)]))
    world = world_on(ring, friction=0)
    radius = 2 * scale  # of its centre's path
    speed = math.sqrt(speed_squared * G * radius)
    world.add(geometry.Circle(0.2 * scale), (0, -radius), velocity=(speed, 0))
    path = world.run(1.2 * math.sqrt(scale)).position[:, 1]
    assert (np.linalg.norm(path, axis=1).min() > 0.99 * radius) == goes_round


@in_2d_and_3d
def test_an_elastic_ball_keeps_its_height_on_a_vertex(size):
    world = world_on(ground(size, lambda x: 0 * x, cells=20))
    world.add(ball(size, 0.5), at(size, 0, 3), restitution=1)
    run = world.run(10)
    assert run.energy[-1] == pytest.approx(run.energy[0], rel=0.005)
    assert np.abs(run.position[-1, 1, :-1]).max() < 0.01


@in_2d_and_3d
def test_a_collider_is_one_static_body_and_a_terrain_cannot_be_dynamic(size):
    terrain = ground(size, lambda x: 0 * x)
    world = rigid.World(at(size, up=-G), colliders=[terrain.at(at(size, up=2))])
    [scenery] = world.bodies
    assert scenery.shape is terrain and scenery.kind == "static"
    body = world.add(box(size), at(size, up=4), mass=3)
    go(world, 1)
    assert body.position[-1] == pytest.approx(2.5, abs=0.002)
    assert world.ray_cast(at(size, 5, 9), at(size, up=-1)).distance == pytest.approx(7)
    with pytest.raises(ValueError, match="static"):
        world.add(terrain, static=False, mass=2)
