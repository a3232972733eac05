"""A position as plain data, which the browser keeps so that a reload loses nothing."""

from dataclasses import fields, replace
from typing import Any

from physlib.billiards import Ball
from physlib.billiards.rules import Game


def _changing(game: Game) -> list[str]:
    return [field.name for field in fields(game) if field.name not in ("table", "physics", "balls")]


def saved(game: Game) -> dict[str, Any]:
    """All that play can change."""
    places = [list(ball.position) for ball in game.balls]
    return {"places": places} | {name: getattr(game, name) for name in _changing(game)}


def restored(start: Game, data: dict[str, Any]) -> Game:
    """What ``saved`` was given, on the table of ``start``."""
    values = {name: data[name] for name in _changing(start)}
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    return replace(start, balls=tuple(Ball(place) for place in data["places"]), **values)
