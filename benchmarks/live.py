"""Live scenes in JupyterLab and Chromium: pictures a second, latency and memory.

python -m benchmarks.live [minutes]

Each scene is timed while the mouse drags something round in it, so nothing sleeps. A latency runs
from the browser's event to the end of drawing the first picture whose step saw it.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import psutil

from harness import browsing, touching

# The code for each scene, and a point to take hold of.
SCENES = {
    "210 boxes in 2D": ("pyramid(20)", (0, 9.75)),
    "200 cubes in 3D": ("cubes(200)", (1.1, 1.1, 3.9)),
    "a cloth of 32 × 32": ("curtain(32)", (0, 0, 0.8)),
    "2,000 particles of water": ("pool(0.02)", (1, 0.25)),
}

# The page moves the mouse and presses the keys itself. From outside, that would take a core.
PLAY = """async ([x, y, seconds]) => {
    const player = document.querySelector(".physlib-live");
    const picture = player.querySelector(".physlib-picture");
    const delays = { key: [], drag: [] };
    const moves = new Map(); // when the pointer first came to each place
    let [pictures, keyAt, isDown] = [0, null, false];
    const count = ({ detail }) => {
        pictures++;
        if (keyAt && detail.keys.includes("a") === isDown) {
            delays.key.push(performance.now() - keyAt);
            keyAt = null;
        }
        for (const [place, at] of moves) {
            if (!moves.has(detail.place[0].toFixed(5))) break;
            delays.drag.push(performance.now() - at);
            moves.delete(place);
        }
    };
    const press = setInterval(() => {
        [isDown, keyAt] = [!isDown, performance.now()];
        const key = { key: "a", code: "KeyA", bubbles: true };
        player.dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", key));
    }, 237);
    const { left, width } = shown.box;
    const corner = picture.getBoundingClientRect().left;
    const [began, timeAtStart] = [performance.now(), shown.time];
    player.addEventListener("physlib-picture", count);
    while (performance.now() - began < 1000 * seconds) {
        const turn = (await new Promise(requestAnimationFrame) - began) / 400;
        const place = { clientX: x + 70 * Math.sin(turn), clientY: y + 30 * (1 - Math.cos(turn)) };
        moves.set(((place.clientX - corner - left) / width).toFixed(5), performance.now());
        picture.dispatchEvent(new PointerEvent("pointermove", { ...place, pointerId: 1 }));
    }
    clearInterval(press);
    player.removeEventListener("physlib-picture", count);
    player.dispatchEvent(new KeyboardEvent("keyup", { code: "KeyA" }));
    const taken = (performance.now() - began) / 1000;
    return { rate: pictures / taken, pace: (shown.time - timeAtStart) / taken, ...delays };
}"""


def take_hold(notebook, code, point):
    notebook.show(f"game = view.live({code})")
    pixel = notebook.pixel(point)
    notebook.page.mouse.move(*pixel)
    notebook.page.mouse.down()
    notebook.page.wait_for_function("shown.holding")
    return pixel


def in_words(delays):
    slowest = statistics.quantiles(delays, n=20)[-1]
    return f"{statistics.median(delays):.0f} ms (95%: {slowest:.0f})"


def speeds(notebook):
    for name, (code, point) in SCENES.items():
        pixel = take_hold(notebook, code, point)
        notebook.page.evaluate(PLAY, [*pixel, 1])  # the browser compiles the player
        found = notebook.page.evaluate(PLAY, [*pixel, 8])
        notebook.page.mouse.up()
        print(
            f"{name:<26}{found['rate']:5.1f} pictures a second, {found['pace']:.2f} of real time, "
            f"key {in_words(found['key'])}, drag {in_words(found['drag'])}",
            flush=True,
        )


def memory(notebook, minutes):
    """The kernel's and the server's resident memory, and the page's heap after a collection."""
    kernel = psutil.Process(notebook.ask("__import__('os').getpid()"))
    tools = notebook.page.context.new_cdp_session(notebook.page)
    pixel = take_hold(notebook, *SCENES["210 boxes in 2D"])
    for minute in range(1, minutes + 1):
        notebook.page.evaluate(PLAY, [*pixel, 60])
        tools.send("HeapProfiler.collectGarbage")
        sizes = {
            "kernel": kernel.memory_info().rss,
            "server": kernel.parent().memory_info().rss,
            "page": tools.send("Runtime.getHeapUsage")["usedSize"],
        }
        listed = ", ".join(f"{name} {size / 1e6:.1f} MB" for name, size in sizes.items())
        print(f"after {minute:2} min: {listed}", flush=True)


def wait_for_quiet(notebook):
    """``physlib start`` compiles in the background, which would be timed too."""
    kernel = psutil.Process(notebook.ask("__import__('os').getpid()"))
    others = [child for child in kernel.parent().children() if child != kernel]
    while any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in others):
        notebook.page.wait_for_timeout(1000)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        browsing.course_server(Path(scratch)) as address,
        browsing.chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        notebook = touching.Notebook(page, address, Path(scratch, "course"))
        wait_for_quiet(notebook)
        speeds(notebook)
        memory(notebook, int(sys.argv[1]) if sys.argv[1:] else 10)
