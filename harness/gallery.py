"""Makes the pictures of docs/drawing.md from the code beside them: python -m harness.gallery"""

import contextlib
import io
import re
from pathlib import Path

from PIL import ImageChops, ImageOps

from physlib import view
from physlib.view import layout, poster

PAGE = Path(__file__).parents[1] / "docs/drawing.md"
FOLDER = PAGE.parent / "pictures/drawing"
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n+(?:!\[[^\]]+\]\((.+?)\))?", re.DOTALL | re.MULTILINE)


def examples():
    """(code, scene, its picture's path) for each block of code but the first.

    Each runs after that first block and nothing else, as it will when it is copied.
    """
    (opening, _), *blocks = EXAMPLE.findall(PAGE.read_text("utf-8"))
    for code, picture in blocks:
        names = {}
        with contextlib.redirect_stdout(io.StringIO()):  # a lab prints its summary
            exec(opening + code, names)
        labs = [value for value in names.values() if isinstance(value, view.Lab)]
        yield code, labs[0]() if labs else names["scene"], PAGE.parent / picture


def picture_of(scene):
    """Its poster, less the empty margins, in few colours."""
    image = poster.picture(scene, scene.poster_time, layout.lay_out(scene))
    image = ImageOps.expand(image.crop(ImageChops.invert(image).getbbox()), 6, "white")
    return image.quantize(128)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    pictures = {path: picture_of(scene) for _, scene, path in examples()}
    for path in set(FOLDER.glob("*.png")) - set(pictures):
        path.unlink()
    for path, image in pictures.items():
        image.save(path, optimize=True)
    print(f"Wrote {len(pictures)} pictures to {FOLDER}")
