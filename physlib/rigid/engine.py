"""Bookkeeping: a world's arrays, laid out and pinned for its kernels, and the calls to those."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from physlib import checks
from physlib.compiling.lanes import WIDTH
from physlib.compiling.pinning import Pinned, entry_point
from physlib.compiling.records import Index, Records, aligned_zeros
from physlib.geometry.manifold_points import MAX_POINTS
from physlib.geometry.packing import manifold_buffers
from physlib.rigid import broad_phase, integration, narrow_phase, planning, solver
from physlib.rigid.body import Body
from physlib.rigid.bouncing import MAX_ROWS
from physlib.rigid.joints import Joint
from physlib.rigid.layout import (
    MAX_BATCHES,
    MAX_JOINT_BLOCK,
    OVERFLOW,
    BounceBody,
    BounceRow,
    BounceSpace,
    Listed,
    Totals,
    Workspace,
)
from physlib.rigid.matching import Match, Scratch
from physlib.rigid.state import (
    DRIVEN,
    DYNAMIC,
    Batch,
    ContactConstraint,
    Island,
    JacobianRow,
    JointState,
    Manifold,
    Settings,
    State,
)
from physlib.rigid.storage import Storage
from physlib.rotations import KINDS
from physlib.threads import in_parallel
from physlib.vectors import AnyVector

MAX_DIRECT_ROWS = 10_000
PAIRS_FOR_A_THREAD = {2: 16_384, 3: 384}  # in the narrow phase, in 2D and in 3D

_entry_points: dict[tuple[Any, int], Callable[..., Any]] = {}


class Engine:
    """It lasts until a body, a joint or a switch changes."""

    def __init__(
        self,
        storage: Storage,
        gravity: AnyVector,
        settings: Settings,
        bodies: list[Body],
        joints: list[Joint],
        ignored_pairs: np.ndarray,
    ) -> None:
        self.storage = storage
        self.dimensions = storage.dimensions
        self._bodies = bodies
        joint_records, rows = pack_joints(joints, self.dimensions)
        self._matrix = room_for_factor(len(rows), settings.direct)
        storage.ignore_pairs(ignored_pairs)
        state = State(
            contacts=storage.contacts.records,
            gravity=gravity,
            settings=settings,
            tables=storage.shapes.tables,
            thinnest=float(storage.shapes.thinnest),
            bodies=storage.bodies.records,
            parts=storage.parts.records,
            static_tree=storage.tree(is_static=True),
            moving_tree=storage.tree(is_static=False),
            ignored_pairs=ignored_pairs,
            points=storage.points.records,
            joints=joint_records,
            rows=rows,
        )
        self.state = Pinned(state)
        self._must_search = True
        self._scratches: dict[int, Pinned[Scratch]] = {}  # by a thread's first contact
        self._make_room()

    def kernel(self, kernel: Any, *examples: Any) -> Callable[..., Any]:
        """A kernel that takes the state, and then arguments like these."""
        key = kernel, self.dimensions
        if key not in _entry_points:
            _entry_points[key] = entry_point(kernel, self.state, *examples)
        return _entry_points[key]

    # The stages of a step. Each finds its kernel just once.

    @cached_property
    def _apply_forces(self) -> Callable[..., None]:
        return self.kernel(integration.apply_forces, 0.0)

    @cached_property
    def _update_pairs(self) -> Callable[..., int]:
        return self.kernel(broad_phase.update_pairs, self._room, 0.0, True)

    @cached_property
    def _collide(self) -> Callable[..., float]:
        return self.kernel(narrow_phase.collide, self._scratch(0), 0, 0, 0.0, True)

    @cached_property
    def _plan(self) -> Callable[..., int]:
        return self.kernel(planning.plan, self._work, 0.0, 0.0)

    @cached_property
    def _solve(self) -> Callable[..., None]:
        return self.kernel(solver.solve, self._work, 0.0, 0.0)

    def apply_forces(self, dt: float) -> None:
        self._apply_forces(self.state.handle, dt)

    def fit_static_parts(self) -> None:
        self.kernel(broad_phase.fit_static_parts)(self.state.handle)
        self.storage.statics_have_moved = False
        self._must_search = True

    def broad_phase(self, dt: float) -> bool:
        """Returns False if a body has blown up."""
        count = self._update_pairs(self.state.handle, self._room.handle, dt, self._must_search)
        contacts = self.storage.contacts
        if count != contacts.count:
            if count == broad_phase.BLEW_UP:
                return False
            if count > len(contacts.room):
                self._must_search = True
                self.storage.reserve_contacts(count)
                self._make_room()
                return self.broad_phase(dt)
            contacts.count = count
            self.state.replace("contacts", contacts.records)
        self._must_search = False
        return True

    def narrow_phase(self, dt: float, is_new_step: bool) -> float:
        """Returns the longest step that is safe (s)."""
        count = self.storage.contacts.count
        piece = PAIRS_FOR_A_THREAD[self.dimensions]
        collide = self._collide
        if count <= piece:
            return collide(self.state.handle, self._scratches[0].handle, 0, count, dt, is_new_step)

        def collide_range(first: int, last: int) -> float:
            scratch = self._scratch(first).handle
            return collide(self.state.handle, scratch, first, last, dt, is_new_step)

        return min(in_parallel(collide_range, count, piece))

    def solve_and_move(self, span: float, dt: float) -> None:
        needed = self._plan(self.state.handle, self._work.handle, span, dt)
        if needed > len(self._work.value.constraints):
            for name, kind in ("manifolds", Manifold), ("constraints", ContactConstraint):
                self._work.replace(name, aligned_zeros(2 * needed, kind.dtype(self.dimensions)))
        self._solve(self.state.handle, self._work.handle, span, dt)

    # Working space

    def _make_room(self) -> None:
        """Enough for as many contacts as the storage has room for."""
        storage = self.storage
        self.state.replace("contacts", storage.contacts.records)
        self.state.replace("points", storage.points.records)
        self._room = Pinned(broad_phase.Room(storage.contacts.room))
        self._work = Pinned(
            workspace_for(self.state.value, len(storage.contacts.room), self._matrix)
        )

    def _scratch(self, first: int) -> Pinned[Scratch]:
        if first not in self._scratches:
            matches = Match.zeros(self.storage.points_each, self.dimensions)
            buffers = manifold_buffers(self.storage.shapes.most_corners, self.dimensions)
            self._scratches[first] = Pinned(Scratch(buffers, matches))
        return self._scratches[first]

    # The bodies in the order that they were added

    @cached_property
    def slots(self) -> np.ndarray:
        return np.array([body.slot for body in self._bodies], int)

    @cached_property
    def centroids(self) -> AnyVector:
        """One vector, whose components are arrays."""
        each = np.reshape([body.shape.centroid for body in self._bodies], (-1, self.dimensions))
        return KINDS[self.dimensions].vector(*each.T)

    @cached_property
    def dynamic(self) -> np.ndarray:
        """The slots of the dynamic bodies."""
        return np.flatnonzero(self.state.value.bodies["kind"] == DYNAMIC)

    @cached_property
    def radii(self) -> np.ndarray:
        """Theirs, as balls of the same volumes (m)."""
        volumes = np.array([self.storage.slots[slot].shape.volume for slot in self.dynamic])
        unit_ball = math.pi * (self.dimensions + 1) / 3  # its volume: π in 2D, and 4π/3 in 3D
        return (volumes / unit_ball) ** (1 / self.dimensions)


def workspace_for(state: State, contacts: int, matrix: np.ndarray) -> Workspace:
    """One with room for so many contacts. The engine gives it constraints when it needs them."""
    dimensions = len(state.gravity)
    bodies = len(state.bodies)
    links = contacts + len(state.joints)
    batches = min(bodies, MAX_BATCHES) + 1
    rows = MAX_ROWS + 16  # the last link may bring a few more

    def numbers(count: int, kind: Any = np.int64) -> np.ndarray:
        return np.empty(count, kind)

    bouncing = BounceSpace(
        waiting=numbers(contacts),
        first_end=numbers(bodies),
        next_end=numbers(2 * links),
        link_marks=np.zeros(links, np.int64),
        body_marks=np.zeros(bodies, np.int64),
        bodies=np.empty(2 * rows, BounceBody.dtype(dimensions)),
        rows=np.empty(rows, JacobianRow.dtype(dimensions)),
        details=np.empty(rows, BounceRow.dtype(dimensions)),
    )
    return Workspace(
        manifolds=Manifold.zeros(0, dimensions),
        constraints=ContactConstraint.zeros(0, dimensions),
        totals=Totals.zeros(1),
        parents=numbers(bodies),
        islands=Island.zeros(bodies),
        batches=Batch.zeros(batches),
        bodies=numbers(bodies, Index),
        joints=numbers(len(state.joints), Index),
        driven=np.flatnonzero(state.bodies["kind"] == DRIVEN),
        colours=numbers(bodies),
        listed=Listed.zeros(contacts),
        starts=numbers(batches * (OVERFLOW + 1) * MAX_POINTS + 1, Index),
        in_order=numbers(contacts, Index),
        lanes=numbers(contacts * WIDTH, Index),
        point_counts=numbers(contacts, Index),
        equalities=numbers(len(state.rows)),
        first_rows=numbers(bodies),
        matrix=matrix,
        bouncing=bouncing,
    )


def room_for_factor(rows: int, direct: bool) -> np.ndarray:
    """The direct solver may need a whole triangle of K."""
    if not direct:
        return np.empty(rows * MAX_JOINT_BLOCK)
    checks.count("the number of rows for the direct solver", rows, MAX_DIRECT_ROWS, least=0)
    return np.empty(rows * (rows // 2 + 1))


def pack_joints(
    joints: list[Joint], dimensions: int
) -> tuple[Records[JointState], Records[JacobianRow]]:
    """All the joints' records and rows, in two arrays. Each joint then looks at its own part."""
    records = _joined([joint._records for joint in joints], JointState.dtype(dimensions))
    rows = _joined([joint._rows for joint in joints], JacobianRow.dtype(dimensions))
    first = 0
    for number, joint in enumerate(joints):
        joint._records = records[number : number + 1]
        joint._rows = rows[first : first + len(joint._rows)]
        records["first_row"][number] = first
        first += len(joint._rows)
        records["last_row"][number] = first
    return records, rows


def _joined(arrays: list[np.ndarray], dtype: np.dtype) -> np.ndarray:
    """Joined as bytes, since NumPy is slow to compare the dtypes of records."""
    return np.frombuffer(bytearray().join(array.data for array in arrays), dtype)
