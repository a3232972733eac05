"""One scene at 2 cm, 1 m and 50 m tells one story, when time goes as √size and speed does too.

Every step is 1/60 s, so the smallest scene gets 50 times fewer steps for its story than the
largest.
"""

import math

import numpy as np
import pytest

from physlib import geometry, rigid
from tests.rigid.scenes import G, about, at, ball, box, go, hinge, in_2d_and_3d

SCALES = 0.02, 1.0, 50.0
at_any_scale = pytest.mark.parametrize("s", SCALES)


def floored(size, s, **surface):
    world = rigid.World(at(size, up=-G))
    world.add(box(size, 400 * s, 2 * s, 400 * s), at(size, up=-s), static=True, **surface)
    return world


def wait(world, seconds, s):
    """So many seconds at 1 m. Returns the time that really passed, on the same scale."""
    start = world.time
    go(world, seconds * math.sqrt(s))
    return (world.time - start) / math.sqrt(s)


@in_2d_and_3d
@at_any_scale
@pytest.mark.parametrize("count", [7, 25])
def test_a_tower_stands(size, s, count):
    world = floored(size, s)
    for level in range(count):
        top = world.add(box(size, s, s, s), at(size, up=s * (level + 0.5)), density=600)
    wait(world, 8, s)
    assert top.position / s == pytest.approx(at(size, up=count - 0.5), abs=0.05)


@in_2d_and_3d
@at_any_scale
def test_two_towers_stand_on_one_tray(size, s):
    world = floored(size, s)
    world.add(box(size, 6 * s, s, 3 * s), at(size, up=s / 2), mass=4)
    for x in -2, 2:
        for level in range(20):
            top = world.add(box(size, s, s, s), at(size, x * s, s * (level + 1.5)))
    wait(world, 8, s)
    assert top.position / s == pytest.approx(at(size, 2, 20.5), abs=0.1)


@in_2d_and_3d
@at_any_scale
def test_an_arch_keeps_its_shape(size, s):
    world = floored(size, s)
    angles = np.linspace(0, math.pi, 18)
    blocks = []
    for ends in zip(angles, angles[1:], strict=False):
        outline = [(r * math.cos(angle), r * math.sin(angle)) for r in (4, 4.6) for angle in ends]
        corners = outline if size == 2 else [(x, y, z) for x, z in outline for y in (-0.5, 0.5)]
        blocks.append(world.add(geometry.Hull(s * np.array(corners))))
    height = blocks[8].center[-1]
    wait(world, 8, s)
    assert 0 < (height - blocks[8].center[-1]) / s < 0.025


@in_2d_and_3d
@pytest.mark.parametrize("seed", range(4))
def test_a_thrown_ball_and_a_sliding_box_end_in_the_same_places(size, seed):
    random = np.random.default_rng(seed)
    height, speed, e, friction = random.uniform((1, 2, 0.4, 0.2), (3, 5, 0.8, 0.7))
    first_bounce = math.sqrt(2 * height / G)
    for s in SCALES:
        world = floored(size, s, friction=friction)
        throw = at(size, speed * math.sqrt(s))
        slider = world.add(
            box(size, s, s / 2, s), at(size, 5 * s, s / 4), velocity=throw, friction=friction
        )
        start = at(size, up=(height + 0.5) * s)
        thrown = world.add(ball(size, s / 2), start, velocity=-throw, restitution=e, friction=0)
        wait(world, first_bounce * (1 + e), s)
        peak = thrown.position[-1] - s / 2 + thrown.velocity[-1] ** 2 / (2 * G)
        assert peak / s == pytest.approx(e * e * height, rel=1e-3)
        wait(world, 10, s)
        assert slider.position[0] / s - 5 == pytest.approx(speed**2 / (2 * friction * G), rel=0.02)
        assert thrown.position[-1] / s == pytest.approx(0.5, abs=0.002) and slider.asleep


@in_2d_and_3d
@at_any_scale
@pytest.mark.parametrize("seed", range(3))
def test_dominoes_all_fall_in_about_the_same_time(size, s, seed):
    def seconds_to_fall(s):
        gaps = np.random.default_rng(seed).uniform(0.45, 0.7, 8)
        world = floored(size, s)
        row = [
            world.add(box(size, 0.15 * s, s, s / 2), at(size, x * s, s / 2)) for x in gaps.cumsum()
        ]
        row[0].apply_impulse(at(size, 0.6 * math.sqrt(s)), row[0].position + at(size, up=s / 2))
        run = world.run(4 * math.sqrt(s))
        return np.interp(
            0.3, np.maximum.accumulate(1 - run.position[:, -1, -1] / (s / 2)), run.time
        ) / math.sqrt(s)

    assert seconds_to_fall(s) == pytest.approx(seconds_to_fall(4.0), rel=0.08)


@in_2d_and_3d
@at_any_scale
def test_a_low_bounce_keeps_its_height(size, s):
    world = floored(size, s)
    body = world.add(ball(size, s / 2), at(size, up=0.55 * s), restitution=1)
    wait(world, 20, s)
    height = body.position[-1] - s / 2 + body.kinetic_energy / G
    assert height / s == pytest.approx(0.05, rel=1e-3)


@in_2d_and_3d
@at_any_scale
def test_a_gentle_cradle_passes_its_swing_on(size, s):
    world = rigid.World(at(size, up=-G))
    top = world.add(ball(size, 0.01 * s), at(size, up=s), static=True)
    for number in range(5):
        angle = 0.02 * (number == 0)
        place = at(size, number * s - 6 * s * math.sin(angle), -6 * s * math.cos(angle))
        last = world.add(ball(size, s / 2), place, restitution=1, friction=0)
        world.distance(top, last, at(size, number * s))
    swing = world.run(3.5 * math.sqrt(s)).position[:, -1, 0].max() - 4 * s
    assert swing == pytest.approx(6 * s * math.sin(0.02), rel=0.02)


@in_2d_and_3d
@at_any_scale
@pytest.mark.parametrize("kind", ["bodies", "compound"])
def test_a_faceted_bowl_takes_only_what_its_corners_do(size, s, kind):
    count = 64
    angles = np.linspace(math.pi, math.tau, count + 1)
    rim = s * np.column_stack([np.cos(angles), np.sin(angles)])
    outlines = [[a, b, 1.2 * b, 1.2 * a] for a, b in zip(rim, rim[1:], strict=False)]
    if size == 3:
        outlines = [[(x, y, z) for x, z in outline for y in (-s, s)] for outline in outlines]
    parts = [geometry.Hull(outline) for outline in outlines]
    world = rigid.World(at(size, up=-G))
    for shape in parts if kind == "bodies" else [geometry.Compound(parts)]:
        world.add(shape, static=True, friction=0)
    body = world.add(ball(size, 0.05 * s), s * at(size, -0.94, -0.05), friction=0)
    wait(world, 1.15, s)
    kept = (body.kinetic_energy / G + body.position[-1] + 0.95 * s) / (0.9 * s)
    # Each corner takes sin²(π/count) of the kinetic energy, which is at most all that there is.
    assert math.cos(math.pi / count) ** (2 * count) < kept < 1


@at_any_scale
@pytest.mark.parametrize("is_driven", [True, False])
def test_a_box_stays_put_on_a_roundabout(s, is_driven):
    rate = 1.5 / math.sqrt(s)
    world = rigid.World((0, 0, -G))
    how = {"driven": True} if is_driven else {"mass": 20}
    table = world.add(
        geometry.Box(4 * s, 4 * s, 0.2 * s), (0, 0, -0.1 * s), spin=(0, 0, rate), **how
    )
    if not is_driven:
        post = world.add(geometry.Sphere(0.01 * s), (0, 0, -s), static=True)
        world.hinge(post, table, (0, 0, -0.1 * s), (0, 0, 1))
    motion = {"velocity": (0, rate * s, 0), "spin": (0, 0, rate)}
    rider = world.add(geometry.Box(*[0.3 * s] * 3), (s, 0, 0.15 * s), **motion)
    wait(world, 15, s)
    assert math.hypot(*rider.position[:2]) / s == pytest.approx(1, abs=0.01)


@in_2d_and_3d
@at_any_scale
def test_a_small_force_moves_a_sleeping_block_on_ice(size, s):
    world = floored(size, s)
    block = world.add(box(size, s, s, s), at(size, up=s / 2), mass=1000, friction=0)
    wait(world, 5, s)
    assert block.asleep
    duration = world.run(10 * math.sqrt(s), each_step=lambda _: block.apply_force(at(size, 5))).time
    assert block.position[0] == pytest.approx(0.005 * np.ptp(duration) ** 2 / 2, rel=0.01)


@in_2d_and_3d
@at_any_scale
def test_a_strong_motor_stalls_on_the_floor(size, s):
    world = floored(size, s)
    arm = world.add(box(size, s, 0.1 * s, 0.1 * s), at(size, s / 2, 0.3 * s))
    speed = -1 / math.sqrt(s)
    joint = hinge(world, world.bodies[0], arm, at(size, up=0.3 * s), collide=True)
    joint.set_motor(speed, 2e4 * s)  # 4,000 times what holds the arm up
    wait(world, 3, s)
    assert geometry.distance(world.bodies[0].placed, arm.placed) / s > -0.01
    assert np.linalg.norm(np.subtract(*joint.anchors)) / s < 0.015


@in_2d_and_3d
@at_any_scale
def test_a_ball_rolls_to_rest_at_its_distance(size, s):
    world = floored(size, s)
    speed = 2 * math.sqrt(s)
    motion = {"velocity": at(size, speed), "spin": about(size, -speed / (s / 2))}
    body = world.add(ball(size, s / 2), at(size, up=s / 2), rolling_friction=0.05, **motion)
    wait(world, 7, s)
    assert body.position[0] / s == pytest.approx(2**2 / (2 * 0.05 * G), rel=0.005)
    go(world, 0.5)
    assert body.asleep


def heap(size, s, seed):
    random = np.random.default_rng(seed)
    world = floored(size, s)
    for axis in np.eye(size)[:-1]:
        for side in -1, 1:
            wall = geometry.Box(*s * np.where(axis, 0.02, [2] * (size - 1) + [9]))
            world.add(wall, s * (side * axis + at(size, up=4.5)), static=True)
    gem = geometry.Hull(0.36 * s * np.vstack([np.eye(size), -np.eye(size)]))
    shapes = box(size, *[0.45 * s] * 3), box(size, 0.7 * s, 0.25 * s, 0.35 * s), gem
    for k, (level, *across) in enumerate(np.ndindex((5, 2, 2) if size == 3 else (10, 2))):
        place = s * np.array([*(0.8 * np.array(across) - 0.4), 0.8 * level + 0.5])
        world.add(shapes[k % 3], place, random.normal(size=3 if size == 3 else None))
    return world


def settles(world, s):
    for _ in range(20):
        wait(world, 0.5, max(s, 0.1))  # a small heap still needs a few whole watches
        if all(body.asleep for body in world.bodies if body.kind == "dynamic"):
            return True
    return False


@in_2d_and_3d
@at_any_scale
def test_a_heap_settles_without_sinking_into_itself(size, s):
    for seed in range(3):
        world = heap(size, s, seed)
        assert settles(world, s)
        placed = [touch.a.placed for touch in world.contacts], [t.b.placed for t in world.contacts]
        assert min(map(geometry.distance, *placed)) / s > -0.012
        assert np.abs(world.position[-20:, 0]).max() / s < 1


@in_2d_and_3d
def test_at_most_one_heap_in_two_hundred_is_awake_after_ten_seconds(size):
    assert sum(not settles(heap(size, 1.0, seed), 1.0) for seed in range(200)) <= 1
