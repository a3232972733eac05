"""Springs, sliders, welds and limits against closed forms, and blows that go through joints."""

import math

import numpy as np
import pytest

from physlib import geometry, rigid
from tests.rigid.scenes import G, about, at, ball, box, go, hinge, in_2d_and_3d, world_with_floor

ELASTIC = {"restitution": 1, "friction": 0}
both_solvers = pytest.mark.parametrize("solver", ["iterative", "direct"])


def world_with_post(size, gravity=G, **switches):
    world = rigid.World(at(size, up=-gravity), **switches)
    return world, world.add(ball(size, 0.01), at(size, up=50), static=True)


def period_of(time, x):
    before = np.flatnonzero((x[:-1] > 0) & (x[1:] <= 0))
    return np.diff(
        time[before] + (time[1] - time[0]) * x[before] / (x[before] - x[before + 1])
    ).mean()


@in_2d_and_3d
@pytest.mark.parametrize("mass, stiffness", [(1, 50), (0.01, 20), (4000, 1e4)])
def test_a_spring_has_its_period_and_keeps_swinging(size, mass, stiffness):
    world, post = world_with_post(size)
    bob = world.add(ball(size, 0.1), at(size, up=-1), mass=mass)
    spring = world.spring(post, bob, at(size), bob.position, stiffness=stiffness)
    assert spring.length == 1
    sag = mass * G / stiffness
    run = world.run(20)
    x = run.position[:, 1, -1] + 1 + sag
    assert period_of(run.time, x) == pytest.approx(math.tau * math.sqrt(mass / stiffness), rel=5e-4)
    assert np.abs(x[-300:]).max() == pytest.approx(sag, rel=0.005)
    assert np.ptp(run.energy) < 0.06 * mass * G * sag


@in_2d_and_3d
def test_a_damped_spring_between_two_bodies_follows_its_formula(size):
    world = rigid.World(at(size))
    a = world.add(ball(size, 0.1), mass=2)
    b = world.add(ball(size, 0.1), at(size, 1.3), mass=6)
    world.spring(a, b, stiffness=50, damping=1.2, length=1)
    run = world.run(4)
    decay = 1.2 / (2 * 1.5)
    rate = math.sqrt(50 / 1.5 - decay**2)
    wave = np.cos(rate * run.time) + decay / rate * np.sin(rate * run.time)
    stretch = run.position[:, 1, 0] - run.position[:, 0, 0] - 1
    assert stretch == pytest.approx(0.3 * np.exp(-decay * run.time) * wave, abs=0.002)
    assert np.abs(run.momentum).max() < 1e-12


@in_2d_and_3d
@pytest.mark.parametrize("stiffness", [1e4, 1e7, 1e10, 1e20])
@pytest.mark.parametrize("damping", [0, 1e12])
def test_a_chain_of_springs_is_stable_at_any_value(size, stiffness, damping):
    world, last = world_with_post(size)
    for link in range(5):
        body = world.add(box(size, 0.2, 0.2, 0.2), at(size, 0.5 * link + 0.5), ignores=[None])
        world.spring(last, body, at(size, 0.5 * link), body.position, stiffness, damping)
        last = body
    run = world.run(2)
    assert run.energy.max() < 0.005 * 5 * G * 1.5
    assert 2.4 < np.linalg.norm(run.position[:, -1], axis=1).max() < 2.6


@in_2d_and_3d
@both_solvers
def test_a_bead_slides_down_a_rail_to_its_limit(size, solver):
    world, post = world_with_post(size, joint_solver=solver)
    axis = np.array([3.0, -4.0]) / 5 if size == 2 else np.array([2.0, 1.0, -2.0]) / 3
    bead = world.add(box(size, 0.4, 0.2, 0.3), rotation=about(size, 0.3), mass=2)
    start = bead.rotation
    slider = world.slider(post, bead, anchor=at(size, 0.2, 0.1), axis=5 * axis, limits=(-1, 4))
    go(world, 1)
    assert bead.velocity == pytest.approx(-G * axis[-1] * axis, abs=1e-4)
    assert slider.translation == pytest.approx(-G * axis[-1] / 2, rel=0.002)
    assert slider.force == pytest.approx(2 * G * (at(size, up=1) - axis[-1] * axis), abs=1e-3)
    go(world, 2)
    assert bead.position == pytest.approx(4 * axis, abs=1e-3)
    assert bead.rotation == pytest.approx(start, abs=1e-3)


@in_2d_and_3d
def test_a_bead_on_a_turning_rail_flies_out_as_a_cosh(size):
    world = rigid.World(at(size))
    rail = world.add(box(size, 0.2, 0.1, 0.1), driven=True, spin=about(size, 2))
    bead = world.add(ball(size, 0.05), at(size, 0.5), velocity=at(size, up=1), spin=about(size, 2))
    world.slider(rail, bead, axis=at(size, 1))
    go(world, 1)
    outwards = at(size, math.cos(2), math.sin(2))
    assert bead.position == pytest.approx(0.5 * math.cosh(2) * outwards, abs=0.005)


@in_2d_and_3d
@pytest.mark.parametrize("force, speed", [(30, 0.5), (15, 15 / 2 - G)])
def test_a_lift_rises_only_if_its_motor_is_strong_enough(size, force, speed):
    world, post = world_with_post(size)
    lift = world.add(box(size), mass=2)
    world.slider(post, lift, axis=at(size, up=1), motor_speed=0.5, motor_force=force)
    go(world, 1)
    assert lift.velocity == pytest.approx(at(size, up=speed), abs=1e-6)


@in_2d_and_3d
@both_solvers
def test_welded_bodies_tumble_as_one_compound(size, solver):
    parts = [box(size, 1, 0.2, 0.3).at(), box(size, 0.2, 0.8, 0.5).at(at(size, 0.6, 0.3))]
    blow = at(size, 0.3, 1) + (0 if size == 2 else np.array([0, 0.4, 0])), at(size, -0.4)
    one = rigid.World(at(size))
    whole = one.add(geometry.Compound(parts), density=10)
    whole.apply_impulse(*blow)
    two = rigid.World(at(size), joint_solver=solver)
    a, b = (two.add(*part, density=10) for part in parts)
    for body in a, b:
        body.velocity = whole.velocity_at(body.center)
        body.spin = whole.spin
    two.weld(a, b)
    go(one, 2)
    go(two, 2)
    assert b.center == pytest.approx(whole.to_world(at(size, 0.6, 0.3)), abs=0.01)
    assert a.center == pytest.approx(whole.position, abs=0.01)


@in_2d_and_3d
def test_a_welded_beam_holds_itself_out(size):
    world, last = world_with_post(size)
    for link in range(10):
        body = world.add(box(size, 0.1, 0.04, 0.04), at(size, 0.1 * link + 0.05))
        world.weld(last, body, at(size, 0.1 * link))
        last = body
    go(world, 3)
    assert -0.01 < last.position[-1] < 0
    forces = []  # it quivers, as a real beam does
    world.run(2, each_step=lambda _: forces.append(world.joints[0].force))
    assert np.mean(forces, axis=0) == pytest.approx(at(size, up=10 * G), abs=0.5)


@in_2d_and_3d
def test_a_ball_joint_swings_only_to_its_limit(size):
    random = np.random.default_rng(size)
    for _ in range(5):
        world, post = world_with_post(size)
        limb = world.add(box(size, 0.1, 1, 0.1), at(size, up=0.5))
        world.ball(post, limb, at(size), swing_limit=0.6)
        limb.apply_impulse(random.normal(size=size), at(size, up=1))
        place = world.run(3).position[:, 1]
        swing = np.arccos(place[:, -1] / np.linalg.norm(place, axis=1))
        assert swing.max() == pytest.approx(0.6, abs=0.005) and swing[-1] == pytest.approx(
            0.6, abs=0.005
        )


@in_2d_and_3d
@pytest.mark.parametrize("torque", [100, 1e5])
def test_no_motor_drives_through_its_limit(size, torque):
    world, post = world_with_post(size)
    arm = world.add(box(size, 0.2, 0.02, 0.02), at(size, 0.1), mass=0.1)
    joint = hinge(
        world, post, arm, at(size), limits=(-0.5, 0.5), motor_speed=2, motor_torque=torque
    )
    go(world, 1)
    assert joint.angle == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize("solver, allowed", [("iterative", 0.1), ("direct", 0.03)])
def test_a_small_whipping_chain_keeps_its_energy(solver, allowed):
    world, last = world_with_post(2, joint_solver=solver)
    for link in range(30):
        body = world.add(geometry.Box(0.02, 0.004), (0.02 * link + 0.01, 0), ignores=[None])
        world.hinge(last, body, (0.02 * link, 0))
        last = body
    assert np.abs(world.run(5).energy).max() < allowed * 30 * G * 0.3


@pytest.mark.parametrize("spin", [900, 3000, 10_000])
def test_a_fast_gyroscope_precesses_at_its_rate(spin):
    world, post = world_with_post(3)
    axis = np.array([math.sin(0.5), 0, math.cos(0.5)])
    wheel = geometry.Box(0.07, 0.07, 0.01)
    inertia = 6.25e-5, 6.25e-5, 1.25e-4
    top = world.add(wheel, axis * 0.05, (0, 0.5, 0), mass=0.1, inertia=inertia, spin=axis * spin)
    world.ball(post, top, (0, 0, 0))
    go(world, 1)
    x, y, _ = top.position
    assert math.atan2(y, x) == pytest.approx(0.1 * G * 0.05 / (1.25e-4 * spin), rel=0.02)


@in_2d_and_3d
@pytest.mark.parametrize("x", [0.1, 0.5, 0.95])
@pytest.mark.parametrize("e", [0.5, 1])
def test_a_ball_bounces_off_a_door_as_the_formula_says(size, x, e):
    world, post = world_with_post(size, gravity=0)
    door = world.add(box(size, 1, 0.04), at(size, 0.5), mass=2, friction=0)
    hinge(world, post, door, at(size))
    shot = world.add(ball(size, 0.05), at(size, x, 0.1), velocity=at(size, up=-3), restitution=e)
    go(world, 2 / 60)
    inertia = 2 * (1 + 0.04**2) / 12 + 2 * 0.5**2
    impulse = (1 + e) * 3 / (1 + x * x / inertia)
    assert shot.velocity[-1] == pytest.approx(impulse - 3, abs=1e-4)
    assert door.spin == pytest.approx(about(size, -impulse * x / inertia), abs=1e-3)


@in_2d_and_3d
@pytest.mark.parametrize("mass", [0.02, 1, 50])
@pytest.mark.parametrize("held_by", ["hinges", "a weld", "the floor"])
def test_a_ball_bounces_off_a_plank_that_cannot_move(size, mass, held_by):
    world, floor = world_with_floor(size)
    height = 0.05 if held_by == "the floor" else 1
    plank = world.add(box(size, 2, 0.1), at(size, up=height), mass=mass)
    if held_by == "hinges":
        hinge(world, floor, plank, at(size, -1, 1))
        hinge(world, floor, plank, at(size, 1, 1))
    elif held_by == "a weld":
        world.weld(floor, plank)
    shot = world.add(ball(size, 0.1), at(size, 0.2, height + 1.15), **ELASTIC)
    go(world, 0.7)
    assert shot.position[-1] + shot.kinetic_energy / G == pytest.approx(height + 1.15, abs=0.01)


@in_2d_and_3d
@pytest.mark.parametrize(
    "statement, words",
    [
        ("world.spring(a, b, stiffness=-1)", "stiffness"),
        ("world.spring(a, b, damping=float('nan'))", "damping"),
        ("world.spring(a, b, length=-1)", "length"),
        ("world.slider(a, b)", "needs an axis"),
        ("world.slider(a, b, axis=0 * x)", "length of axis"),
        ("world.slider(a, b, axis=x, limits=(1, -1))", "upper.* m"),
        ("world.slider(a, b, axis=x, motor_speed=1)", "needs a motor_force"),
        ("world.ball(a, b, 0 * x, swing_limit=45)", "swing_limit.*degrees"),
        ("world.ball(a, b, b.center, swing_limit=1)", "needs an axis"),
        ("world.weld(b, b)", "two different bodies"),
        ("world.weld(a, None)", "b .*a body that is in this world"),
        ("world.add(b.shape, rolling_friction=-1)", "rolling_friction"),
    ],
)
def test_bad_input_is_refused_by_name_and_leaves_no_joint(size, statement, words):
    world, post = world_with_post(size)
    names = {"world": world, "a": post, "b": world.add(box(size), at(size, 1)), "x": at(size, 1)}
    with pytest.raises(ValueError, match=words):
        exec(statement, names)
    assert not world.joints and len(world.bodies) == 2


@in_2d_and_3d
def test_a_large_pendulum_keeps_a_swing_of_a_millimetre(size):
    world, post = world_with_post(size)
    bob = world.add(ball(size, 0.5), at(size, 0.001, -2))
    world.distance(post, bob, at(size))
    assert np.abs(world.run(20).position[-300:, 1, 0]).max() == pytest.approx(0.001, rel=0.02)
