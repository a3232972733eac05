"""How obstacles enter an implicit solve: by the *penalty method*, as very stiff springs.

Each node is swept along its displacement u. Where it would hit an obstacle, the tangent plane there
becomes a spring that pushes the node back out, and the solve is repeated. A convex shape lies
wholly behind such a plane, so no displacement is too long and no wall too thin.

Friction is Coulomb's, with one change. Newton's method needs a slope, so a node that slips less
than a tiny *creep* distance gets a force in proportion to its slip.
"""

import numpy as np

from physlib.compiling import helper, lean_kernel
from physlib.compiling.records import Record, Records
from physlib.geometry.collide_and_slide import ROUNDING, Flight, Hit, collide_and_slide, hit_on
from physlib.geometry.obstacles import Obstacles
from physlib.geometry.surfaces import FAR, next_near
from physlib.impacts import Material
from physlib.soft.collisions import two_nearest
from physlib.soft.model import Model
from physlib.soft.nodes import Node
from physlib.vectors import AnyVector, length

PENALTY = 200  # how many times as stiff as a node's own elements and inertia a plane is
MAX_PLANES = 8  # for one node, in one solve
CREEP = 1e-4  # body lengths a second


class NodePath(Record):
    """A node's straight path through one solve (m)."""

    start: AnyVector
    displacement: AnyVector
    end: AnyVector  # where the obstacles let it get to
    inverse_mass: float  # 0 if it is pinned, and then nothing stops it


class TangentPlane(Record):
    """The plane that stands for one obstacle, as one node sees it."""

    normal: AnyVector
    gap: float  # m, from the start of the node's path. It is FAR while there is no plane.
    obstacle: int  # its number


@helper
def place_for(planes: Records[TangentPlane], obstacle: int) -> int:
    """The place among a node's planes for an obstacle, or −1 if it has one or there is no room.

    Its first choice is the same in every solve, so that its last normal force is found there.
    """
    for k in range(obstacle, obstacle + len(planes)):
        plane = planes[k % len(planes)]
        if plane.gap == FAR:
            return k % len(planes)
        if plane.obstacle == obstacle:
            break
    return -1


@lean_kernel
def add_planes(
    paths: Records[NodePath],
    obstacles: Obstacles,
    radius: float,
    skin: float,
    planes: Records[TangentPlane],
) -> None:
    """Give each node a plane for what it touches, or else for the first new thing in its way.

    ``planes`` has the same number of places for each node in turn.
    """
    count = len(obstacles.shapes)
    places = len(planes) // len(paths)
    core_radius = max(radius - skin, 0.0)
    for i, path in enumerate(paths):
        if path.inverse_mass == 0:
            continue
        own = planes[i * places : (i + 1) * places]
        first, _ = two_nearest(obstacles, path.start, core_radius)
        if first.gap >= 4 * skin or place_for(own, first.number) < 0:
            flight = Flight(path.start, path.displacement, path.start * 0.0, core_radius, 1.0)
            max_distance = length(path.displacement) + core_radius + 2 * skin
            first = Hit(-1, FAR, first.normal, FAR)
            k = next_near(obstacles, 0, count, path.start, max_distance)
            while k < count:
                if place_for(own, k) >= 0:
                    hit = hit_on(obstacles, k, flight, skin)
                    if hit.time < first.time:
                        first = hit
                k = next_near(obstacles, k + 1, count, path.start, max_distance)
        if first.number >= 0:
            plane = own[place_for(own, first.number)]
            plane.obstacle = first.number
            plane.normal = first.normal
            plane.gap = first.gap - skin - first.normal.dot(path.displacement) * first.time


@lean_kernel
def find_ends(paths: Records[NodePath], obstacles: Obstacles, radius: float, skin: float) -> None:
    """Follow each path, as a flight of one second, as far as the obstacles allow."""
    for path in paths:
        if path.inverse_mass == 0:
            path.end = path.start + path.displacement
        else:
            flight = Flight(path.start, path.displacement, path.displacement * 0.0, radius, 1.0)
            path.end = collide_and_slide(obstacles, flight, skin).position


@lean_kernel
def deepest_obstacle(nodes: Records[Node], obstacles: Obstacles, radius: float) -> Hit:
    """The obstacle that some node is furthest inside, or else nearest to."""
    worst, _ = two_nearest(obstacles, nodes[0].position, radius)
    for node in nodes:
        nearest, _ = two_nearest(obstacles, node.position, radius)
        if nearest.gap < worst.gap:
            worst = nearest
    return worst


def move_clear(model: Model) -> None:
    """Move a loose solid out of whatever it was placed in, as a whole, if there is room.

    To move out its nodes alone would load it like a spring: 1 mm would throw steel over a house.
    """
    nodes = model.nodes.copy()
    tolerance = 1e-10 * np.ptp(model.rest, axis=0).max()
    for _ in range(50):
        worst = deepest_obstacle(nodes, model.mesh.obstacles, model.settings.radius)
        if worst.gap > -tolerance:
            model.nodes["position"] = nodes["position"]
            return
        nodes["position"] -= np.array(worst.normal) * worst.gap


class PenaltyContacts:
    """The contacts of a solve of this ``duration`` (s). One that lasts for ever has no friction.

    Its arrays have a row for each node (n in the sums), and a column for each plane (k).
    """

    def __init__(self, model: Model, duration: float) -> None:
        position = model.nodes["position"]
        extent = np.ptp(position, axis=0).max()
        self.obstacles = model.mesh.obstacles
        self.radius = model.settings.radius
        self.history = model.history
        self.skin = 1e-10 * extent + 64 * ROUNDING * (np.abs(position).max() + self.obstacles.size)
        self.creep = CREEP * extent * min(duration, 1.0)
        material = Material(*self.obstacles.shapes["material"].T)
        self.obstacle_friction = np.asarray(material.friction) * (duration < np.inf)
        node_stiffness = model.mass * (model.omega_squared.mean() + 1 / duration**2)
        self.stiffness = PENALTY * node_stiffness[:, None]  # N/m

        shape = len(position), min(len(self.obstacles.shapes), MAX_PLANES)
        self.planes = TangentPlane.zeros(shape[0] * shape[1], model.dimensions)
        self.normals = self.planes["normal"].reshape(*shape, -1)
        self.gaps = self.planes["gap"].reshape(shape)
        self.gaps[:] = FAR
        self.planes["obstacle"].reshape(shape)[:] = np.arange(shape[1])

        self.paths = NodePath.zeros(len(position), model.dimensions)
        self.paths["start"] = position
        self.paths["inverse_mass"] = model.nodes["inverse_mass"]
        position[:] = self.end_positions(0 * position)  # so that no node starts inside anything
        self.paths["start"] = position
        self.sweep(0 * position)

        known = self.history.normal_force
        self.normal_force = known if known is not None and known.shape == shape else 0 * self.gaps
        self.restart()

    def depth(self, u: np.ndarray) -> np.ndarray:
        """How far (m) each node would be behind each of its planes, after the displacement u."""
        return -self.gaps - np.einsum("nki,ni->nk", self.normals, u)

    def _aim_paths(self, u: np.ndarray) -> None:
        """Lay the paths along u, less the little that the planes' springs let the nodes sink in."""
        displacement = self.paths["displacement"]
        displacement[:] = u
        for k in np.flatnonzero((self.gaps < FAR).any(axis=0)):
            sunk = np.maximum(self.depth(displacement)[:, k, None], 0)
            displacement += self.normals[:, k] * sunk

    def sweep(self, u: np.ndarray) -> bool:
        """Add planes for whatever is in the way of u. Returns whether anything was."""
        before = (self.gaps < FAR).sum()
        self._aim_paths(u)
        add_planes(self.paths, self.obstacles, self.radius, self.skin, self.planes)
        self.friction = self.obstacle_friction[self.planes["obstacle"]].reshape(self.gaps.shape)
        return bool((self.gaps < FAR).sum() > before)

    def end_positions(self, u: np.ndarray) -> np.ndarray:
        """Where the nodes get to. Even after a solve that failed, none is beyond an obstacle."""
        self._aim_paths(u)
        find_ends(self.paths, self.obstacles, self.radius, self.skin)
        return self.paths["end"].copy()

    def update(self, u: np.ndarray) -> bool:
        """Take in a solve's result. Returns whether the planes or the friction have changed."""
        normal_force = self.stiffness * np.maximum(self.depth(u), 0)
        friction_change = (np.abs(normal_force - self.normal_force) * self.friction).sum()
        self.normal_force = normal_force
        self.history.normal_force = normal_force
        return self.sweep(u) or friction_change > 0.02 * (normal_force * self.friction).sum()

    def restart(self) -> None:
        """Forget the last guess, as Newton's method begins."""
        self.last_slip: np.ndarray | None = None
        self.active_set = b""  # which contacts touch, and which slide
        self.unchanged = False  # whether the last two guesses have the same active set

    def forces(self, u: np.ndarray, line_search: bool) -> tuple[np.ndarray, np.ndarray]:
        """The planes' force on each node (N), and its stiffness (N/m) as (nodes, d, d).

        Coulomb's limit comes from the normal force of the solve before. Plain Newton converges
        sooner with two hints: at first a node within a skin of its plane counts as touching,
        and later one whose slip has turned back counts as stuck. A line search can have neither,
        since it needs the force to depend on u alone.
        """
        depth = self.depth(u)
        touching = depth > (-self.skin if self.last_slip is None and not line_search else 0)
        onto_normal = self.normals[..., :, None] * self.normals[..., None, :]  # projections
        onto_plane = np.eye(u.shape[1]) - onto_normal

        slip = np.einsum("nkij,nj->nki", onto_plane, u)
        distance = np.linalg.norm(slip, axis=-1)
        friction_limit = self.friction * self.normal_force * (self.gaps < FAR)
        sliding = (distance > self.creep) & (friction_limit > 0)
        if self.last_slip is not None and not line_search:
            sliding &= (slip * self.last_slip).sum(axis=-1) >= 0
        distance = np.where(sliding, distance, self.creep)
        direction = slip / distance[..., None]  # shorter than 1 while it sticks

        active_set = touching.tobytes() + sliding.tobytes()
        self.unchanged = active_set == self.active_set
        self.active_set = active_set
        self.last_slip = slip * sliding[..., None]

        force = np.einsum("nk,nki->ni", self.stiffness * depth * touching, self.normals)
        force -= np.einsum("nk,nki->ni", friction_limit, direction)
        # Sliding further does not add to the friction, so next to no stiffness lies along the slip.
        onto_plane -= np.einsum("nk,nki,nkj->nkij", 0.999 * sliding, direction, direction)
        normal_stiffness = np.einsum("nk,nkij->nij", self.stiffness * touching, onto_normal)
        friction_stiffness = np.einsum("nk,nkij->nij", friction_limit / distance, onto_plane)
        return force, normal_stiffness + friction_stiffness
