"""A bounding volume hierarchy, or BVH: a tree of AABBs, for boxes of any sizes that move a little.

Each leaf holds one box. Every other node has two children, and its box is the smallest round
theirs. A search skips any node whose box it misses, and all that is under it.

When the boxes move, the tree is *refitted*: it keeps its shape, and its nodes get new boxes. That
is far cheaper than building it again, which is done only once the nodes have grown baggy.

The nodes are stored parents first, with the first child just after its parent. A tree over n boxes
has 2n − 1 nodes, so each node knows where those under it end, and a search needs no stack.

Source: Ericson, "Real-Time Collision Detection" (2005), chapter 6.
"""

from typing import Any, NamedTuple

import numpy as np

from physlib.compiling import helper
from physlib.compiling.records import Index, Record, Records
from physlib.vectors import AnyVector

BAGGY = 1.2  # a tree is built again once its nodes are this many times as large as they were


class Node(Record):
    low: AnyVector  # the corners of its box
    high: AnyVector
    first: Index  # where its leaves begin, in the tree's ``leaves``
    end: Index  # the first node that is not under it


class Tree(NamedTuple):
    """``leaves`` has the numbers of some boxes, which are any records with a low and a high."""

    nodes: Records[Node]
    leaves: np.ndarray
    built_size: np.ndarray  # one number: what ``refit`` gave just after it was built


def tree_for(numbers: np.ndarray, dimensions: int) -> Tree:
    """One for these boxes, still to be built."""
    nodes = Node.zeros(max(2 * len(numbers) - 1, 0), dimensions)
    return Tree(nodes, numbers.astype(Index), np.zeros(1))


@helper
def overlap(low: AnyVector, high: AnyVector, other_low: AnyVector, other_high: AnyVector) -> bool:
    """Boxes overlap unless one begins after the other ends, along some axis."""
    return (low - other_high).highest_with(other_low - high).largest() <= 0


@helper
def next_overlapping(tree: Tree, start: int, low: AnyVector, high: AnyVector) -> int:
    """The first leaf from node ``start`` on that overlaps a box. With none, it is past the end."""
    i = start
    while i < len(tree.nodes):
        node = tree.nodes[Index(i)]
        if not overlap(node.low, node.high, low, high):
            i = node.end
        elif node.end == i + 1:  # nothing is under it
            break
        else:
            i += 1
    return i


@helper
def box_at(tree: Tree, leaf: int) -> int:
    """The number of the box that a leaf holds."""
    return tree.leaves[tree.nodes[leaf].first]


@helper
def update(tree: Tree, boxes: Any) -> None:
    """Make a tree right for where its boxes are now."""
    is_built = tree.built_size[0] > 0
    if len(tree.leaves) and not (is_built and refit(tree, boxes) < BAGGY * tree.built_size[0]):
        build(tree, boxes)
        tree.built_size[0] = refit(tree, boxes)


@helper
def refit(tree: Tree, boxes: Any) -> float:
    """Fit each node's box, children first. Returns the sum of their longest sides (m)."""
    total = 0.0
    for i in range(len(tree.nodes) - 1, -1, -1):
        node = tree.nodes[i]
        if node.end == i + 1:
            box = boxes[tree.leaves[node.first]]
            node.low = box.low
            node.high = box.high
        else:
            left = tree.nodes[i + 1]
            right = tree.nodes[left.end]
            node.low = left.low.lowest_with(right.low)
            node.high = left.high.highest_with(right.high)
        total += (node.high - node.low).largest()
    return total


@helper
def build(tree: Tree, boxes: Any) -> None:
    """From the root down, divide each node's boxes between its two children."""
    nodes = tree.nodes
    nodes[0].first = 0
    nodes[0].end = len(nodes)
    for i in range(len(nodes)):
        node = nodes[i]
        count = (node.end - i + 1) // 2
        if count > 1:
            on_left = divide(tree.leaves[node.first : node.first + count], boxes)
            right = i + 2 * on_left
            nodes[i + 1].first = node.first
            nodes[i + 1].end = right
            nodes[right].first = node.first + on_left
            nodes[right].end = node.end


@helper
def divide(leaves: np.ndarray, boxes: Any) -> int:
    """Cut across the middle of the boxes' widest spread. Those before the cut are moved first."""
    low = high = boxes[leaves[0]].low + boxes[leaves[0]].high  # all centres are doubled
    for number in leaves:
        center = boxes[number].low + boxes[number].high
        low = low.lowest_with(center)
        high = high.highest_with(center)
    spread = high - low
    widest = spread.up()
    for axis in spread.axes():
        if spread.dot(axis) > spread.dot(widest):
            widest = axis
    cut = (low + high).dot(widest) / 2
    before = 0
    for k in range(len(leaves)):
        box = boxes[leaves[k]]
        leaves[k], leaves[before] = leaves[before], leaves[k]  # an ``if`` would be slower
        before += (box.low + box.high).dot(widest) < cut
    return before if 0 < before < len(leaves) else len(leaves) // 2  # they may all be in one place
