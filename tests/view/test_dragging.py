"""A handle in the browser. The test answers for the kernel, with a lab's own scenes."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from physlib import view
from physlib.view.player import STYLESHEET, script

START = """() => {
    window.player = new Player(document.body);
    window.asked = [];
    player.onDrag = (name, point) => asked.push(point);
    window.show = ([description, data]) => {
        const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
        player.show(unpack(JSON.parse(description), bytes.buffer));
    };
}"""


def on_a_rail(ball):
    scene, place = view.Scene("A ball that stays on a rail."), (ball[0], 1)
    stage = scene.stage((0, 4), (0, 2))
    stage.discs(place, size=12, color="#0000ff")
    stage.put_handle("ball", place)
    return scene


@pytest.fixture
def answer(page):
    """Passes the page's last move to a lab, and shows its scene. Returns the lab's value."""
    lab = view.Lab(on_a_rail, {"ball": view.Handle((1, 1), (0, 3), (0, 2))})
    page.set_content(f"<style>{STYLESHEET}</style>")
    page.add_script_tag(content=f"{script('page.js')}\n;({START})()", type="module")
    page.wait_for_function("window.player")

    def respond():
        for point in page.evaluate("asked.splice(0)")[-1:]:
            lab.player.dragged = {"ball": [*point, 0]}
        packed = lab.player.packed
        page.evaluate("show", [packed["description"], base64.b64encode(packed["data"]).decode()])
        page.wait_for_function("player.boxes")
        return lab.values["ball"]

    respond()
    return respond


def handle_and_ball(page):
    """The middle of each, and the ball's area, in pixels."""
    box = page.locator(".physlib-handle").bounding_box()
    pixels = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    rows, columns = np.nonzero((pixels == (0, 0, 255)).all(axis=-1))
    handle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return handle, (columns.mean() + 0.5, rows.mean() + 0.5), len(rows)


def test_a_handle_stays_with_its_object_and_hides_none_of_it(page, answer):
    (x, y), _, area = handle_and_ball(page)
    assert area > np.pi * 11**2
    page.mouse.move(x, y), page.mouse.down(), page.mouse.move(x + 600, y + 90)
    assert answer()[0] == 3
    page.mouse.up()
    handle, ball, _ = handle_and_ball(page)
    assert handle == pytest.approx(ball, abs=1) and handle[0] > x + 200


def test_a_press_on_a_handles_edge_does_not_jolt_it_and_keys_add_up(page, answer):
    (x, y), _, _ = handle_and_ball(page)
    metre = page.evaluate("player.boxes[0].width") / 4
    page.mouse.move(x + 20, y), page.mouse.down(), page.mouse.move(x + 30, y), page.mouse.up()
    assert answer() == pytest.approx((1 + 10 / metre, 1), abs=0.005)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert answer() == pytest.approx((1 + 22 / metre, 1), abs=0.005)
