"""What the board says: the rules, the score, and what to do next."""

from typing import Any

from physlib.billiards.rules import CAROM_NAMES, Game, NineBall, ThreeCushion
from physlib.view.drawings.tables import CAROM_COLORS

Names = tuple[str, str]

CONTROLS = [
    "Tap or drag on the table to aim. The two arrow buttons turn the cue by a tenth of a degree.",
    "The solid white line is the cue ball's path to its first hit, and the dashed one its path "
    "after. The coloured line is the path of the ball that it hits. Your arm is perfect.",
    "Drag the red dot to choose where the tip strikes. Tip and elevation go back to zero after "
    "every shot.",
    "With ball in hand, drag the cue ball itself.",
    "On the table, ← and → aim, finely with Shift. ↑ and ↓ set the power, and Enter shoots.",
]
_SHORT_FOULS = (
    "the cue ball drops",
    "it hits nothing",
    "the wrong ball first",
    "no cushion is reached",
    "too weak a break",
)
_NINE_BALL = [
    "Hit the lowest ball first. If any ball then drops, you go on. Potting the 9 wins.",
    "The break: put the cue ball anywhere behind the head string. Pot a ball, or drive four "
    "object balls to a cushion, or it is a foul.",
    "The push out: on the shot after a legal break, you may call one. You need hit no ball and no "
    "cushion, but nothing scores. Your opponent then plays on, or hands the shot back to you.",
    "Fouls: the cue ball drops, hits nothing, or hits the wrong ball first; or after the hit, no "
    "ball reaches a cushion or a pocket. Your opponent may then put the cue ball anywhere.",
    "A 9 that drops on a foul or a push out comes back to the foot spot. Other balls stay down.",
    "Three fouls in a row lose. You are warned after two.",
    "These follow the World Pool-Billiard Association's Rules of Play (2016), section 2.",
]


def rules(game: Game) -> list[str]:
    if not isinstance(game, ThreeCushion):
        return _NINE_BALL
    return [
        "The first player plays the white ball, and the second the yellow.",
        "To score a point and go on, your ball must hit both others, and meet cushions at least "
        "three times before the second of them.",
        f"There are no fouls. The first to {_counted(game.target, 'point')} wins.",
    ]


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def sides(game: Game, names: Names) -> list[dict[str, Any]]:
    """Each player's line on the scoreboard."""
    found = []
    for seat, (name, score) in enumerate(zip(names, game.score, strict=True)):
        side: dict[str, Any] = {"name": name, "score": f"{_counted(score, 'ball')} potted"}
        if isinstance(game, ThreeCushion):
            side["name"] = f"{name} ({CAROM_NAMES[seat]})"
            side["score"] = f"{score} of {_counted(game.target, 'point')}"
            side["color"] = CAROM_COLORS[seat]
        if isinstance(game, NineBall) and game.fouls[seat]:
            side["fouls"] = _counted(game.fouls[seat], "foul")
        found.append(
            side | {"active": seat == (game.player if game.winner is None else game.winner)}
        )
    return found


def news(game: Game, name: str) -> str:
    """How the last shot came out, which ``name`` played."""
    return f"{'Your shot' if name == 'You' else name} – {game.message}"


def task(game: Game, names: Names) -> str:
    """What the person at the table is to do, or who has won."""
    if game.winner is not None:
        return "You win!" if names[game.winner] == "You" else f"{names[game.winner]} wins."
    who = "Your turn" if names[game.player] == "You" else f"{names[game.player]}'s turn"
    if not isinstance(game, NineBall):
        cue, other, red = (CAROM_NAMES[number] for number in game.numbers)
        return f"{who}: with the {cue}, hit the {other} and the {red}, by three cushions."
    first = f"the {game.numbers[1]}" + " first" * (len(game.numbers) > 2)
    if game.phase == "break":
        return f"{who}: break. You may drag the cue ball, behind the line."
    if game.ball_in_hand:
        return f"{who}, with ball in hand: drag it anywhere, and hit {first}."
    choice = {"push out": ", or push out", "hand back": ", or hand the shot back"}
    return f"{who}: hit {first}{''.join(choice[call] for call in game.calls)}."


def foul_ahead(foul: int) -> str:
    """For a stroke that is being aimed, and an index into ``rules.FOULS``. It must fit a phone."""
    return f"That would be a foul: {_SHORT_FOULS[foul - 1]}." if foul else ""


def warning(game: Game) -> str:
    """A referee must warn a player who comes to the table on two fouls."""
    on_two = isinstance(game, NineBall) and game.winner is None and game.fouls[game.player] == 2
    return "Two fouls in a row: another loses the game." if on_two else ""
