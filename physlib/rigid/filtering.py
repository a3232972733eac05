"""Collision filtering: which bodies pass through each other."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from physlib import checks
from physlib.compiling import helper
from physlib.rigid.body import Body
from physlib.rigid.state import BodyState

MAX_GROUPS = 62  # each is one bit of a number
PARTED = 2  # a contact's ``is_ignored``, once its parts are no longer near each other


def key_of(a: Any, b: Any) -> np.ndarray:
    """A pair of slots as one sortable number: the lesser in its upper half, and the other below."""
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b).astype(np.int64)


@helper
def groups_collide(a: BodyState, b: BodyState) -> bool:
    return (a.ignored_bits & b.group_bit) | (b.ignored_bits & a.group_bit) == 0


@helper
def is_ignored_pair(keys: np.ndarray, a: int, b: int) -> bool:
    """A binary search of sorted keys."""
    key = np.int64(min(a, b)) << 32 | np.int64(max(a, b))
    first = 0
    last = len(keys)
    while first < last:
        middle = (first + last) // 2
        if keys[middle] < key:
            first = middle + 1
        else:
            last = middle
    return first < len(keys) and keys[first] == key


class CollisionFilter:
    """A world's groups, and the pairs of bodies that it was told to ignore."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}  # of each group's bit
        self._ignored_pairs: set[tuple[Body, Body]] = set()

    def bits_of(self, groups: list[Hashable]) -> int:
        """A group that is new gets the next bit."""
        numbers = self._numbers
        checks.count("the number of groups", len({*numbers, *groups}), MAX_GROUPS, least=0)
        return sum({1 << numbers.setdefault(group, len(numbers)) for group in groups})

    def groups_in(self, bits: int) -> list[Hashable]:
        return [group for group, number in self._numbers.items() if bits >> number & 1]

    def ignore(self, a: Body, b: Body) -> None:
        self._ignored_pairs.add((a, b))

    def pass_on(self, body: Body, heirs: Sequence[Body]) -> None:
        """Whatever ignores a body also ignores its heirs."""
        for a, b in [pair for pair in self._ignored_pairs if body in pair]:
            other = b if a is body else a
            self._ignored_pairs |= {(heir, other) for heir in heirs if heir is not other}

    def forget(self, body: Body) -> None:
        self._ignored_pairs = {pair for pair in self._ignored_pairs if body not in pair}

    def keys(self, also_ignored: Iterable[tuple[Body, Body]]) -> np.ndarray:
        """The sorted keys of the pairs that never collide."""
        slots = [(a.slot, b.slot) for a, b in (*self._ignored_pairs, *also_ignored)]
        return np.unique(key_of(*np.array(slots, np.int64).reshape(-1, 2).T))
