"""Soft and rigid bodies in one world."""

import copy
import math
import pickle

import numpy as np
import pytest

from physlib import forces, geometry, particles, rigid, soft, view
from tests.processes import python

G = 9.81
TILT = {2: 0.3, 3: (0.3, 0.4, 0.1)}


def at(dimensions, x, height):
    return (x, height) if dimensions == 2 else (x, 0, height)


def world_of(dimensions, gravity=G, **more):
    return rigid.World(at(dimensions, 0, -gravity), **more)


def add_floor(world, **more):
    size = world.dimensions
    return world.add(geometry.Box(*[20] * (size - 1), 1), at(size, 0, -0.5), static=True, **more)


def sheet_in(world, side=1.0, nodes=9, **more):
    """A level cloth round the origin or, in 2D, a rope."""
    if world.dimensions == 2:
        return soft.rope((-side / 2, 0), (side / 2, 0), nodes - 1, world=world, **more)
    corner = -side / 2, -side / 2, 0
    return soft.cloth(corner, (side, 0, 0), (0, side, 0), nodes, world=world, **more)


def net_in(world, side=1.0, **more):
    net = sheet_in(world, side, **more)
    net.pin((np.abs(net.position) > 0.499 * side).any(axis=1))
    return net


def block_in(world, kind, low=-0.3, **more):
    size = world.dimensions
    corners = [-0.15] * (size - 1) + [low], [0.15] * (size - 1) + [low + 0.3]
    if kind == "jelly":
        return soft.jelly(*corners, 3, stiffness=2000, world=world, **more)
    return soft.Solid(*soft.block(*corners, 2), young=2e4, density=30, world=world, **more)


def total(run, name):
    return getattr(run.bodies, name) + sum(getattr(each, name) for each in run.bodies.soft)


def angular_momentum(run):
    def about_origin(position, mass, velocity):
        momentum = np.asarray(mass)[..., None] * velocity
        if position.shape[-1] == 3:
            return np.cross(position, momentum).sum(axis=1)
        return (position[..., 0] * momentum[..., 1] - position[..., 1] * momentum[..., 0]).sum(1)

    bodies = run.bodies
    of_soft = sum(about_origin(each.position, each.mass, each.velocity) for each in bodies.soft)
    of_bodies = about_origin(bodies.center, bodies.mass, bodies.velocity)
    return of_soft + of_bodies + bodies.angular_momentum.sum(axis=1)


def assert_kept(values, tolerance):
    assert np.abs(values - values[0]).max() <= tolerance * np.abs(values[0]).max()


def thrown_box(world, mass=1.0):
    size = world.dimensions
    box = geometry.Box(*(0.2, 0.15, 0.1)[:size])
    motion = {"velocity": at(size, 0.4, -3), "spin": 2 if size == 2 else (1, 2, 3)}
    return world.add(box, at(size, 0.03, 0.2), TILT[size], mass=mass, **motion)


# Conservation


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("kind", ["springs", "xpbd", "pbd", "jelly", "solid"])
@pytest.mark.parametrize("mass", [0.001, 3])
def test_a_hit_keeps_both_momenta_and_gains_no_energy(dimensions, kind, mass):
    world = world_of(dimensions, gravity=0)
    box = thrown_box(world, mass)
    is_block = kind in ("jelly", "solid")
    body = block_in(world, kind) if is_block else sheet_in(world, method=kind)
    run = body.run(0.2)
    assert box.velocity[-1] > -2.95  # so they have met
    assert_kept(total(run, "momentum"), 1e-11)
    assert_kept(angular_momentum(run), 1e-2 if "pbd" in kind else 1e-10)  # XPBD drains a spin
    energy = total(run, "energy")
    assert energy.max() <= energy[0] * (1 + 1e-9)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("mass", [0.01, 5])
def test_a_spinning_body_swings_what_is_pinned_to_it(dimensions, mass):
    world = world_of(dimensions, gravity=0)
    spin = 3 if dimensions == 2 else (0.5, 3, 1)
    shape = geometry.Box(*[0.1, 1.1, 0.1][-dimensions:])
    pole = world.add(shape, at(dimensions, -0.5, 0), spin=spin, mass=mass)
    pole.velocity = at(dimensions, -0.2, 0.3)
    flag = sheet_in(world)
    edge = np.flatnonzero(flag.position[:, 0] == -0.5)
    anchors = flag.position[edge] - pole.position
    flag.pin(edge, to=pole)
    run = flag.run(0.5)
    assert_kept(total(run, "momentum"), 1e-11)
    assert_kept(angular_momentum(run), 1e-10)
    assert np.diff(total(run, "energy")).max() <= 1e-6 * total(run, "energy")[0]
    assert np.abs(flag.position[edge] - [pole.to_world(each) for each in anchors]).max() < 1e-4
    assert flag.pinned.sum() == len(edge)


def test_two_soft_bodies_share_a_light_plank():
    world = world_of(2, gravity=0)
    world.add(geometry.Box(0.6, 0.04), (0, 0.05), mass=0.05)
    lower = block_in(world, "jelly")
    upper = block_in(world, "solid", low=0.1, velocity=(0.1, -2))
    run = lower.run(0.3)
    assert lower.velocity[:, 1].mean() < -0.5
    assert lower.position[:, 1].max() < upper.position[:, 1].min()
    assert_kept(total(run, "momentum"), 1e-11)
    assert_kept(angular_momentum(run), 1e-10)
    assert total(run, "energy").max() <= total(run, "energy")[0] * (1 + 1e-9)


# Closed forms


@pytest.mark.parametrize("method", ["springs", "xpbd"])
def test_a_body_on_a_spring_has_the_period_of_both_masses(method):
    world = world_of(2)
    bob = world.add(geometry.Circle(0.1), (0, -1), mass=1.5)
    ends = [(0, 0), (0, -1)]
    spring = soft.Network(ends, [(0, 1)], mass=0.5, stiffness=200, method=method, world=world)
    spring.pin(0)
    spring.pin(1, to=bob)
    run = world.run(0.7)
    exact = -1 - 2 * G / 200 * (1 - np.cos(10 * run.time))
    assert np.abs(run.position[:, 0, 1] - exact).max() < (1e-5 if method == "springs" else 1e-3)


def test_a_swing_on_a_rope_keeps_its_energy():
    world = world_of(2)
    bob = world.add(geometry.Circle(0.1), (1, 0), mass=5)
    rope = soft.rope((0, 0), (0.9, 0), 1, mass=0.2, damping=0, world=world)
    rope.pin(0)
    rope.pin(1, to=bob)
    run = rope.run(1)
    assert np.abs(total(run, "energy")).max() < 1e-5 * 5 * G


@pytest.mark.parametrize(("share", "acceleration"), [(0.9, 0), (1.2, 0.1 * G)])
def test_a_rope_moves_a_crate_only_past_its_friction(share, acceleration):
    world = world_of(2)
    add_floor(world, friction=0.5)
    crate = world.add(geometry.Box(0.4, 0.2), (0, 0.1), mass=2, friction=0.5)
    rope = soft.rope((0.2, 0.1), (1.2, 0.1), 2, mass=0.004, stiffness=500, damping=1, world=world)
    rope.pin(0, to=crate)
    rope.load(-1, (share * G, 0))
    speed = world.run(0.6, 0.2).velocity[:, -1, 0]
    assert (speed[3] - speed[2]) / 0.2 == pytest.approx(acceleration, rel=0.02, abs=1e-4)
    assert acceleration or abs(speed[3]) < 1e-5


@pytest.mark.parametrize("static", [True, False])
@pytest.mark.parametrize("slope", [0.4, 0.6])
def test_cloth_sticks_or_slides_on_a_plank_as_coulomb_says(static, slope):
    sin, cos = math.sin(math.atan(slope)), math.cos(math.atan(slope))
    world = rigid.World((G * sin, 0, -G * cos))
    add_floor(world, friction=2)
    world.add(geometry.Box(3, 1, 0.1), (0, 0, 0.05), friction=0.5, static=static)
    cloth = soft.cloth((0, 0, 0.111), (0.2, 0, 0), (0, 0.2, 0), 4, radius=0.01, world=world)
    speed = cloth.run(0.5, 0.25).velocity[..., 0].mean(axis=1)
    expected = max(G * (sin - 0.5 * cos), 0) * 0.5
    assert speed[-1] == pytest.approx(expected, rel=0.01, abs=1e-5)


def test_a_pull_on_a_flag_leans_its_hinged_pole_until_the_torques_balance():
    world = world_of(3)
    top = world.add(geometry.Sphere(0.01), (0, 0, 1.2), static=True)
    pole = world.add(geometry.Box(0.04, 0.04, 1), (0, 0, 0.5), mass=1)
    world.hinge(top, pole, (0, 0, 1), (0, 1, 0))
    flag = soft.cloth((0, 0, 0.5), (0.5, 0, 0), (0, 0, -0.5), 5, density=0.01, world=world)
    flag.pin(flag.position[:, 0] == 0, to=pole)
    flag.load(flag.position[:, 0] == 0.5, (1, 0, 0))
    pulled = flag.position[:, 0] == 0.5

    def calm(flag):
        pole.spin = 0.85 * pole.spin
        pole.velocity = 0.85 * pole.velocity
        flag.velocity = 0.85 * flag.velocity

    flag.run(3, each_step=calm)
    of_load = (1 - flag.position[pulled, 2]).mean()
    of_weight = G * (pole.position[0] + flag.mass @ flag.position[:, 0])
    assert of_weight == pytest.approx(of_load, rel=0.01)


# Nothing gets through


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_net_tells_one_story_at_any_scale(dimensions):
    def lowest(scale):
        world = world_of(dimensions)
        shape = geometry.Box(*[0.25 * scale] * dimensions)
        world.add(shape, at(dimensions, 0, 0.3 * scale), TILT[dimensions], mass=scale**2)
        rope = {"mass": 0.2 * scale**2, "stiffness": 300 * scale}
        cloth = {"stretch": 100 * scale, "shear": 10 * scale, "bend": 0}
        net_in(world, scale, **(rope if dimensions == 2 else cloth))
        run = world.run(0.6 * scale**0.5, 0.02 * scale**0.5)
        return run.position[:, 0, -1].min() / scale

    assert -0.3 < lowest(1) < 0
    assert [lowest(0.02), lowest(50)] == pytest.approx([lowest(1)] * 2, abs=0.003)


@pytest.mark.parametrize("seed", range(16))
def test_no_small_fast_or_sharp_thing_passes_between_the_nodes(seed):
    random = np.random.default_rng(seed)
    size = 2 + seed % 2
    world = world_of(size)
    ball = geometry.Circle(0.004) if size == 2 else geometry.Sphere(0.004)
    cube, rod = geometry.Box(*[0.01] * size), geometry.Box(0.2, *[0.003] * (size - 1))
    spike = geometry.Hull(random.normal(size=(size + 1, size)) * 0.02)
    shape = [ball, cube, rod, spike][seed // 2 % 4]
    start = [*random.uniform(-0.1, 0.1, size - 1), 0.15]
    turn = random.normal() if size == 2 else random.normal(size=3)
    speed = random.uniform(5, 40)
    body = world.add(shape, start, turn, velocity=at(size, 0, -speed), mass=0.01)
    net_in(world, nodes=6, radius=0 if seed < 8 else 0.01)
    run = world.run(0.16, 0.004)
    assert run.velocity[:, 0, -1].max() > 0
    assert body.position[-1] > -0.3


def test_a_net_of_strings_stops_a_plank_but_not_a_pea():
    world = world_of(3)
    plank = world.add(geometry.Box(0.5, 0.05, 0.02), (0.02, 0.16, 0.1), mass=0.1)
    pea = world.add(geometry.Sphere(0.02), (0, -0.33, 0.1), mass=0.1)
    net_in(world, nodes=4, shear=0, bend=0, triangles=(), radius=0)
    plank.position = 0.02, 0, 0.1  # across two strings, and touching no node
    world.run(0.5)
    assert plank.position[2] > -0.15
    assert pea.position[2] == pytest.approx(0.1 - G / 8)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_driven_ball_carries_a_sheet_and_a_static_one_holds_it(dimensions):
    ball = geometry.Circle(0.2) if dimensions == 2 else geometry.Sphere(0.2)
    for speed in 0, 1:
        world = world_of(dimensions)
        motion = {"driven": True, "velocity": at(dimensions, 0, 1)} if speed else {"static": True}
        world.add(ball, at(dimensions, 0, -0.25), **motion)
        sheet = sheet_in(world, radius=0.01)
        sheet.run(0.5)
        assert sheet.position[:, -1].max() == pytest.approx(0.5 * speed - 0.04, abs=0.02)


def test_a_jelly_glides_over_the_seams_of_a_floor():
    world = world_of(2)
    for x in range(12):
        world.add(geometry.Box(0.5, 0.2), (x / 2, -0.1), static=True, friction=0)
    jelly = block_in(world, "jelly", low=0.001, velocity=(10, 0))
    assert_kept(jelly.run(0.5).momentum[:, 0], 1e-5)


def test_a_box_glides_over_the_edges_of_a_mesh():
    world = world_of(3)
    shape = geometry.Box(0.1, 0.1, 0.1)
    box = world.add(shape, (-0.4, 0.01, 0.051), velocity=(3, 0, 0), friction=0)
    sheet_in(world, nodes=16, radius=0).pin(np.arange(256))
    world.run(0.25)
    assert box.velocity == pytest.approx((3, 0, 0), abs=0.03)


@pytest.mark.parametrize("mass", [1, 10])
def test_a_box_rests_on_a_rug_that_is_far_lighter(mass):
    world = world_of(3)
    add_floor(world)
    box = world.add(geometry.Box(0.2, 0.2, 0.2), (0, 0, 0.15), mass=mass)
    rug = soft.cloth((-0.2, -0.2, 0.011), (0.4, 0, 0), (0, 0.4, 0), 7, radius=0.01, world=world)
    energy = total(rug.run(0.4), "energy")
    assert box.position[2] == pytest.approx(0.12, abs=1e-4)
    assert np.abs(box.velocity).max() < 1e-3
    assert np.diff(energy).max() < 1e-3 * (energy[0] - energy[-1])


def test_a_light_plank_on_the_floor_bears_a_heavy_jelly():
    world = world_of(2)
    add_floor(world)
    plank = world.add(geometry.Box(0.6, 0.04), (0, 0.02), mass=0.02)
    jelly = block_in(world, "jelly", low=0.05, mass=10, damping=30)
    jelly.run(0.5)
    assert jelly.position[:, 1].min() == pytest.approx(0.04, abs=1e-3)
    assert plank.position == pytest.approx((0, 0.02), abs=1e-3)


def test_a_soft_bodys_own_colliders_still_hold_it():
    world = world_of(2)
    jelly = block_in(world, "jelly", low=0.01, colliders=[particles.Floor()], damping=10)
    box = world.add(geometry.Box(0.2, 0.2), (0, 0.45))
    assert jelly.run(0.6).position[..., 1].min() > -1e-9
    assert box.position[1] == pytest.approx(0.4, abs=0.01)


def valley(dimensions):
    x = np.linspace(-2, 2, 17)
    if dimensions == 2:
        return geometry.Terrain(np.column_stack([x, 0.3 * np.abs(x) - 0.6]))
    x, y = np.meshgrid(x, x, indexing="ij")
    return geometry.Terrain(np.stack([x, y, 0.3 * np.abs(x) - 0.6], axis=-1))


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("in_a_world", [True, False])
def test_a_sheet_that_is_thrown_down_lies_on_a_terrain(dimensions, in_a_world):
    things = {"colliders": [valley(dimensions)]}
    world = world_of(dimensions, **things)
    sheet = sheet_in(world, radius=0, velocity=at(dimensions, 0, -8))
    if not in_a_world:
        sheet = soft.Network(sheet.position, sheet.springs, velocity=sheet.velocity, **things)
    position = sheet.run(0.3).position
    height = position[..., -1] - (0.3 * np.abs(position[..., 0]) - 0.6)
    assert -1e-3 < height.min() < 0.01


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_compound_meets_a_sheet_with_each_of_its_parts(dimensions):
    box = geometry.Box(*[0.1] * dimensions)
    dumbbell = geometry.Compound([box.at(at(dimensions, x, 0)) for x in (-0.2, 0.2)])
    world = world_of(dimensions, gravity=0)
    body = world.add(dumbbell, at(dimensions, 0, 0.1), velocity=at(dimensions, 0, -2))
    run = sheet_in(world).run(0.2)
    assert body.velocity[-1] > -1.95
    assert np.abs(body.spin).max() < 0.1  # with only one part, it would tumble
    assert_kept(total(run, "momentum"), 1e-11)

    fixed = [dumbbell.at(at(dimensions, 0, -0.1))]
    ends = at(dimensions, -0.2, 0), at(dimensions, 0.2, 0)
    rope = soft.rope(*ends, 1, colliders=fixed)
    assert rope.run(0.3).position[-1, :, -1] == pytest.approx(-0.05, abs=1e-6)


def test_a_jelly_that_is_set_on_a_floor_is_not_lifted():
    world = world_of(2)
    add_floor(world)
    energy = block_in(world, "jelly", low=0).run(0.2).energy
    assert energy.max() - energy[0] < 1e-3 * (energy[0] - energy[-1])


def test_a_chip_is_not_hammered_through_a_rope():
    world = world_of(2)
    chip = world.add(geometry.Box(0.02, 0.002), (0.06, 0.002), mass=0.001)
    world.add(geometry.Box(0.05, 0.05), (0.06, 0.1), velocity=(0, -6), mass=0.3)
    net_in(world)
    assert world.run(0.3).position[:, 0, 1].min() > -0.15
    assert chip.position[1] > -0.1


# Things that change


def test_a_worlds_contacts_are_those_of_the_whole_step():
    world = world_of(2)
    add_floor(world)
    world.add(geometry.Circle(0.1), (3, 0.15), velocity=(0, -2), mass=2)
    sheet_in(world).pin(np.arange(9))
    world.step(0.1)
    (touch,) = world.began
    assert touch.impulse == pytest.approx(2 * (2 + 0.1 * G), rel=1e-3)


def test_a_sleeping_body_wakes_when_it_is_hit():
    world = world_of(2)
    add_floor(world)
    box = world.add(geometry.Box(0.2, 0.2), (0.4, 0.1), mass=0.2)
    world.run(1)
    assert box.asleep
    jelly = block_in(world, "jelly", low=0.02, velocity=(3, 0))
    jelly.run(0.3)
    assert box.position[0] > 0.6
    assert jelly.time == pytest.approx(world.time)


def test_a_heavy_ball_tears_through_and_momentum_is_kept():
    world = world_of(3, gravity=0)
    ball = world.add(geometry.Sphere(0.08), (0.01, 0.02, 0.1), velocity=(0, 0, -30), mass=5)
    sheet = sheet_in(world, tear_strain=0.1)
    sheet.mass = np.where((np.abs(sheet.position) > 0.3).any(axis=1), 1, 0.001)
    run = sheet.run(0.1)
    assert np.isfinite(run.torn_at).any()
    assert ball.velocity[2] < -29
    assert_kept(total(run, "momentum"), 1e-11)


def test_a_ball_cracks_a_plate():
    world = world_of(2, gravity=0)
    world.add(geometry.Circle(0.05), (0.5, 0.16), velocity=(0, -8), mass=30)
    mesh = soft.block((0, 0), (1, 0.1), (10, 2))
    plate = soft.Solid(*mesh, strength=3e4, world=world)
    handle = world.add(geometry.Box(0.1, 0.1), (-0.05, 0.05), mass=5)
    plate.pin(mesh[0][:, 0] == 0, to=handle)
    plate.run(0.1)
    assert plate.pieces.max() > 0
    momentum = plate.mass @ plate.velocity + sum(b.mass * b.velocity for b in world.bodies)
    assert momentum == pytest.approx((0, -240), abs=1e-9)


def test_bodies_come_and_go_in_a_response():
    world = world_of(2)
    net = net_in(world)
    lid = world.add(geometry.Box(0.2, 0.02), (0, 0.3), static=True)
    first = world.add(geometry.Circle(0.05), (0, 0.4))
    later = []

    def swap(touch):
        world.remove(lid)
        world.remove(first)
        later.append(world.add(geometry.Box(0.1, 0.1), (0, 0.1), mass=0.2))

    world.on_contact(swap)
    run = net.run(0.8)
    assert -0.1 < later[0].position[1] < 0.1
    assert len(run.bodies.bodies) == 3


def test_a_pin_follows_a_body_that_is_moved_by_hand_and_lets_go_of_one_that_is_removed():
    world = world_of(2, gravity=0)
    ball = world.add(geometry.Circle(0.3), (-0.5, 0))
    rope = sheet_in(world)
    rope.pin(0, to=ball)  # at its centre, so that two more nodes are inside it
    world.step()
    assert not rope.velocity.any()
    ball.position = ball.position + (0, 1)
    rope.position = rope.position + np.outer(np.arange(9) > 0, (0, 1))
    world.step()
    assert np.abs(rope.velocity).max() < 1e-9
    world.remove(ball)
    assert not rope.pinned.any()
    world.add(geometry.Circle(0.1), (5, 5), velocity=(1, 0))  # which takes its slot
    world.step()
    assert np.abs(rope.velocity).max() < 1e-9


def test_a_ball_that_is_put_under_a_sheet_by_hand_is_not_taken_to_have_gone_through():
    world = world_of(3)
    ball = world.add(geometry.Sphere(0.01), (0.03, 0.01, 0.011), mass=0.001)
    sheet_in(world, radius=0).pin(np.arange(81))
    world.run(0.05)
    ball.position = 0.03, 0.01, -0.011
    world.step(0.1)
    assert ball.velocity[2] == pytest.approx(-0.1 * G, abs=1e-3)


def test_forces_on_either_last_the_whole_step():
    world = world_of(2, gravity=0)
    ball = world.add(geometry.Circle(0.1), (-0.5, 0), mass=2)
    rope = sheet_in(world, forces=[lambda position, velocity, mass, time: (0, 1) + 0 * position])
    rope.pin(0, to=ball)
    ball.apply_force((6, 0))
    world.step(0.1)
    world.step(0.1)
    assert rope.mass @ rope.velocity + 2 * ball.velocity == pytest.approx((0.6, 1.8))


# The interface


def scene():
    world = world_of(3)
    box = thrown_box(world)
    net = net_in(world, wind=(1, 0, 0))
    net.pin(40, to=world.add(geometry.Sphere(0.03), mass=0.1))
    return world, net, box


def test_either_can_be_stepped_or_run_and_either_recording_is_drawn():
    world, _, _ = scene()
    _, net, _ = scene()
    by_world, by_net = world.run(0.1), net.run(0.1)
    assert isinstance(by_world, rigid.Recording)
    assert np.array_equal(by_world.position, by_net.bodies.position)
    assert np.array_equal(by_world.soft[0].position, by_net.position)
    assert [net.time, world.time] == pytest.approx([0.1, 0.1])
    marks = [len(view.scene_of(run).panels[0].marks) for run in (by_world, by_net)]
    assert marks[0] == marks[1] > len(view.scene_of(by_world.soft[0]).panels[0].marks)


def test_a_soft_body_that_is_made_during_a_run_is_recorded_from_then_on():
    world = world_of(2)
    first = sheet_in(world)
    run = first.run(0.1, 0.02, each_step=lambda _: 0.03 < world.time < 0.05 and sheet_in(world))
    assert [len(each.time) for each in run.bodies.soft] == [6, 3]
    assert view.scene_of(run).panels


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_goes_on_exactly_as_the_original_does(duplicate):
    world, net, _ = scene()
    solid = block_in(world, "solid", low=0.3, velocity=(0, 0, -4))
    net.run(0.1)
    from_net, from_world, from_solid = duplicate(net), duplicate(world), duplicate(solid)
    run = world.run(0.05)
    assert np.array_equal(from_net.run(0.05).position, run.soft[0].position)
    assert np.array_equal(from_solid.run(0.05).position, run.soft[1].position)
    assert np.array_equal(from_world.run(0.05).position, run.position)


def test_gravity_is_the_worlds():
    world = world_of(2, gravity=1.6)
    rope = sheet_in(world)
    world.step(0.5)
    world.gravity = 1, 0
    rope.step(0.5)
    assert list(rope.gravity) == [1, 0]
    assert rope.velocity[0] == pytest.approx((0.5, -0.8))


def test_what_cannot_be_right_is_refused_by_name_and_leaves_no_trace():
    world = world_of(2)
    ball = world.add(geometry.Circle(0.1))
    stranger = world_of(2).add(geometry.Circle(0.1))
    for words, refused in {
        "gravity.*world": lambda: sheet_in(world, gravity=(0, -1)),
        "gravity.*assign world.gravity": lambda: sheet_in(world, forces=[forces.gravity((0, -1))]),
        "world.*rigid.World": lambda: soft.rope((0, 0), (1, 0), world=ball),
        "3D.*2D": lambda: soft.rope((0, 0, 0), (1, 0, 0), world=world),
        "method.*explicit": lambda: block_in(world, "solid", method="implicit"),
        "world=world": lambda: soft.rope((0, 0), (1, 0)).pin(0, to=ball),
    }.items():
        with pytest.raises((ValueError, TypeError), match=words):
            refused()
    assert not hasattr(world.run(0), "soft")

    rope, solid = sheet_in(world, substeps=50), block_in(world, "solid", substeps=60)
    for words, refused in {
        "to.*in the soft body's world": lambda: rope.pin(0, to=stranger),
        "not both": lambda: rope.pin(0, (1, 0), to=ball),
        "gravity": lambda: setattr(rope, "gravity", (0, 0)),
        "world cannot be assigned": lambda: setattr(rope, "world", None),
        "settle": solid.settle,
        r"same substeps.*\[50, 60\]": world.step,
        "dt": lambda: rope.step(0),
    }.items():
        with pytest.raises(ValueError, match=words):
            refused()
    rope.substeps = solid.substeps = None
    solid.young = 1e16
    with pytest.raises(ValueError, match="softer, or a rigid body"):
        world.step()
    assert world.time == 0


def test_too_few_substeps_end_the_run_with_its_frames_so_far():
    world = world_of(2)
    thrown_box(world)
    assert net_in(world, substeps=1).run(5).diverged_at < 5


def test_a_soft_body_with_no_world_imports_no_rigid_code():
    code = "import sys; from physlib import soft; soft.rope((0, 0), (1, 0)).run(0.02); "
    assert python(code + "print('physlib.rigid' in sys.modules)") == "False"
