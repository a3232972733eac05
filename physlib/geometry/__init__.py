"""Shapes, and which of them are near or touch, in 2D and 3D."""

from physlib.geometry.barnes_hut import Pull, mutual_pull
from physlib.geometry.broad_phase import METHODS, boxes_around, close_pairs, overlapping_pairs
from physlib.geometry.compound import Compound
from physlib.geometry.pair_lists import Found
from physlib.geometry.piecewise import (
    contact,
    contacts,
    distance,
    gap,
    ray_cast,
    swept,
    time_of_impact,
)
from physlib.geometry.queries import epa_steps, gjk_steps, separating_axis
from physlib.geometry.shapes import Box, Capsule, Circle, Hull, Placed, Polygon, Shape, Sphere
from physlib.geometry.terrain import Terrain
from physlib.geometry.tree import Tree, build_tree

__all__ = [
    "METHODS",
    "Box",
    "Capsule",
    "Circle",
    "Compound",
    "Found",
    "Hull",
    "Placed",
    "Polygon",
    "Pull",
    "Shape",
    "Sphere",
    "Terrain",
    "Tree",
    "boxes_around",
    "build_tree",
    "close_pairs",
    "contact",
    "contacts",
    "distance",
    "epa_steps",
    "gap",
    "gjk_steps",
    "mutual_pull",
    "overlapping_pairs",
    "ray_cast",
    "separating_axis",
    "swept",
    "time_of_impact",
]
