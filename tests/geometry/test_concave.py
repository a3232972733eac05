"""Compounds and terrain as shapes: their mass, their checks, and the queries on them."""

import copy
import math
import pickle

import numpy as np
import pytest

from physlib import geometry
from physlib.geometry import Box, Capsule, Circle, Compound, Sphere, Terrain
from physlib.geometry.prisms import columns_in_2d

in_2d_and_3d = pytest.mark.parametrize("size", [2, 3])


def at(size, along=0.0, up=0.0, across=0.0):
    return np.array([along, *[across] * (size - 2), up])


def box(size, along, up):
    return Box(along, *[1.0] * (size - 2), up)


def ball(size, radius):
    return Circle(radius) if size == 2 else Sphere(radius)


def about(size, angle):
    return angle if size == 2 else (0, -angle, 0)


def ground(size, height, half=5.0, points=21):
    x = np.linspace(-half, half, points)
    if size == 2:
        return Terrain(np.column_stack([x, height(x)]))
    x, y = np.meshgrid(x, x)
    return Terrain(np.dstack([x, y, height(x)]))


def cup(size):
    """Its hollow is 2 wide and 1 deep, above the origin."""
    walls = [box(size, 0.2, 1).at(at(size, side * 1.1, 0.5)) for side in (-1, 1)]
    return Compound([box(size, 2.4, 0.2).at(at(size, 0, -0.1)), *walls])


@in_2d_and_3d
def test_a_box_cut_in_two_and_turned_has_the_mass_of_the_whole(size):
    turn = 0.7 if size == 2 else (0.3, -0.5, 0.8)
    short = box(size, 2, 1).at(at(size, -1.5), about(size, math.pi / 2))
    halves = Compound([short, box(size, 3, 2).at(at(size, 0.5))])
    turned = Compound([halves.at(at(size, 5, 1), turn)])
    whole = geometry.Hull(box(size, 4, 2).at(at(size, 5, 1), turn).vertices)
    assert len(turned.parts) == 2
    assert turned.volume == pytest.approx(whole.volume)
    assert turned.centroid == pytest.approx(whole.centroid)
    assert np.array(turned.inertia) == pytest.approx(np.array(whole.inertia))


def test_a_dumbbell_has_the_inertia_in_the_tables():
    dumbbell = Compound([Sphere(0.1).at((side, 0, 0)) for side in (-1, 1)])
    assert dumbbell.inertia == pytest.approx(np.diag([0.004, 1.004, 1.004]))


def test_a_compounds_support_point_has_the_radius_of_its_own_part():
    hammer = Compound([Circle(0.3).at((-1, 0)), Box(2, 0.1)]).at((0, 0))
    assert hammer.support((1, 0))[0] == pytest.approx(1)
    assert hammer.support((-1, 0)) == pytest.approx([-1.3, 0])


@in_2d_and_3d
def test_copies_are_equal_and_others_are_not(size):
    for shape in cup(size), ground(size, np.sin):
        assert pickle.loads(pickle.dumps(shape)).key == copy.deepcopy(shape).key == shape.key
        assert shape.key != Compound([ball(size, 1)]).key


@pytest.mark.parametrize("indexing", ["xy", "ij"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_grid_is_solid_below_whichever_way_it_runs(indexing, sign):
    x, y = np.meshgrid(sign * np.arange(4), np.arange(3), indexing=indexing)
    slope = Terrain(np.dstack([x, y, x]))
    assert slope.normals == pytest.approx(np.tile([-1, 0, 1], (12, 1)) / math.sqrt(2))
    a, b, c = slope.vertices[slope.facets.T]
    assert np.cross(b - a, c - a) == pytest.approx(math.sqrt(2) * slope.normals)


def test_the_columns_of_an_island_fill_just_its_area():
    turn = np.linspace(0, -2 * np.pi, 101)
    points = (1 + 0.5 * np.cos(5 * turn)) * np.exp(1j * turn)
    star = Terrain(np.column_stack([points.real, points.imag]))
    assert len(star.vertices) == len(star.facets) == 100
    columns = columns_in_2d(star)
    heights = (columns[:, :2, 1] - columns[:, 2:, 1]).mean(axis=1)
    by_shoelace = -(points[:-1].conj() * points[1:]).imag.sum() / 2
    assert heights @ (columns[:, 1, 0] - columns[:, 0, 0]) == pytest.approx(by_shoelace, rel=1e-5)


FLAT = np.dstack([*np.meshgrid([0.0, 1, 2], [0.0, 1]), np.zeros((2, 3))])


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Compound([]), "number of parts is 0"),
        (lambda: Compound(Box(1, 1)), "a list of shapes"),
        (lambda: Compound(Box(1, 1).at((0, 0))), "a list of shapes"),
        (lambda: Compound([Box(1, 1), (0, 1)]), r"parts\[1\] is \(0, 1\)"),
        (lambda: Compound([Box(1, 1), Sphere(1)]), r"parts\[1\] is in 3D"),
        (lambda: Compound([Terrain(FLAT)]), r"parts\[0\] has no volume"),
        (lambda: Compound([Circle(1)] * 1001), "1 to 1,000"),
        (lambda: Terrain([0, 1, 0.5]), "column_stack"),
        (lambda: Terrain(np.zeros((5, 5))), "dstack"),
        (lambda: Terrain([(0, 0)]), "at least 2 points"),
        (lambda: Terrain([(0, 0), (1, np.nan)]), "finite"),
        (lambda: Terrain([(0, 0), (1, 0), (1, 0)]), r"points\[2\] repeats points\[1\]"),
        (lambda: Terrain([(0, 0), (2, 0), (1, 0)]), r"back on itself at points\[1\]"),
        (lambda: Terrain(FLAT[:, [0, 1, 1]]), r"cell from points\[0, 1\]"),
        (lambda: Terrain(FLAT[..., [0, 2, 1]]), "the height is z"),
        (lambda: Terrain(np.zeros((400, 400, 3))), "200,000"),
        (lambda: list(geometry.gjk_steps(cup(2), Circle(1))), "first is a Compound"),
        (lambda: geometry.separating_axis(Box(1, 1, 1), Terrain(FLAT)), "second is a Terrain"),
        (lambda: geometry.swept(Terrain(FLAT), (1, 0, 0)), "cannot be swept"),
        (lambda: geometry.distance(Terrain(FLAT), Terrain(FLAT)), "both terrains"),
        (lambda: geometry.distance(Terrain(FLAT), Circle(1)), "in 3D, and the other in 2D"),
    ],
)
def test_bad_input_is_refused_by_name(make, words):
    with pytest.raises(ValueError, match=words):
        make()


@in_2d_and_3d
def test_the_hollow_of_a_cup_is_empty(size):
    inside = ball(size, 0.1).at(at(size, 0.7, 0.5))
    found = geometry.gap(inside, cup(size))
    assert found.distance == pytest.approx(0.2)
    assert found.normal == pytest.approx(at(size, 1))
    assert geometry.contact(inside, cup(size)) is None
    hit = geometry.ray_cast(cup(size).at(at(size, 0, 2)), at(size, 0.5, 9), at(size, 0, -1))
    assert hit.distance == pytest.approx(7)
    assert hit.normal == pytest.approx(at(size, 0, 1), abs=1e-6)
    raised = geometry.swept(cup(size), at(size, 0, 0.25))
    assert geometry.distance(raised, inside) == pytest.approx(0.15)
    in_corner = ball(size, 0.1).at(at(size, 0.92, 0.09))
    normals = [each.normal for each in geometry.contacts(cup(size), in_corner)]
    assert np.array(normals) == pytest.approx(np.array([at(size, -1), at(size, 0, 1)]))


@in_2d_and_3d
def test_a_compound_spins_about_its_own_centroid(size):
    pair = Compound([ball(size, 0.1).at(at(size, 3 + side)) for side in (-1, 1)])
    roof = box(size, 20, 2).at(at(size, 0, 1.6))
    time = geometry.time_of_impact(pair, roof, 1, spin=about(size, 1.0))
    assert time == pytest.approx(math.asin(0.5))


@in_2d_and_3d
@pytest.mark.parametrize("height", [2, 0.2, -0.1, -3])
def test_the_distance_from_a_slope_is_that_from_its_plane(size, height):
    slope = ground(size, lambda x: 0.5 * x)
    normal = at(size, -1, 2) / math.sqrt(5)
    for shape in ball(size, 0.3), box(size, 1, 1):
        placed = shape.at(at(size, 0.01, height, 0.02), about(size, 0.9))
        found = geometry.gap(slope, placed)
        assert found.distance == pytest.approx(placed.support(-normal) @ normal, abs=1e-6)
        assert found.normal == pytest.approx(normal, abs=1e-6)
        assert found.on_first @ normal == pytest.approx(0, abs=1e-6)
        assert geometry.gap(placed, slope).normal == pytest.approx(-normal, abs=1e-6)


@in_2d_and_3d
def test_flat_ground_has_one_normal_across_its_seams(size):
    flat = ground(size, lambda x: 0 * x)
    lying = Capsule(at(size, -0.5), at(size, 0.5), 0.5)
    for shape in box(size, 1, 1), ball(size, 0.5), lying:
        [only] = geometry.contacts(flat, shape.at(at(size, 0.003, 0.49, 0.004)))
        assert only.normal == pytest.approx(at(size, 0, 1))
        assert only.gaps == pytest.approx(-0.01)


def test_a_shape_leaves_a_cliff_sideways():
    step = Terrain([(-5, 0), (0, 0), (0, 3), (5, 3)])
    found = geometry.gap(step, Box(1, 1).at((-0.4, 1.5)))
    assert found.distance == pytest.approx(-0.1)
    assert found.normal == pytest.approx([-1, 0])


@in_2d_and_3d
def test_rays_and_falls_meet_the_ground_at_its_height(size):
    hills = ground(size, np.sin)
    x = np.linspace(-5, 5, 21)
    for along in [*np.random.default_rng(0).uniform(-4, 4, 5), 0.5]:
        height = np.interp(along, x, np.sin(x))
        hit = geometry.ray_cast(hills, at(size, along, 3), at(size, 0, -1))
        assert hit.point == pytest.approx(at(size, along, height), abs=1e-6)
        assert hit.normal[-1] > 0.7
    assert geometry.ray_cast(hills, at(size, 0, 3), at(size, 1)) is None
    assert geometry.ray_cast(hills, at(size, 0, -2), at(size, 1)).distance == 0
    valley = ground(size, np.abs)
    falling = ball(size, 1).at(at(size, 0, 4))
    time = geometry.time_of_impact(falling, valley, 9, velocity=at(size, 0, -2))
    assert time == pytest.approx((4 - math.sqrt(2)) / 2)
