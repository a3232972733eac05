"""Decisions with no ``if``, for code that is written once and runs in three ways.

A function built from these and plain arithmetic runs on numbers, compiles into a kernel, and
accepts sympy's symbols. In the last case it returns its own formula, which can then be printed
for a processor's SIMD instructions or for a GPU. Neither of those can branch cheaply.
"""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

from numba import types
from numba.extending import overload

TINY = 1e-18  # keeps 0/0 away. Its square still fits in 32 bits.


def _also_on_symbols(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def on_anything(*arguments: Any) -> Any:
        if not any(getattr(argument, "free_symbols", None) for argument in arguments):
            return function(*arguments)
        import sympy  # whoever made the symbols has imported it already

        return sympy.Function(function.__name__)(*arguments)

    @wraps(function)
    def for_numbers(*kinds: Any) -> Any:  # ``lanes.py`` has its own
        return function if all(isinstance(kind, types.Number) for kind in kinds) else None

    overload(on_anything, strict=False)(for_numbers)
    return on_anything


@_also_on_symbols
def least(a: float, b: float) -> float:
    """The smaller of two numbers."""
    return b if b < a else a


@_also_on_symbols
def greatest(a: float, b: float) -> float:
    """The larger of two numbers."""
    return b if b > a else a


@_also_on_symbols
def if_negative(test: float, then: float, otherwise: float) -> float:
    """``then`` if ``test`` is below zero, and ``otherwise`` if not."""
    return then if test < 0 else otherwise


@_also_on_symbols
def root(square: float) -> float:
    """The square root."""
    return math.sqrt(square)
