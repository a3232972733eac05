"""A learner draws one ball at a time. Joined into one mark, they are far quicker to send."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from physlib.view.marks import Mark

INKS = "color", "fill", "outline"


def _kin(mark: Mark) -> Any:
    """What marks must share to be joined. Their colours may differ."""
    if mark.kind not in ("discs", "lines") or mark.time is not None or set(mark.arrays) - {"radii"}:
        return id(mark)
    look = {name: value is None if name in INKS else value for name, value in mark.look.items()}
    return mark.kind, mark.label, mark.points.shape[2:], look, set(mark.arrays)


def _joined(marks: list[Mark]) -> Mark:
    first = marks[0]
    if len(marks) == 1:
        return first
    look = dict(first.look)
    arrays = {name: np.hstack([mark.arrays[name] for mark in marks]) for name in first.arrays}
    counts = [mark.points.shape[1] for mark in marks]
    for name in filter(look.get, INKS):
        palette, picks = np.unique([mark.look[name] for mark in marks], return_inverse=True)
        look[f"{name}_palette"] = palette.tolist()
        arrays[f"{name}_index"] = picks.repeat(counts)[None].astype(np.uint16)
    points = np.concatenate([mark.points for mark in marks], axis=1)
    return replace(first, points=points, look=look, arrays=arrays)


def batched(marks: list[Mark]) -> list[Mark]:
    """The same picture. Only neighbours are joined, so what is on top stays on top."""
    return [_joined(list(alike)) for _, alike in itertools.groupby(marks, _kin)]
