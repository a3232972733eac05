import pytest

from physlib import view
from physlib.billiards import Table
from physlib.view.layout import handles_of


def drag(player, name, point):
    player.dragged = player.dragged | {name: [*point, len(repr(player.packed))]}


def test_a_handles_place_on_a_sideways_table_leads_back_to_its_point():
    scene = view.Scene("A table.")
    view.tables.stage(scene, Table.pool())
    scene.handles["aim"] = 0.2, 1.1
    frame = handles_of(scene)
    (handle,) = frame["handles"]
    sides = zip(frame["origin"], frame["across"], frame["up"], strict=True)
    assert [o + handle["x"] * a + handle["y"] * u for o, a, u in sides] == pytest.approx([0.2, 1.1])
    assert handle["y"] > 0.5  # x runs down the screen


def test_a_lab_follows_its_handle_within_its_limits():
    def dot(point):
        scene = view.Scene("A dot.")
        scene.stage((0, 4), (0, 2)).discs(point)
        return scene

    lab = view.Lab(dot, {"point": view.Handle((1, 1), x=(0, 3), y=(0, 2))})
    drag(lab.player, "point", (3.5, 0.5))
    assert lab.values == {"point": (3, 0.5)} and not lab.error
    assert handles_of(lab.scene)["handles"] == [{"name": "point", "x": 0.75, "y": 0.25}]
    assert not lab().handles  # a saved page has no kernel to answer one
