"""What is assigned to a body, a joint or a world takes effect, or is refused by name."""

import copy
import math
import pickle

import numpy as np
import pytest

from physlib import forces, geometry, particles, rigid

G = 9.81
both = pytest.mark.parametrize("size", [2, 3])


def floored(size, **floor):
    up = np.eye(size)[-1]
    world = rigid.World(-G * up, colliders=[particles.Floor(0, **floor)])
    return world, np.eye(size)[0], up


def ball(size, radius=0.1):
    return geometry.Circle(radius) if size == 2 else geometry.Sphere(radius)


@both
def test_restitution_and_friction_act_from_when_they_are_assigned(size):
    world, x, up = floored(size, friction=1)
    dropped, box = world.add(ball(size), 1.1 * up - x), world.add(geometry.Box(*[1] * size), up / 2)
    dropped.restitution = 0.8
    assert world.run(1).position[40:, 1, -1].max() == pytest.approx(0.1 + 0.8**2, abs=0.01)
    assert box.asleep
    box.friction, box.velocity = 0.04, 2 * x
    world.run(1.5)
    assert box.position[0] == pytest.approx(4 / (2 * 0.2 * G), rel=0.01)


def test_a_floor_that_loses_its_friction_wakes_what_it_held():
    world = rigid.World((2, -G))
    floor = world.add(geometry.Box(100, 2), (0, -1), static=True)
    box = world.add(geometry.Box(1, 1), (0, 0.5))
    world.run(2)
    assert box.asleep
    floor.friction = 0
    world.run(1)
    assert box.velocity[0] == pytest.approx(2, rel=0.01)


@both
def test_a_new_mass_is_felt_and_recorded_from_then_on(size):
    world = rigid.World(np.zeros(size))
    rocket = world.add(ball(size), mass=2)
    inertia = rocket.inertia

    def burn(world):
        rocket.mass = 2 - world.time - 1 / 120
        rocket.apply_force(np.eye(size)[0])

    run = world.run(1, each_step=burn)
    assert rocket.velocity[0] == pytest.approx(math.log(2), rel=1e-4)  # Tsiolkovsky
    assert run.momentum[30, 0] == pytest.approx(1.5 * math.log(2 / 1.5), rel=0.01)
    assert rocket.inertia == pytest.approx(inertia * rocket.mass / 2)


def test_the_angle_and_the_centre_move_a_body():
    wedge = rigid.World().add(geometry.Polygon([(0, 0), (3, 0), (0, 3)]))
    wedge.angle = math.pi / 2
    assert wedge.center == pytest.approx((-1, 1)) and wedge.rotation == wedge.angle
    wedge.center += (1, 0)
    assert wedge.position == pytest.approx((1, 0))


def test_a_winch_a_motor_and_limits_are_worked_by_assigning():
    world = rigid.World()
    beam = world.add(geometry.Box(9, 0.1), (0, 5), static=True)
    load, wheel = world.add(ball(2), (0, 2)), world.add(ball(2), (3, 5))
    rope, hinge = world.rope(beam, load), world.hinge(beam, wheel, (3, 5))
    world.run(1)
    hinge.motor_torque, hinge.motor_speed, hinge.limits = 5, 2, (None, 3)
    world.run(1, each_step=lambda _: setattr(rope, "length", rope.length - 1 / 60))
    assert load.position[1] == pytest.approx(3, abs=0.02) and wheel.spin == pytest.approx(2)
    hinge.motor_torque = 0.05
    world.run(1)
    assert hinge.angle == pytest.approx(3, abs=0.02)


@both
def test_water_floats_a_body_under_a_gravity_among_the_forces_and_can_rise(size):
    water, up = rigid.Water(slowing=4), np.eye(size)[-1]
    world = rigid.World(forces=[forces.gravity(-G * up), water])
    raft = world.add(geometry.Box(*[2] * (size - 1), 1), density=250)
    water.level = 1
    world.run(10)
    assert raft.position[-1] == pytest.approx(1.25, abs=1e-3)


@both
def test_a_plane_at_any_slope_is_a_collider(size):
    normal = np.array([-1, 2, 2][-size:]) / np.linalg.norm([-1, 2, 2][-size:])
    for way in normal, -normal:
        world = rigid.World(-G * way, colliders=[particles.Plane(way, way, restitution=0)])
        body = world.add(ball(size), 2 * way)
        world.run(1)
        assert body.position == pytest.approx(1.1 * way, abs=1e-3)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_has_its_own_joints_responses_and_room_to_grow(copied):
    def carry_on(world):
        world.joints[0].set_motor(2, 100)
        world.run(0.3)
        world.add(ball(2), (9, 9))
        return world.run(1).position[-1]

    world, _, _ = floored(2, friction=0.5)
    vase = world.add(geometry.Box(0.4, 0.6), (0, 2))
    world.hinge(world.bodies[0], world.add(ball(2), (3, 1)), (3, 1))
    world.on_contact(rigid.brittle([vase], speed=1))
    world.on_contact(rigid.damp(0.1))
    world.step()
    twin = copied(world)
    ahead = carry_on(twin)
    assert len(twin.bodies) > 10 and len(world.bodies) == 3
    assert twin.joints[0].b.spin == pytest.approx(2)
    assert np.array_equal(ahead, carry_on(world), equal_nan=True)


def test_bodies_that_all_lie_on_each_other_are_refused_by_name():
    world, shape = rigid.World(), ball(2)
    for _ in range(1100):
        world.add(shape)
    with pytest.raises(ValueError, match="over 522,000 pairs of the 1,100 bodies.*one position"):
        world.step()


def parts():
    world = rigid.World()
    floor, box = world.add(ball(2), static=True), world.add(ball(2), (0, 1))
    return {"world": world, "floor": floor, "box": box, "hinge": world.hinge(floor, box, (0, 1))}


@pytest.mark.parametrize(
    "statement, words",
    [
        ("rigid.World(restitution=0.9)", r"True or False.*add\(..., restitution=0.9\)"),
        ("world.friction = 0.3", "switch friction is 0.3"),
        ("world.sleeping = 'no'", "switch sleeping is 'no'"),
        ("box.restitutoin = 1", "did you mean restitution"),
        ("box.restitution = 2", "restitution is 2"),
        ("box.velocity[0] = 1", "velocity is read-only"),
        ("world.poses[1] = 0", "poses is read-only"),
        ("world.bodies.remove(box)", "bodies is read-only"),
        ("box.shape = None", "Body.shape cannot be assigned"),
        ("box.shape.radius = 2", "Circle.radius cannot be assigned"),
        ("box.apply_force = (1, 0)", "Body.apply_force cannot be assigned"),
        ("floor.mass = 3", "static body's mass is infinite"),
        ("world.velocity = (1, 0)", "a static body has no velocity"),
        ("hinge.limits = (-45, 45)", r"math.radians\(-45\)"),
        ("world.hinge(floor, box, (0, 1), limits=(0, 90))", r"math.radians\(90\)"),
        ("hinge.length = 2", "a hinge joint has no length"),
        ("rigid.World((0, 0, -1)).add(geometry.Sphere(1)).angle = 1", "3D has no one angle"),
        ("world.colliders = [particles.Floor(damping=0.1)]", r"colliders\[0\] has damping"),
        ("particles.Floor().height = 2", "Floor.height cannot be assigned"),
        ("particles.Emitter((0, 0)).rate = 2", "Emitter.rate cannot be assigned"),
        ("forces.drag(1).parameters['c'] = 2", "parameters is read-only"),
        ("forces.drag(1).damping = 2", "Drag.damping cannot be assigned"),
    ],
)
def test_what_cannot_take_effect_is_refused_by_name(statement, words):
    things = parts()
    with pytest.raises(ValueError, match=words):
        exec(statement, globals() | things)
    assert not things["world"].velocity.any() and len(things["world"].joints) == 1
