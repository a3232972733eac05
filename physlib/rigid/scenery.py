"""The colliders that every simulation takes, as a world's static bodies."""

from typing import Any

import numpy as np

from physlib import geometry
from physlib.geometry.colliders import Collider, HalfSpace, checked_colliders
from physlib.rigid.body import USUAL_FRICTION, Body, BodyOwner

WIDE = 10_000.0  # m: the side of the block that stands for a plane


def checked_for_bodies(things: Any, dimensions: int) -> list[Collider]:
    """A plain shape gets the surface that ``World.add`` would give it."""
    colliders = checked_colliders(things, dimensions, restitution=0.0, friction=USUAL_FRICTION)
    for number, collider in enumerate(colliders):
        if collider.material.damping:
            raise ValueError(
                f"colliders[{number}] has damping, which rigid bodies lack: "
                "use world.on_contact(rigid.damp(share))"
            )
    return colliders


def block_for(plane: HalfSpace) -> geometry.Placed:
    """A wide block with one face in the plane."""
    normal = np.asarray(plane.normal)
    box = geometry.Box(*[WIDE] * len(normal))
    center = normal * (plane.offset - WIDE / 2)
    if len(normal) == 2:
        return box.at(center, np.arctan2(-normal[0], normal[1]))
    x, y, z = normal * np.copysign(1, normal[2])  # a box is the same either way up
    halfway = np.array([1 + z, -y, x, 0])  # the quaternion that turns the z axis to the normal
    return box.at(center, halfway / np.linalg.norm(halfway))


def add_static_bodies(world: BodyOwner, colliders: list[Collider]) -> list[Body]:
    """One for each shape, whatever its kind, and one for each plane."""
    bodies = []
    for collider in colliders:
        restitution, friction, _ = collider.material
        for part in collider.parts(world.dimensions):
            placed = block_for(part) if isinstance(part, HalfSpace) else part
            bodies.append(
                world.add(*placed, static=True, friction=friction, restitution=restitution)
            )
    return bodies
