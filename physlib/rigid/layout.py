"""Bookkeeping for the solver: its working space, and the order in which it visits things.

There is no physics here. The solver allocates nothing, so each list that it needs is made in a
``Workspace``.

The contacts are solved in *bundles* of ``WIDTH``, one in each SIMD lane. Two in one bundle must not
act on the same dynamic body, or one's impulse would overwrite the other's. So the contacts are
*coloured*, as countries on a map are: each gets the first colour that neither of its bodies has
yet. They are then sorted by colour, and each colour is cut into bundles.

Source: Catto, "SIMD Matters" (2024).
"""

from typing import NamedTuple

import numpy as np

from physlib.compiling import helper
from physlib.compiling.lanes import WIDTH
from physlib.compiling.records import Index, Record, Records, signed
from physlib.geometry.manifold_points import max_manifold_points
from physlib.rigid.contacts import Contacts
from physlib.rigid.state import (
    DYNAMIC,
    EQUALITY,
    Batch,
    Contact,
    ContactConstraint,
    Island,
    JacobianRow,
    Manifold,
    State,
)
from physlib.vectors import AnyVector, Spin

NO_ISLAND = NO_BATCH = -1
MAX_BATCHES = 6000  # more than there are different ways to take a step
OVERFLOW = 62  # the colour of a contact whose bodies have all the others. It is bundled alone.
MAX_JOINT_BLOCK = 6  # the rows with C = 0 that one joint may have, as a weld has in 3D


class Totals(Record):
    batches: int
    colours: int  # that are in use
    listed: int  # contacts that have points
    bounces: int  # how many there have been, which gives each a mark of its own


class Listed(Record):
    """A contact that has points, with what it is sorted by."""

    contact: Index
    island: Index
    colour: Index
    point_count: Index
    key: Index


class BounceRow(Record):
    """What a bounce knows of one of its rows, apart from the Jacobian."""

    contact: int  # or −1, for a joint's row
    point: int
    restitution: float
    effective_mass: float  # kg
    gained: float  # the velocity that forces add before the hit (m/s)
    friction_impulse: AnyVector  # N·s


class BounceBody(Record):
    """A body that takes part in a bounce, and its motion before it."""

    number: int
    velocity: AnyVector
    spin: Spin


class BounceSpace(NamedTuple):
    """For ``restitution.py``. A *link* is a contact, or else a joint: those are numbered after."""

    waiting: np.ndarray  # contacts that are about to bounce
    first_end: np.ndarray  # for each body, the start of a linked list of its links' ends
    next_end: np.ndarray  # for each end. Link k has the ends 2k and 2k + 1.
    link_marks: np.ndarray  # the last bounce that each link took part in
    body_marks: np.ndarray
    bodies: Records[BounceBody]
    rows: Records[JacobianRow]
    details: Records[BounceRow]


class Workspace(NamedTuple):
    manifolds: Records[Manifold]  # these two hold only the batch that is being solved
    constraints: Records[ContactConstraint]
    totals: Records[Totals]
    parents: np.ndarray  # of each body, for union-find, or ``NO_ISLAND`` if it is not dynamic
    islands: Records[Island]  # at the number of each one's root
    batches: Records[Batch]
    bodies: np.ndarray  # their numbers, batch after batch
    joints: np.ndarray
    driven: np.ndarray  # all the driven bodies
    colours: np.ndarray  # for each body, a bit for each colour that its contacts have
    listed: Records[Listed]
    starts: np.ndarray  # for a counting sort of those
    in_order: np.ndarray  # which gives this list of them
    lanes: np.ndarray  # the contact in each lane of each bundle
    point_counts: np.ndarray  # the most that any contact in each bundle has
    equalities: np.ndarray  # a batch's rows with C = 0
    first_rows: np.ndarray  # for each body, the first of those that acts on it
    matrix: np.ndarray  # the Cholesky factor of the joints' matrix K: see ``joint_solver.py``
    bouncing: BounceSpace


@helper
def bodies_of(work: Workspace, batch: Batch) -> np.ndarray:
    return work.bodies[batch.first_body : batch.last_body]


@helper
def joints_of(work: Workspace, batch: Batch) -> np.ndarray:
    return work.joints[batch.first_joint : batch.last_joint]


@helper
def list_members(state: State, work: Workspace) -> None:
    """Fill the lists of bodies and joints. Each batch's ``last`` comes in as its count of them."""
    bodies = joints = 0
    for batch in work.batches[: work.totals[0].batches]:
        batch.first_body, bodies = bodies, bodies + batch.last_body
        batch.first_joint, joints = joints, joints + batch.last_joint
        batch.last_body = batch.first_body
        batch.last_joint = batch.first_joint
    for i, body in enumerate(state.bodies):
        if body.kind == DYNAMIC and work.islands[body.island].batch != NO_BATCH:
            batch = work.batches[work.islands[body.island].batch]
            work.bodies[batch.last_body] = i
            batch.last_body += 1
    for j, joint in enumerate(state.joints):
        number = work.islands[island_of(state, joint.a, joint.b)].batch
        if number != NO_BATCH:
            batch = work.batches[number]
            work.joints[batch.last_joint] = j
            batch.last_joint += 1


@helper
def island_of(state: State, a: int, b: int) -> int:
    """That of whichever of a pair's bodies is dynamic."""
    return state.bodies[a].island if state.bodies[a].kind == DYNAMIC else state.bodies[b].island


# The order of the contacts


@helper
def colour_and_list(work: Workspace, contact: Contact, c: int) -> None:
    """A contact keeps its colour if it can, since a changing order would keep a pile trembling."""
    taken = work.colours[contact.a] | work.colours[contact.b]
    colour = signed(contact.colour)
    if taken >> colour & 1 or colour == OVERFLOW:
        colour = 0
        while taken >> colour & 1 and colour < OVERFLOW:
            colour += 1
        contact.colour = colour
    work.colours[contact.a] |= (work.parents[contact.a] != NO_ISLAND) << colour
    work.colours[contact.b] |= (work.parents[contact.b] != NO_ISLAND) << colour
    totals = work.totals[0]
    totals.colours = max(totals.colours, contact.colour + 1)
    listed = work.listed[totals.listed]
    listed.contact = c
    listed.colour = contact.colour
    listed.point_count = contact.point_count
    totals.listed += 1


@helper
def sort_contacts(work: Workspace, points_each: int) -> None:
    """A counting sort by batch, colour and count of points. Each key ends at ``starts[key]``."""
    totals = work.totals[0]
    starts = work.starts[: totals.batches * totals.colours * points_each + 1]
    for key in range(len(starts)):
        starts[key] = 0
    for listed in work.listed[: totals.listed]:
        listed.key = key_of(work, listed, points_each)
        starts[listed.key] += 1
    start = 0
    for key in range(len(starts)):
        starts[key], start = start, start + starts[key]
    for listed in work.listed[: totals.listed]:
        work.in_order[starts[listed.key]] = listed.contact
        starts[listed.key] += 1


@helper
def key_of(work: Workspace, listed: Listed, points_each: int) -> int:
    """Those that are asleep come after all the batches."""
    totals = work.totals[0]
    batch = work.islands[listed.island].batch
    if batch == NO_BATCH:
        return totals.batches * totals.colours * points_each
    return (batch * totals.colours + listed.colour) * points_each + listed.point_count - 1


@helper
def bundle_contacts(state: State, work: Workspace) -> int:
    """Cut each batch's colours into bundles. Returns the most constraints that a batch needs."""
    points_each = max_manifold_points(len(state.gravity))
    sort_contacts(work, points_each)
    colours = work.totals[0].colours
    most = bundles = first = 0
    for number, batch in enumerate(work.batches[: work.totals[0].batches]):
        batch.first_bundle = bundles
        constraints = 0
        for colour in range(colours):
            ends = work.starts[(number * colours + colour) * points_each :]
            point_count = 1
            while first < ends[points_each - 1]:
                last = min(first + (1 if colour == OVERFLOW else WIDTH), ends[points_each - 1])
                for lane in range(WIDTH):  # spare lanes repeat the last, which does no harm
                    work.lanes[bundles * WIDTH + lane] = work.in_order[min(first + lane, last - 1)]
                while ends[point_count - 1] < last:
                    point_count += 1
                work.point_counts[bundles] = point_count
                constraints += point_count
                bundles += 1
                first = last
        batch.last_bundle = bundles
        most = max(most, constraints)
    return most


@helper
def contacts_of(work: Workspace, batch: Batch) -> Contacts:
    """A batch's bundles, each with its range of constraints."""
    manifolds = work.manifolds[: batch.last_bundle - batch.first_bundle]
    count = 0
    for m, manifold in enumerate(manifolds):
        manifold.first = count
        count += work.point_counts[batch.first_bundle + m]
        manifold.last = count
    numbers = work.lanes[batch.first_bundle * WIDTH : batch.last_bundle * WIDTH]
    return Contacts(numbers, manifolds, work.constraints[:count])


# The joints' rows, and where the matrix K keeps each


@helper
def list_equalities(state: State, work: Workspace, batch: Batch) -> int:
    """The numbers of a batch's rows with C = 0, in the order of K's rows and columns."""
    count = 0
    for j in joints_of(work, batch):
        joint = state.joints[j]
        for number in range(joint.first_row, joint.last_row):
            if state.rows[number].kind == EQUALITY:
                work.equalities[count] = number
                count += 1
    find_skylines(state, work.equalities[:count], work.first_rows)
    return count


@helper
def find_skylines(state: State, equalities: np.ndarray, first_rows: np.ndarray) -> None:
    """A row's skyline is the first row of its block that acts on one of its bodies.

    K is zero before that column, and so is its factor. Only the rest is stored, row after row.
    """
    for number in equalities:
        row = state.rows[number]
        first_rows[row.a] = first_rows[row.b] = len(equalities)  # none yet
    stored = 0
    for i in range(len(equalities)):
        row = state.rows[equalities[i]]
        row.skyline = skyline_within_joint(state, equalities, i)
        if state.settings.direct:
            for body in row.a, row.b:
                if state.bodies[body].inverse_mass > 0:
                    first_rows[body] = min(first_rows[body], i)
                    row.skyline = min(row.skyline, first_rows[body])
        row.matrix_offset = stored - row.skyline
        stored += i - row.skyline + 1


@helper
def skyline_within_joint(state: State, equalities: np.ndarray, i: int) -> int:
    """That of the row before, if this row goes on with the same joint. Otherwise it is its own."""
    if i == 0 or equalities[i] != equalities[i - 1] + 1:
        return i
    row = state.rows[equalities[i]]
    before = state.rows[equalities[i - 1]]
    has_same_bodies = row.a == before.a and row.b == before.b
    return before.skyline if has_same_bodies and i - before.skyline < MAX_JOINT_BLOCK else i
