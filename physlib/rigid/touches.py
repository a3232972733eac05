"""A contact as its user sees it."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from physlib import geometry
from physlib.rigid.body import Body
from physlib.rigid.filtering import key_of
from physlib.rigid.storage import Storage

MERE_TOUCH = 1e-100  # N·s: less than this only marks a pair as touching


class Touch(NamedTuple):
    """Two bodies that pushed on each other in the last step. The normal points from a to b.

    ``impulse`` is all that they exchanged along the normal in that step, bounces included (N·s).
    ``forces`` shares that among the ``points``, as a mean force over the step (N). ``speed`` is how
    fast they were approaching as the step began (m/s). If they touch in several places, as a ball
    in a cup does, the normal is that of the place that pushed the hardest.
    """

    a: Body
    b: Body
    normal: np.ndarray
    points: np.ndarray
    forces: np.ndarray
    speed: float
    impulse: float


def touching_keys(storage: Storage) -> tuple[np.ndarray, np.ndarray]:
    """The keys of the pairs of bodies that touched in the last step, and in the one before."""
    contacts = storage.contacts.records
    now = contacts["impulse"] > 0
    before = contacts["was_touching"] > 0
    keys = key_of(contacts["a"], contacts["b"])
    return keys[now], keys[before]


def touches_of(storage: Storage, dt: float, only_new: bool) -> list[Touch]:
    """One for each pair of bodies that touched in the last step, which was ``dt`` long."""
    contacts = storage.contacts.records
    chosen = contacts["impulse"] > 0
    if only_new and not (chosen & (contacts["was_touching"] == 0)).any():  # the usual case
        return []
    keys = key_of(contacts["a"], contacts["b"])
    if only_new:
        chosen &= ~np.isin(keys, keys[contacts["was_touching"] > 0])
    numbers = np.flatnonzero(chosen)
    in_order = numbers[np.argsort(keys[numbers], kind="stable")].tolist()
    pairs = groupby(in_order, keys.__getitem__)
    return [_merged([_touch_of(storage, c, dt) for c in of_pair]) for _, of_pair in pairs]


def _touch_of(storage: Storage, c: int, dt: float) -> Touch:
    """That of contact number c alone."""
    contact = storage.contacts.room[c]
    a, b = storage.slots[contact["a"]], storage.slots[contact["b"]]
    speed = float(contact["approach_speed"])
    impulse = float(contact["impulse"])
    points = storage.points_of(c)
    if len(points) == 0:  # they hit early in a step that was split, and have parted since
        normal = contact["normal"].copy()
        where = _nearest_point(a, b)[None]
        forces = np.array([impulse / dt])
    else:
        normal = contact["normal"].copy()
        # The points are placed on the smaller body, whose own shape says most about them.
        on_a = 0 < a.shape.volume <= b.shape.volume
        where = a.center + points["arm_a"] if on_a else b.center + points["arm_b"]
        if impulse < MERE_TOUCH:  # they are asleep, and push as they did when last awake
            forces = points["normal_force"].copy()
            impulse = float(forces.sum() * dt)
        else:
            shares = points["impulse"] + MERE_TOUCH  # a bounce is shared evenly
            forces = shares * (impulse / dt / shares.sum())
    if a.slot > b.slot:
        return Touch(b, a, -normal, where, forces, speed, impulse)
    return Touch(a, b, normal, where, forces, speed, impulse)


def _nearest_point(a: Body, b: Body) -> np.ndarray:
    """The point of a that is nearest to b or, on a terrain, the centre of b."""
    return geometry.gap(a.placed, b.placed).on_first if a.shape.volume else np.array(b.center)


def _merged(touches: list[Touch]) -> Touch:
    """Those between the parts of one pair of bodies, as one."""
    if len(touches) == 1:
        return touches[0]
    return max(touches, key=lambda touch: touch.impulse)._replace(
        points=np.concatenate([touch.points for touch in touches]),
        forces=np.concatenate([touch.forces for touch in touches]),
        speed=max(touch.speed for touch in touches),
        impulse=sum(touch.impulse for touch in touches),
    )
