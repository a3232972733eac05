"""Lanes, pinned tuples and helpers that are compiled on demand, each against plain Python."""

from typing import NamedTuple

import numpy as np
import pytest

from physlib.compiling import lean_kernel
from physlib.compiling.branchless import greatest, if_negative, least, root
from physlib.compiling.lanes import WIDTH, gather, in_lanes
from physlib.compiling.on_demand import on_demand
from physlib.compiling.pinning import Pinned, entry_point
from physlib.compiling.records import Index, Record
from physlib.vectors import AnyVector, Vec2


class Thing(Record):
    count: int
    velocity: AnyVector
    mass: float


def slow_down(thing):
    speed = root(thing.velocity.dot(thing.velocity))
    thing.velocity = thing.velocity * least(1 / speed, 1.0) - thing.velocity * thing.count
    thing.mass = if_negative(thing.mass, -thing.mass, greatest(thing.mass, 0.5))


slow_down_in_kernels = lean_kernel(slow_down)


@lean_kernel
def slow_all_down(things, numbers):
    for first in range(0, len(numbers), WIDTH):
        slow_down_in_kernels(gather(things, in_lanes(numbers, first)))


@pytest.mark.parametrize("size", [2, 3])
def test_lanes_give_what_one_record_at_a_time_does(size):
    random = np.random.default_rng(size)
    things = Thing.zeros(20, size)
    things["count"] = random.integers(-3, 3, 20)
    things["velocity"] = random.normal(size=(20, size))
    things["mass"] = random.normal(size=20)
    numbers = random.permutation(20)[:12].astype(Index)
    expected = things.copy()
    for number in numbers:
        slow_down(expected[number])
    slow_all_down(things, numbers)
    for name in "count", "velocity", "mass":
        assert things[name] == pytest.approx(expected[name], abs=1e-14)


class Inner(NamedTuple):
    flag: bool
    weights: np.ndarray


class Outer(NamedTuple):
    values: np.ndarray
    inner: Inner
    offset: Vec2
    count: int


@on_demand("")
def weighted(outer) -> float:
    return outer.values[outer.count] * outer.inner.weights[-1] + outer.offset.y


@on_demand("")
def broken(outer) -> float:
    return outer.no_such_field


@lean_kernel
def total(outer, mode):
    if mode == 0:
        return float(len(outer.values)) if outer.inner.flag else 0.0
    return weighted(outer) if mode == 1 else broken(outer)


def test_a_pinned_tuple_follows_its_fields_and_a_helper_waits_until_it_is_reached():
    pinned = Pinned(Outer(np.arange(3.0), Inner(True, np.array([1.0, 10.0])), Vec2(0.5, 0.25), 2))
    call = entry_point(total, pinned, 0)
    assert call(pinned.handle, 0) == 3 and not weighted.kernel.signatures
    assert call(pinned.handle, 1) == 20.25
    pinned.replace("values", np.full(5, 7.0))
    pinned.replace("offset", Vec2(0.0, -1.0))
    assert call(pinned.handle, 0) == 5 and call(pinned.handle, 1) == 69
    for _ in range(2):  # what stops the compiler is raised, and the next call tries again
        with pytest.raises(Exception, match="no_such_field"):
            call(pinned.handle, 2)
