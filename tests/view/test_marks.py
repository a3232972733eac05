"""Each mark's geometry and colours, and what it says to a wrong argument."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from physlib import view
from physlib.vectors import Vec2
from physlib.view import layout, mesh, poster
from physlib.view.player import pack

TIME = np.linspace(0, 1, 5)
RED, GREEN, BLUE = "#ff0000", "#00ff00", "#0000ff"


def panel_of(scene, size=2):
    return (scene.stage if size == 2 else scene.space)(*[(-2, 2)] * size)


def drawn(mark, *arguments, size=2, **look):
    panel = panel_of(view.Scene(""), size)
    getattr(panel, mark)(*arguments, **look)
    return panel.marks[-1]


def where(scene, now, color):
    """The columns of the poster's pixels that have a colour."""
    pixels = np.asarray(poster.picture(scene, now, layout.lay_out(scene)))
    return np.nonzero((pixels == list(bytes.fromhex(color[1:]))).all(axis=-1))[1]


def test_a_box_is_turned_anticlockwise_about_its_centre():
    corners = drawn("box", (1, 2), (4, 2), np.pi / 2).points[0, 0]
    assert corners == pytest.approx(np.array([(2, 0), (2, 4), (0, 4), (0, 0)]))


@pytest.mark.parametrize("grows", [False, True])
@pytest.mark.parametrize("form", ["angle", "vector", "quaternion"])
def test_a_box_in_a_space_takes_any_form_of_rotation(form, grows):
    random = np.random.default_rng(1)
    centers, turns = random.normal(size=(2, 5, 2, 3))
    turns *= (0, 0, 1) if form == "angle" else 1
    sizes = random.uniform(1, 2, (5, 2, 3) if grows else (2, 3))
    rotation = Rotation.from_rotvec(turns.reshape(-1, 3))
    quaternions = np.roll(rotation.as_quat(), 1, axis=1).reshape(5, 2, 4)
    angle = {"angle": turns[..., 2], "vector": turns, "quaternion": quaternions}[form]
    space = panel_of(view.Scene(""), 3)
    space.box(centers, sizes, angle, TIME)
    mark = space.marks[-1]
    mark.look["per_unit"] = 1
    own = rotation[-1].inv().apply(mesh.vertices_at(mark, 4)[24:] - centers[4, 1])
    assert np.abs(own) == pytest.approx(np.tile(sizes.reshape(-1, 3)[-1] / 2, (24, 1)))
    faces = own[mark.arrays["triangles"][:12, :3]]
    assert np.linalg.det(faces).sum() / 6 == pytest.approx(sizes.reshape(-1, 3)[-1].prod())


@pytest.mark.parametrize("size", [2, 3])
def test_a_spring_joins_its_ends_and_keeps_its_radius_as_it_stretches(size):
    start, ends = np.ones(size), np.random.default_rng(2).normal(size=(5, size))
    ends[0] = start + np.eye(size)[-1]  # straight up
    coils = drawn("spring", start, ends, TIME, radius=0.1, size=size).points[:, 0]
    assert coils[:, 0] == pytest.approx(np.ones((5, size))) and coils[:, -1] == pytest.approx(ends)
    along = (ends - start) / np.linalg.norm(ends - start, axis=1, keepdims=True)
    across = (coils - start) - (coils - start) @ (along[:, :, None] * along[:, None])
    assert np.linalg.norm(across[:, 2:-2], axis=-1) == pytest.approx(0.1)
    assert np.isfinite(drawn("spring", start, start, size=size).points).all()


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_a_spring_suits_its_stage(scale):
    stage = view.Scene("").stage(*scale * np.array([(0, 4), (0, 2)]))
    stage.spring((0, 0), [(3 * scale, 0), (0.2 * scale, 0)])
    long, short = np.ptp(stage.marks[0].points[0, :, :, 1], axis=1) / scale
    assert 0.1 < long < 0.3 and 0.02 < short < 0.1


def test_circles_move_and_grow():
    centers = np.column_stack([TIME, -TIME])
    rings = drawn("circle", centers, 1 + TIME, TIME).points[:, 0]
    radii = np.linalg.norm(rings - centers[:, None], axis=-1)
    assert radii == pytest.approx(np.c_[1 + TIME].repeat(96, axis=1))
    assert drawn("circle", (0, 0), TIME, TIME).points[:, 0, 0, 0] == pytest.approx(TIME)


@pytest.mark.parametrize("mark", ["discs", "box", "circle", "spring", "text"])
def test_each_thing_has_its_own_colour_in_each_frame_of_a_long_run(mark):
    time = np.linspace(0, 1, 9001)
    centers = np.broadcast_to([(-1, 0), (1, 0)], (9001, 2, 2))
    colors = np.where(time[:, None] < 0.5, [RED, GREEN], [BLUE, RED])
    scene = view.Scene("")
    more = {
        "discs": {"centers": centers},
        "box": {"center": centers, "size": 0.5},
        "circle": {"center": centers, "radius": 0.3, "width": 4},
        "spring": {"start": centers, "end": centers + 0.5, "width": 4},
        "text": {"position": centers, "words": "H", "size": 0.5},
    }
    getattr(panel_of(scene), mark)(time=time, color=colors, **more[mark])
    assert where(scene, 0.49, RED).max() < where(scene, 0.49, GREEN).min()
    assert where(scene, 0.51, BLUE).max() < where(scene, 0.51, RED).min()


def test_words_change_with_time_and_differ_from_place_to_place():
    mark = drawn("text", (0, 0), [f"{t} s" for t in TIME], TIME)
    assert [mark.look_of(frame)["words"] for frame in (0, 4)] == ["0.0 s", "1.0 s"]
    stage = panel_of(view.Scene(""))
    stage.text([(0, 0), (1, 0)], ["a", 2])
    stage.text((0, 1), (1, 2))
    assert [mark.look["words"] for mark in stage.marks] == ["a", "2", "(1, 2)"]


@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.parametrize("count", [0, 1, 2, 3, 4])
def test_plain_lists_of_any_length_make_a_still_frame(count, size):
    scene, places = view.Scene(""), [[k / 4] * size for k in range(count)]
    panel, each, colors = panel_of(scene, size), [0.2] * count, [RED] * count
    before = len(panel.marks)
    panel.discs(places, radius=each, color=colors)
    panel.box(places, [[0.3] * size] * count, each, color=colors)
    panel.circle(places, each, color=colors)
    panel.spring([1] * size, places, color=colors)
    panel.arrow(places, places, color=colors)
    panel.text(places, each, color=colors)
    panel.cloud(places, shade=each)
    panel.path(places)
    panel.polygon(places)
    assert len(panel.marks) - before == (count and 7 + count + (count > 1))
    assert pack(scene) and Image.open(io.BytesIO(poster.png(scene))).width == layout.WIDTH


def test_a_still_mark_keeps_the_numbers_that_it_was_given():
    stage, position, radius = panel_of(view.Scene("")), np.zeros((1, 2)), np.ones(1)
    stage.discs(position, radius=radius)
    stage.path(position)
    stage.box(Vec2(0, 0), 1)
    position += 1
    radius += 1
    assert not stage.marks[0].points.any() and not stage.marks[1].points.any()
    assert stage.marks[0].arrays["radii"] == 1


def good_arguments(size):
    """For each mark, arguments for 5 frames of 7 things."""
    many, each = np.zeros((5, 7, size)), np.ones((5, 7))
    colors = np.full((5, 7), "red")
    ends = {"start": many, "time": TIME, "color": colors}
    marks = {
        "path": {"points": many[:, 0], "time": TIME, "color": "red", "width": 1, "tail": 1},
        "discs": {"centers": many, "time": TIME, "radius": each, "color": colors, "size": 1}
        | {"outline": colors, "opacity": 1},
        "box": {"center": many, "size": many, "angle": each, "time": TIME, "color": colors},
        "circle": {"center": many, "radius": each, "time": TIME, "color": colors, "fill": colors},
        "line": ends | {"end": many, "width": 1, "style": "solid"},
        "arrow": ends | {"vector": many},
        "spring": ends | {"end": many, "radius": each, "turns": 3},
        "polyline": {"corners": many, "time": TIME, "color": "red"},
        "polygon": {"corners": many, "time": TIME, "fill": "red", "opacity": 1},
        "text": {"position": many, "words": colors, "time": TIME, "color": colors, "size": 1},
        "cloud": {"points": many, "time": TIME, "shade": each, "colors": "red", "radius": 1},
        "mesh": {"points": many, "triangles": [(0, 1, 2)], "time": TIME, "colors": "red"}
        | {"tints": 0, "groups": [0], "flags": 7},
    }
    flat = {"curve": {"time": TIME, "values": TIME}, "level": {"y": 1}}
    return marks | flat if size == 2 else marks


@pytest.mark.parametrize(
    ("mark", "size"), [(mark, size) for size in (2, 3) for mark in good_arguments(size)]
)
def test_any_wrong_argument_is_named_at_once_or_can_be_drawn(mark, size):
    shapes = (), (9,), (size,), (9, size), (size, 9), (5, 9), (5, 9, size), (9, 7, size), (5, 7, 9)
    wrong = [*map(np.ones, shapes), [(0, 0), (1,)], "mauve", ["red"] * 9, object(), -1, {}, []]
    good, refused = good_arguments(size)[mark], set()
    for name, value in [(name, value) for name in good for value in wrong]:
        scene = view.Scene("")
        panel = scene.plot("y") if mark == "curve" else panel_of(scene, size)
        try:
            getattr(panel, mark)(**good | {name: value})
        except ValueError as error:
            assert re.search(rf"\b{name}\b", str(error)), f"{name}={value!r}: {error}"
            refused.add(name)
        else:
            assert pack(scene), f"{name}={value!r}"
    assert refused == set(good)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda p: p.path(np.zeros((5, 7, 2)), TIME), r"points has shape \(5, 7, 2\).*\[:, k\]"),
        (lambda p: p.path([TIME, TIME]), r"points has shape \(2, 5\).*column_stack"),
        (lambda p: p.discs((0, 0), 0.2), "time is 0.2.*name what follows"),
        (lambda p: p.discs(np.zeros((7, 5, 2)), TIME), "centers.*7 frames, but time has 5"),
        (lambda p: p.discs([(0, 0)] * 3, color=[RED] * 2), r"color has shape \(2,\).*\(3,\) for"),
        (lambda p: p.discs([(0, 0)] * 3, color=(1, 0, 0)), "color is .*#rrggbb"),
        (lambda p: p.box((0, 0), (1, 1), (1, 0)), r"angle has shape \(2,\)"),
        (lambda p: p.box((0, 0), 1, outline="mauve"), "outline is 'mauve'"),
    ],
)
def test_a_common_slip_is_told_what_to_write(draw, message):
    with pytest.raises(ValueError, match=message):
        draw(panel_of(view.Scene("")))
