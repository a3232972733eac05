"""Live scenes in a real JupyterLab, and the scenes that their tests and their benchmark share."""

import contextlib
import json

import nbformat
import psutil

from harness import browsing

SCENES = """
import numpy as np
from physlib import fluid, geometry, rigid, soft, view

def pyramid(rows):
    world = rigid.World()
    world.add(geometry.Box(100, 1), (0, -0.5), static=True)
    for row in range(rows):
        for place in range(rows - row):
            x = 0.52 * (place - (rows - row - 1) / 2)
            world.add(geometry.Box(0.5, 0.5), (x, 0.25 + 0.5 * row))
    return world

def cubes(count):
    world = rigid.World((0, 0, -9.81))
    world.add(geometry.Box(100, 100, 1), (0, 0, -0.5), static=True)
    for n in range(count):
        place = 0.55 * (n % 5), 0.55 * (n // 5 % 5), 0.25 + 0.5 * (n // 25)
        world.add(geometry.Box(0.5, 0.5, 0.5), place)
    return world

def curtain(nodes, **more):
    cloth = soft.cloth((-0.5, 0, 1.5), (1, 0, 0), (0, 0.01, -1), nodes, **more)
    cloth.pin(cloth.position[:, 2] > 1.499)
    return cloth

def pool(spacing):
    tank = fluid.Tank((2, 1), spacing)
    tank.fill((0, 0), (2, 0.4))
    return tank
"""

_RUN = """async (code) => {
    const { content } = jupyterapp.shell.currentWidget;
    content.activeCellIndex = 0;
    content.activeCell.model.sharedModel.setSource(code);
    await jupyterapp.commands.execute("notebook:run-cell");
}"""

_ASK = """async (expression) => {
    const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
    const request = { code: "", silent: true, user_expressions: { answer: expression } };
    return (await kernel.requestExecute(request).done).content.user_expressions.answer;
}"""

# Where a point of the world is, in fractions of the first panel, through a camera not yet turned.
_PLACE = """(lambda panel, point: (
    (point - panel.limits[:, 0]) / panel.spans if len(point) == 2 else view.space.project(
        (point - panel.middle) / (np.linalg.norm(panel.spans) / 2), panel.camera, {aspect}
    )[0]
))(game.picture().panels[0], np.array({point}))"""


@contextlib.contextmanager
def quiet_server(scratch):
    """``physlib start``, without the compiling that it does in the background."""
    with browsing.course_server(scratch) as address:
        for child in psutil.Process().children(recursive=True):
            if "physlib.course.warming" in child.cmdline():
                child.terminate()
        yield address


class Notebook:
    """A notebook whose first cell shows a live scene that is called ``game``."""

    def __init__(self, page, address, folder):
        cells = [nbformat.v4.new_code_cell(), nbformat.v4.new_markdown_cell("Text.\n\n" * 80)]
        kernel = {"kernelspec": {"display_name": "Python 3", "name": "python3"}}
        nbformat.write(
            nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "live.ipynb"
        )
        browsing.open_notebook(page, address, "live.ipynb")
        self.page = page
        page.evaluate("addEventListener('physlib-picture', (e) => (window.shown = e.detail), true)")
        self.run(SCENES)

    @property
    def player(self):
        return self.page.locator(".physlib-live")

    def run(self, code):
        self.page.evaluate(_RUN, code)

    def show(self, code):
        """Run the cell with this in it, and wait for the first picture."""
        self.run(code)
        errors = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert not errors.count(), errors.inner_text()
        scroll = "player => player.scrollIntoView({ block: 'end' })"
        self.player.evaluate(scroll, timeout=60_000)
        self.player.locator(".physlib-clock:not(:empty)").wait_for()
        self.player.evaluate(scroll)  # it has only now got its full height

    def ask(self, expression):
        """Its value in the kernel, as plain numbers and lists."""
        dump = "__import__('json').dumps({}, default=lambda array: array.tolist())"
        answer = self.page.evaluate(_ASK, dump.format(expression))
        assert answer["status"] == "ok", answer
        return json.loads(answer["data"]["text/plain"][1:-1])

    def pixel(self, point):
        """Where on the page a point of the world is."""
        box = self.page.evaluate("shown.box")
        corner = self.player.locator(".physlib-picture").bounding_box()
        u, v = self.ask(_PLACE.format(point=point, aspect=box["width"] / box["height"]))
        x, y = box["left"] + u * box["width"], box["bottom"] - v * box["height"]
        return corner["x"] + x, corner["y"] + y

    def wait(self, seconds):
        """For so much simulated time."""
        until = self.page.evaluate("shown.time") + seconds
        self.page.wait_for_function("until => shown.time >= until", arg=until, timeout=60_000)

    def drag(self, start, end, moves=10):
        """Press at one point of the world and move to another, in short moves."""
        (x0, y0), (x1, y1) = self.pixel(start), self.pixel(end)
        self.page.mouse.move(x0, y0)
        self.page.mouse.down()
        for move in range(1, moves + 1):
            self.page.mouse.move(x0 + (x1 - x0) * move / moves, y0 + (y1 - y0) * move / moves)
            self.wait(0.05)
