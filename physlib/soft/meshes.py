"""Questions about a mesh of triangles or tetrahedra. A *facet* is an element's edge or face."""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components


def volumes_and_gradients(nodes: np.ndarray, elements: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each element's area or volume, and the gradient (1/m) of each corner's shape function.

    A shape function is 1 at its own corner, and falls evenly to 0 on the opposite facet. With the
    edges from corner 0 as the columns of D₀, the rows of D₀⁻¹ are the other corners' gradients.
    The shape functions add up to 1 everywhere, so their gradients add up to zero.
    """
    size = nodes.shape[1]
    edges = nodes[elements[:, 1:]] - nodes[elements[:, :1]]
    volumes = np.abs(np.linalg.det(edges)) / math.factorial(size)
    flat = volumes <= 1e-10 * np.abs(edges).max(axis=(1, 2)) ** size
    if flat.any():
        first = int(np.argmax(flat))
        what = "area" if size == 2 else "volume"
        raise ValueError(
            f"elements[{first}] is degenerate: nodes {elements[first].tolist()} enclose no {what}"
        )
    others = np.linalg.inv(edges).swapaxes(1, 2)
    return volumes, np.concatenate([-others.sum(axis=1, keepdims=True), others], axis=1)


def facets(elements: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those that two elements share, (facets, 2, corners), and the rest, (facets, corners).

    Each is given by its *corners*, which are indices into ``elements.ravel()``.
    """
    width = elements.shape[1]
    node_at = elements.ravel()
    without_one = np.array([np.delete(np.arange(width), k) for k in range(width)])
    corners = (np.arange(0, node_at.size, width)[:, None, None] + without_one).reshape(
        -1, width - 1
    )
    # Sort each facet's corners by node, and then the facets, so that two of a kind lie together.
    corners = np.take_along_axis(corners, np.argsort(node_at[corners], axis=1), axis=1)
    corners = corners[np.lexsort(node_at[corners].T)]
    first = np.flatnonzero((node_at[corners[1:]] == node_at[corners[:-1]]).all(axis=1))
    both = np.column_stack([first, first + 1])
    return corners[both], np.delete(corners, both.ravel(), axis=0)


def boundary(nodes: np.ndarray, elements: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The facets on the outside, as indices of nodes, and the element of each.

    In 3D each turns anticlockwise, seen from outside.
    """
    corners = facets(elements)[1]
    outer = elements.ravel()[corners]
    owners = corners[:, 0] // elements.shape[1]
    inward = np.linalg.det(nodes[outer] - nodes[elements[owners]].mean(axis=1, keepdims=True)) < 0
    outer[inward] = outer[inward, ::-1]
    return outer, owners


class Surface(NamedTuple):
    """What rigid bodies can touch, besides the nodes. Each row holds indices of nodes."""

    segments: np.ndarray
    wings: np.ndarray  # the far corners of the two triangles on each segment, or else its start
    triangles: np.ndarray  # none in 2D
    spacing: float  # m: the length of a typical segment, at rest


def sides_of(triangles: np.ndarray) -> np.ndarray:
    """The three sides of each triangle in turn, each with its lower index first."""
    return np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=-1).reshape(-1, 2))


def surface_of(rest: np.ndarray, triangles: np.ndarray, strings: np.ndarray) -> Surface:
    """Some triangles, of which only the outline counts in 2D, and ``strings``, which are pairs."""
    count = len(rest)
    keys, uses = np.unique(sides_of(triangles) @ (count, 1), return_counts=True)
    if rest.shape[1] == 2:
        keys, triangles = keys[uses == 1], triangles[:0]
    keys = np.union1d(keys, np.sort(strings) @ (count, 1))
    segments = np.column_stack(np.divmod(keys, count))
    lengths = np.linalg.norm(rest[segments[:, 1]] - rest[segments[:, 0]], axis=1)
    spacing = np.median(lengths[lengths > 0]) if lengths.any() else math.inf
    wings = segments[:, [0, 0]]
    on_segment = np.searchsorted(keys, sides_of(triangles) @ (count, 1))
    opposite = np.roll(triangles, -1, axis=1).ravel()  # the corner that each side lacks
    wings[on_segment, 0] = opposite  # of two triangles on one segment, the last stays
    wings[on_segment[::-1], 1] = opposite[::-1]
    return Surface(segments, wings, np.asarray(triangles), float(spacing))


def connected_groups(pairs: np.ndarray, count: int) -> np.ndarray:
    """A label for each of ``count`` things, the same for all that these pairs connect."""
    links = sparse.coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def pieces(elements: np.ndarray) -> np.ndarray:
    """The piece that each element is in. Elements that share a facet are in one piece."""
    return connected_groups(facets(elements)[0][..., 0] // elements.shape[1], len(elements))


def lumped_masses(elements: np.ndarray, masses: np.ndarray) -> np.ndarray:
    """Each node's mass (kg), when each element's mass is divided equally among its corners."""
    width = elements.shape[1]
    return np.bincount(elements.ravel(), masses.repeat(width) / width)


def springs_along_sides(triangles: np.ndarray, springs: np.ndarray, nodes: int) -> np.ndarray:
    """The index of the spring along each side of each triangle, or one past the last for none."""
    side_keys = sides_of(triangles).reshape(-1, 3, 2) @ (nodes, 1)  # one number for each pair
    spring_keys = np.sort(springs) @ (nodes, 1)
    order = np.append(np.argsort(spring_keys), len(springs))
    found = order[np.searchsorted(spring_keys[order[:-1]], side_keys)]
    return np.where(np.append(spring_keys, -1)[found] == side_keys, found, len(springs))


def require_held(rest: np.ndarray, elements: np.ndarray, pinned: np.ndarray) -> None:
    """A static solve needs every piece to be held by pins, against turning too."""
    if not pinned.any():
        raise ValueError("nothing is pinned, so there is no balance to settle to: call pin first")
    piece_of = pieces(elements)
    size = rest.shape[1]
    for piece in range(piece_of.max() + 1):
        own = np.unique(elements[piece_of == piece])
        pins = rest[own[pinned[own]]]
        if len(pins) < 2 or np.linalg.matrix_rank(pins - pins[0]) < size - 1:
            needed = "two nodes" if size == 2 else "three nodes that are not in line"
            raise ValueError(f"the piece with nodes[{own[0]}] is free to turn: pin {needed}")
