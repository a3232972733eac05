"""Bookkeeping: the arrays that one soft body needs to meet the bodies of its world."""

from typing import Any

import numpy as np

from physlib.compiling.records import Records
from physlib.rigid import Body, World
from physlib.rotations import matrices
from physlib.soft.coupling import broad_phase, solver
from physlib.soft.coupling.state import SKIN, BodyCopy, Contact, Neighbour, Part, Pin, Simplex
from physlib.soft.meshes import Surface

BURIED = 0.01  # of the detail. A node that is deeper than this was put there on purpose.
JUMP = 0.05  # of the detail. A pin that is farther from its anchor has been moved by hand.


def parts_of(world: World) -> tuple[Records[Part], Records[Neighbour]]:
    """Every convex part, body by body, and the sizes of the body in each slot."""
    records = world.records
    tables = world.tables  # which also lays the records out
    filled = np.array([body is not None for body in world.slots], bool)
    counts = (records["last_shape"].astype(int) - records["first_shape"]) * filled
    neighbours = Neighbour.zeros(len(counts), world.dimensions)
    neighbours["last_part"] = np.cumsum(counts)
    neighbours["first_part"] = np.cumsum(counts) - counts
    parts = Part.zeros(counts.sum(), world.dimensions)
    broad_phase.measure_parts(records, tables, neighbours, parts)
    return parts, neighbours


def simplices_of(surface: Surface, nodes: int) -> Records[Simplex]:
    """Every node, and then the surface's segments and triangles."""
    kinds = np.arange(nodes)[:, None], surface.segments, surface.triangles
    filled = [np.pad(rows, ((0, 0), (0, 3 - rows.shape[1])), mode="edge") for rows in kinds]
    simplices = Simplex.zeros(sum(map(len, kinds)))
    simplices["a"], simplices["b"], simplices["c"] = np.concatenate(filled).T
    simplices["size"] = np.repeat([1, 2, 3], [len(rows) for rows in kinds])
    simplices["left"] = simplices["right"] = simplices["a"]
    segments = simplices[nodes : nodes + len(surface.segments)]
    segments["left"], segments["right"] = surface.wings.T
    return simplices


class Partner:
    """One soft body of a world, with its pins and its contacts."""

    def __init__(self, soft: Any, world: World) -> None:
        self.soft = soft
        self.world = world
        self.contacts = Contact.zeros(0, world.dimensions)
        self.active = np.zeros(0, np.int64)
        self.active_count = 0
        self.list_holds = 0.0  # s
        self._surface: Surface | None = None
        self._laid_out_for: tuple[int, float, int] | None = None
        self._last_position = soft.position
        self._exempt_for = b""  # which nodes were pinned
        self._exempt_from: dict[Body, np.ndarray] = {}

    def begin_step(self, moved: np.ndarray) -> None:
        """Take account of what was done by hand. ``moved`` lists the slots of such bodies."""
        if not np.array_equal(self._last_position, self.soft.nodes["position"]):
            self.contacts = self.contacts[:0]
        elif len(moved):  # what a contact remembers would take a jump for a hit
            self.contacts = self.contacts[~np.isin(self.contacts["slot"], moved)]
        self.lay_out()
        self.neighbours["padding"] = 0
        if len(self.pins):
            self._follow_jumps()

    def end_step(self) -> None:
        self._last_position = self.soft.position
        self.soft._require_calm()

    def lay_out(self) -> None:
        """Make the arrays afresh if the bodies, the pins or the surface have changed."""
        soft = self.soft
        surface = soft._surface()
        present = self.world.version, soft.radius, soft._pinnings
        if surface is not self._surface:
            self.simplices = simplices_of(surface, len(soft.nodes))
        elif present == self._laid_out_for:
            return
        self.parts, self.neighbours = parts_of(self.world)
        self.spacing = min(surface.spacing, self.parts["radius"].max(initial=0.0))
        detail = np.minimum(self.neighbours["detail"], self.spacing)
        self.neighbours["detail"] = detail
        self.neighbours["thickness"] = np.maximum(SKIN * detail, soft.radius)
        self._list_pins()
        self._list_exempt()
        self._surface = surface
        self._laid_out_for = present

    def _list_pins(self) -> None:
        anchors = self.soft._live_anchors()
        self.pins = Pin.zeros(len(anchors), self.world.dimensions)
        if anchors:
            self.pins["node"] = list(anchors)
            self.pins["slot"] = [body.slot for body, _ in anchors.values()]
            self.pins["anchor"] = [anchor for _, anchor in anchors.values()]

    def _list_exempt(self) -> None:
        """The table of which nodes pass through which bodies. Its first row is for none."""
        pinned = self.soft.pinned.tobytes() + self.pins["slot"].tobytes()
        known = self._exempt_from if pinned == self._exempt_for else {}
        holders = {self.world.slots[slot] for slot in np.unique(self.pins["slot"])}
        any_fixed = (self.soft.nodes["inverse_mass"] == 0).any()
        bodies = [b for b in self.world.bodies if b in holders or any_fixed and b.kind != "dynamic"]
        self._exempt_from = {b: known[b] if b in known else self._exempt_nodes(b) for b in bodies}
        self._exempt_for = pinned
        masks = {body.slot: mask for body, mask in self._exempt_from.items() if mask.any()}
        self.exempt = np.array([np.zeros(len(self.soft.nodes), bool), *masks.values()])
        self.neighbours["exempt"][list(masks)] = 1 + np.arange(len(masks))

    def _exempt_nodes(self, body: Body) -> np.ndarray:
        """Those that are pinned to a body or in it, and then all that are buried in it too.

        A flag's edge is often inside its pole, and a rope is tied to the centre of a ball.
        """
        nodes = self.soft.nodes
        neighbour = self.neighbours[body.slot]
        parts = self.parts[neighbour.first_part : neighbour.last_part]
        distances = np.full(len(nodes), neighbour.thickness)
        broad_phase.find_distances(nodes, self.world.records, parts, self.world.tables, distances)
        held = (nodes["inverse_mass"] == 0) & (distances < neighbour.thickness)
        held[self.pins["node"][self.pins["slot"] == body.slot]] = True
        buried = distances < -BURIED * neighbour.detail
        return held | buried if held.any() else held

    def _follow_jumps(self) -> None:
        """A node goes along with a body that is moved by hand, and gets no speed from that."""
        nodes = self.soft.nodes
        pins = self.pins
        records = self.world.records
        rotations = matrices(records["rotation"][pins["slot"]])
        anchors = records["position"][pins["slot"]]
        anchors += np.einsum("pij,pj->pi", rotations, pins["anchor"])
        errors = np.linalg.norm(anchors - nodes["position"][pins["node"]], axis=1)
        jumped = errors > JUMP * self.neighbours["detail"][pins["slot"]]
        nodes["position"][pins["node"][jumped]] = anchors[jumped]

    def longest_substep(self, last_h: float) -> float:
        """That which the speeds allow (s), after a substep of ``last_h``."""
        longest, self.list_holds = broad_phase.time_limits(
            self.soft.nodes, self.world.records, self.neighbours, last_h
        )
        return longest

    def update_contacts(self, h: float) -> None:
        """List the contacts again, unless the list will hold for the coming substep."""
        if self.list_holds > 2 * h:
            return
        world = self.world
        old = self.contacts
        mesh = self.soft.nodes, self.simplices, self.exempt
        bodies = world.records, self.neighbours, self.parts, world.tables
        count = len(self.contacts) + 1
        contacts = self.contacts[:0]
        while count > len(contacts):
            contacts = Contact.zeros(count + count // 2, world.dimensions)
            count = broad_phase.list_contacts(*mesh, *bodies, contacts, self.spacing, h)
        self.contacts = contacts[:count]
        self.active = np.zeros(count, np.int64)
        _, now, before = np.intersect1d(self.contacts["key"], old["key"], return_indices=True)
        for name in "normal", "normal_force", "friction_force":
            self.contacts[name][now] = old[name][before]

    def prepare(self, copies: Records[BodyCopy], gravity: float, h: float) -> None:
        self.active_count = 0
        if len(self.contacts) or len(self.pins):
            bodies = copies, self.neighbours, self.world.tables
            self.active_count = solver.prepare(
                self.soft.nodes, *bodies, self.contacts, self.pins, self.active, gravity, h
            )

    def solve(self, copies: Records[BodyCopy], h: float) -> None:
        if self.active_count or len(self.pins):
            active = self.active[: self.active_count]
            solver.solve(self.soft.nodes, copies, self.contacts, self.pins, active, h)
