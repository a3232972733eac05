"""A game of billiards to play by mouse, touch or keyboard, against the computer or a friend.

``turns`` runs the game, and ``board`` shows it. ``words`` and ``shapes`` work out what the board
says and draws, and ``saving`` lets a game outlive its page.
"""

from physlib.view.match.turns import Match

__all__ = ["Match"]
