"""One scene in physlib, pymunk, Box2D 3 and Rapier, each at its defaults with sleeping off.

A scene is a list of ``Thing``. Each engine returns a step, and a function that reads the poses.
"""

from typing import NamedTuple

import numpy as np

from physlib import geometry, rigid

DT = 1 / 60


class Thing(NamedTuple):
    """``size`` is a ball's radius, or a box's sides."""

    size: float | tuple
    position: tuple
    friction: float
    static: bool = False

    @property
    def shape(self):
        if isinstance(self.size, tuple):
            return geometry.Box(*self.size)
        return (geometry.Circle if len(self.position) == 2 else geometry.Sphere)(self.size)


def in_physlib(things):
    world = rigid.World([0] * (len(things[0].position) - 1) + [-9.81], sleeping=False)
    for thing in things:
        world.add(thing.shape, thing.position, static=thing.static, friction=thing.friction)
    return world.step, lambda: world.poses


def in_pymunk(things):
    import pymunk

    space, bodies = pymunk.Space(), []
    space.gravity = 0, -9.81
    space.collision_slop = 0.005  # its default of 0.1 is meant for pixels
    for size, position, friction, static in things:
        body = pymunk.Body(body_type=pymunk.Body.STATIC if static else pymunk.Body.DYNAMIC)
        body.position = position
        is_box = isinstance(size, tuple)
        shape = pymunk.Poly.create_box(body, size) if is_box else pymunk.Circle(body, size)
        shape.mass, shape.friction = 1, friction**0.5  # it multiplies the two
        space.add(body, shape)
        bodies.append(body)
    return lambda: space.step(DT), lambda: np.array([(*b.position, b.angle) for b in bodies])


def in_box2d(things):
    import pyb2d3 as b2

    world, bodies = b2.World(gravity=(0, -9.81)), []
    world.sleeping_enabled = False
    for size, position, friction, static in things:
        body = (world.create_static_body if static else world.create_dynamic_body)(
            position=position
        )
        is_box = isinstance(size, tuple)
        shape = b2.box(hx=size[0] / 2, hy=size[1] / 2) if is_box else b2.circle(radius=size)
        body.create_shape(b2.shape_def(material=b2.surface_material(friction=friction)), shape)
        bodies.append(body)
    return lambda: world.step(DT, 4), lambda: np.array([(*b.position, b.angle) for b in bodies])


def in_rapier(things):
    import rapier3d as rp

    world, handles = rp.PhysicsWorld(gravity=(0, 0, -9.81)), []
    for size, position, friction, static in things:
        body = (rp.RigidBody.fixed if static else rp.RigidBody.dynamic)()
        is_box = isinstance(size, tuple)
        shape = rp.Collider.cuboid(*np.divide(size, 2)) if is_box else rp.Collider.ball(size)
        body = body.translation(position).can_sleep(False)
        handles.append(world.add_body(body, [shape.friction(friction)]))

    def poses():
        bodies = [world.rigid_bodies[handle] for handle in handles]
        turns = [body.rotation.quaternion for body in bodies]
        places = [tuple(body.translation) for body in bodies]
        return np.hstack([places, np.roll(turns, 1, axis=1)])  # its w comes last

    return world.step, poses
