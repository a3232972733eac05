"""Questions about a whole world: what does a ray hit, what is at a point, and what is near a box?

Static parts are found through their tree. Bodies that move are tried one by one, each by a quick
test of the ball round it, since their tree is right only while a step is being taken.
"""

import math
from typing import NamedTuple

import numpy as np

from physlib.compiling import helper, kernel, lean_kernel
from physlib.compiling.records import Record, Records
from physlib.geometry import bvh
from physlib.geometry.surfaces import nearest_surface
from physlib.rigid.body import Body
from physlib.rigid.broad_phase import aabb_of
from physlib.rigid.state import STATIC, Part, State
from physlib.vectors import AnyVector, length

PRECISION = 1e-10  # a ray has hit once it is within this fraction of a body's size
MAX_ADVANCES = 100


class RayHit(NamedTuple):
    """The body that a ray meets first, how far along (m), where, and the outward normal there."""

    body: Body
    distance: float
    point: np.ndarray
    normal: np.ndarray


class Ray(Record):
    """``distance`` is as far as is worth looking, and shrinks with each hit."""

    origin: AnyVector
    direction: AnyVector  # of length 1
    distance: float  # m
    normal: AnyVector
    body: int  # the slot of the nearest hit so far, or −1
    ignored: int  # the slot of a body to pass through, or −1
    only: int  # that of the only body to try, or −1


@lean_kernel
def cast_ray(state: State, rays: Records[Ray]) -> None:
    ray = rays[0]
    nodes = state.static_tree.nodes
    i = 0
    while i < len(nodes):
        if not crosses_box(ray, nodes[i].low, nodes[i].high):
            i = nodes[i].end
            continue
        if nodes[i].end == i + 1:
            cast_at_part(state, ray, state.parts[bvh.box_at(state.static_tree, i)])
        i += 1
    for body in state.bodies:
        reach = body.position.filled_with(body.bounding_radius)
        if body.kind > STATIC and crosses_box(ray, body.position - reach, body.position + reach):
            for part in state.parts[body.first_part : body.last_part]:
                cast_at_part(state, ray, part)


@helper
def crosses_box(ray: Ray, low: AnyVector, high: AnyVector) -> bool:
    """The slab test: is there a stretch of the ray that is between the box's ends on every axis?"""
    enters = 0.0
    leaves = ray.distance
    slack = PRECISION * (high - low).largest()
    for axis in range(len(low)):
        rate = ray.direction[axis] + 1e-200  # which is never zero
        to_low = (low[axis] - slack - ray.origin[axis]) / rate
        to_high = (high[axis] + slack - ray.origin[axis]) / rate
        enters = max(enters, min(to_low, to_high))
        leaves = min(leaves, max(to_low, to_high))
    return enters <= leaves


@helper
def cast_at_part(state: State, ray: Ray, part: Part) -> None:
    """Conservative advancement. A convex part lies behind the plane of its nearest point, so the
    ray may go on to that plane.
    """
    if part.body == ray.ignored or (ray.only >= 0 and ray.only != part.body):
        return
    body = state.bodies[part.body]
    core = state.tables.shapes[part.shape]
    origin = body.rotation.inverse().rotate(ray.origin - body.position)
    direction = body.rotation.inverse().rotate(ray.direction)
    near = PRECISION * (body.bounding_radius + length(origin) * 1e-4)
    distance = 0.0
    for _ in range(MAX_ADVANCES):
        normal, gap = nearest_surface(state.tables, part.shape, origin + direction * distance)
        if gap <= near:
            normal = state.tables.faces[core.first_face].normal if core.is_facet else normal
            ray.normal = body.rotation.rotate(normal)
            ray.distance = distance
            ray.body = part.body
            return
        closing = -normal.dot(direction)
        distance += (gap - near / 2) / closing if closing > 0 else math.inf
        if distance > ray.distance or distance == math.inf:
            return


@kernel
def parts_in_box(state: State, low: AnyVector, high: AnyVector) -> np.ndarray:
    """The numbers of the parts whose AABBs overlap a box."""
    found = [0][:0]
    tree = state.static_tree
    leaf = bvh.next_overlapping(tree, 0, low, high)
    while leaf < len(tree.nodes):
        found.append(np.int64(bvh.box_at(tree, leaf)))
        leaf = bvh.next_overlapping(tree, leaf + 1, low, high)
    for body in state.bodies:
        reach = low.filled_with(body.bounding_radius)
        if body.kind > STATIC and bvh.overlap(
            body.position - reach, body.position + reach, low, high
        ):
            for number in range(np.int64(body.first_part), np.int64(body.last_part)):
                if bvh.overlap(*aabb_of(state, body, state.parts[number]), low, high):
                    found.append(number)
    return np.array(found)


@lean_kernel
def holds_point(state: State, number: int, point: AnyVector) -> bool:
    """Is a point inside a part, or on its surface?"""
    body = state.bodies[state.parts[number].body]
    local = body.rotation.inverse().rotate(point - body.position)
    return nearest_surface(state.tables, state.parts[number].shape, local).distance <= 0
