"""docs/drawing.md shows every mark, and its pictures are of the code beside them."""

import inspect
import re

import numpy as np
from PIL import Image

from harness import gallery
from physlib.view.panel import Panel


def test_every_mark_is_shown_beside_the_picture_that_its_code_makes():
    examples = list(gallery.examples())
    called = set(re.findall(r"\.(\w+)\(", "".join(code for code, _, _ in examples)))
    marks = {name for name, _ in inspect.getmembers(Panel, inspect.isfunction) if name[0] != "_"}
    assert marks > {"spring", "box"} and not marks - called
    assert {path for _, _, path in examples} == set(gallery.FOLDER.iterdir())
    for _, scene, path in examples:
        stored, made = (
            np.asarray(image.convert("RGB").resize((60, 20), Image.BOX), float)
            for image in (Image.open(path), gallery.picture_of(scene))
        )
        assert np.abs(stored - made).max() < 40, f"{path.name}: run python -m harness.gallery"
        assert path.stat().st_size < 40_000
