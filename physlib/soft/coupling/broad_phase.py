"""Which simplices are near which features, and how long a substep may be.

Contacts are listed with some *padding*, so that the list holds until things have moved that far.
"""

import math

import numpy as np

from physlib.compiling import helper, uncounted_kernel
from physlib.compiling.records import Records
from physlib.geometry.proxies import ShapeTables
from physlib.geometry.surfaces import from_segment, nearest_surface
from physlib.rigid.state import BodyState
from physlib.soft.coupling.features import edge_count, edge_of
from physlib.soft.coupling.state import EDGE, VERTEX, WHOLE, Contact, Neighbour, Part, Simplex
from physlib.soft.nodes import Node
from physlib.vectors import AnyVector, length

TRAVEL = 0.2  # the fraction of the finest detail that things may move in a substep
PADDING = 0.4  # as a fraction of the mesh's spacing, at least
SUBSTEPS_PER_LIST = 4  # at least, unless things speed up


@uncounted_kernel
def measure_parts(
    bodies: Records[BodyState],
    tables: ShapeTables,
    neighbours: Records[Neighbour],
    parts: Records[Part],
) -> None:
    """Put a ball round each part, and find each body's sizes from those of its parts."""
    for slot, neighbour in enumerate(neighbours):
        count = neighbour.last_part - neighbour.first_part
        for number in range(count):
            part = parts[neighbour.first_part + number]
            part.slot = slot
            part.shape = bodies[slot].first_shape + number
            core = tables.shapes[part.shape]
            vertices = tables.vertices[core.first_vertex : core.last_vertex]
            for vertex in vertices:
                part.center += vertex.point / len(vertices)
            for vertex in vertices:
                part.radius = max(part.radius, length(vertex.point - part.center) + core.radius)
                neighbour.extent = max(neighbour.extent, length(vertex.point))
                neighbour.radius = max(neighbour.radius, length(vertex.point) + core.radius)
            neighbour.detail += part.radius / count


@helper
def bounds_of(nodes: Records[Node]) -> tuple[AnyVector, float, AnyVector, float]:
    """A ball round the positions, and one round the velocities, each as a centre and a radius."""
    center = nodes[0].position * 0.0
    mean_velocity = center
    for node in nodes:
        center += node.position
        mean_velocity += node.velocity
    center = center / len(nodes)
    mean_velocity = mean_velocity / len(nodes)
    radius_squared = 0.0
    spread_squared = 0.0
    for node in nodes:
        offset = node.position - center
        drift = node.velocity - mean_velocity
        radius_squared = max(radius_squared, offset.dot(offset))
        spread_squared = max(spread_squared, drift.dot(drift))
    return center, math.sqrt(radius_squared), mean_velocity, math.sqrt(spread_squared)


@uncounted_kernel
def time_limits(
    nodes: Records[Node], bodies: Records[BodyState], neighbours: Records[Neighbour], last_h: float
) -> tuple[float, float]:
    """The longest substep (s) that the speeds allow, and the time for which the list still holds.

    A contact takes its surfaces to be flat, so things that are close may move only a little.
    """
    center, radius, mean_velocity, spread = bounds_of(nodes)
    longest = math.inf
    list_holds = math.inf
    for slot, neighbour in enumerate(neighbours):
        if neighbour.first_part == neighbour.last_part:
            continue
        body = bodies[slot]
        turning = length(body.spin) * neighbour.extent
        speed = length(body.velocity - mean_velocity) + spread + turning + 1e-100
        apart = length(body.position - center) - radius - neighbour.radius
        neighbour.distance = apart - neighbour.thickness
        neighbour.padding -= max(speed, neighbour.speed) * last_h
        neighbour.speed = speed
        longest = min(longest, max(TRAVEL * neighbour.detail, neighbour.distance / 4) / speed)
        list_holds = min(list_holds, neighbour.padding / speed)
    return longest, list_holds


@helper
def add_contact(
    contacts: Records[Contact], count: int, simplex: Simplex, part: Part, kind: int, feature: int
) -> int:
    """Write one more, if there is room. Returns the new count either way."""
    if count < len(contacts):
        contact = contacts[count]
        contact.a = simplex.a
        contact.b = simplex.b
        contact.c = simplex.c
        contact.size = simplex.size
        contact.left = simplex.left
        contact.right = simplex.right
        contact.slot = part.slot
        contact.shape = part.shape
        contact.kind = kind
        contact.feature = feature
        key = 0
        for n in int(simplex.a), int(simplex.b), int(simplex.c):
            key = (key * 1_000_003 + np.int64(n)) % 2**40
        for m in part.slot, part.shape, 3 * feature + kind:
            key = (key * 1_000_003 + m) % 2**40
        contact.key = key
    return count + 1


@helper
def add_features(
    tables: ShapeTables,
    contacts: Records[Contact],
    count: int,
    simplex: Simplex,
    part: Part,
    point: AnyVector,
    within: float,
) -> int:
    """Pair a simplex with what is ``within`` a distance (m) of a point, in the body's axes."""
    if nearest_surface(tables, part.shape, point).distance > within:
        return count
    if simplex.size == 1:
        return add_contact(contacts, count, simplex, part, np.int64(WHOLE), np.int64(0))
    core = tables.shapes[part.shape]
    for number in range(core.last_vertex - core.first_vertex):
        vertex = tables.vertices[core.first_vertex + number].point
        if length(point - vertex) < within + core.radius:
            count = add_contact(contacts, count, simplex, part, np.int64(VERTEX), number)
    for number in range(edge_count(tables, part.shape) if simplex.size == 2 else 0):
        start, along = edge_of(tables, part.shape, number)
        if length(from_segment(point, start, start + along)) < within + core.radius:
            count = add_contact(contacts, count, simplex, part, np.int64(EDGE), number)
    return count


@uncounted_kernel
def list_contacts(
    nodes: Records[Node],
    simplices: Records[Simplex],
    exempt: np.ndarray,
    bodies: Records[BodyState],
    neighbours: Records[Neighbour],
    parts: Records[Part],
    tables: ShapeTables,
    contacts: Records[Contact],
    spacing: float,
    h: float,
) -> int:
    """Fill ``contacts`` with the pairs that may meet soon. Returns how many there are."""
    center, radius, _, _ = bounds_of(nodes)
    count = np.int64(0)
    for neighbour in neighbours:
        padding = max(PADDING * spacing, (SUBSTEPS_PER_LIST + 2) * neighbour.speed * h)
        neighbour.padding = max(padding, neighbour.distance)
        if neighbour.distance > padding:
            continue
        within = padding + neighbour.thickness
        passes = exempt[neighbour.exempt]
        for part in parts[neighbour.first_part : neighbour.last_part]:
            body = bodies[part.slot]
            part_center = body.position + body.rotation.rotate(part.center)
            if length(part_center - center) > radius + part.radius + within:
                continue
            for simplex in simplices:
                a = nodes[simplex.a].position
                b = nodes[simplex.b].position
                c = nodes[simplex.c].position
                middle = (a + b + c) / 3 if simplex.size == 3 else (a + b) / 2
                to_a, to_b, to_c = a - middle, b - middle, c - middle
                reach = math.sqrt(max(to_a.dot(to_a), to_b.dot(to_b), to_c.dot(to_c))) + within
                offset = middle - part_center
                if offset.dot(offset) > (part.radius + reach) ** 2:
                    continue
                if not (passes[simplex.a] or passes[simplex.b] or passes[simplex.c]):
                    point = body.rotation.inverse().rotate(middle - body.position)
                    count = add_features(tables, contacts, count, simplex, part, point, reach)
    return count


@uncounted_kernel
def find_distances(
    nodes: Records[Node],
    bodies: Records[BodyState],
    parts: Records[Part],
    tables: ShapeTables,
    distances: np.ndarray,
) -> None:
    """Lower each node's entry in ``distances`` (m) to its distance from any of these parts."""
    for part in parts:
        body = bodies[part.slot]
        for n, node in enumerate(nodes):
            point = body.rotation.inverse().rotate(node.position - body.position)
            if length(point - part.center) - part.radius < distances[n]:
                distance = nearest_surface(tables, part.shape, point).distance
                distances[n] = min(distances[n], distance)
