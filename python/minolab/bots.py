"""Bots of your own. Each goes by its name in `run`, until another is added under that name."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _core
from .batches import MOVE, NextStates
from .boards import Board

_Answer = TypeVar("_Answer")
_thread = threading.local()


@dataclass(frozen=True, eq=False)
class Position:
    """What a chooser knows. A piece is an index into PIECES."""

    board: Board
    queue: NDArray[np.int8]
    """The current piece first."""
    held: int
    """-1 for none."""
    moves: NDArray[np.void]
    """For each next state, the MOVE that leads to it."""


def is_inside_bot() -> bool:
    return getattr(_thread, "is_inside", False)


def _call(function: Callable[..., _Answer], *arguments: object) -> _Answer:
    _thread.is_inside = True
    try:
        return function(*arguments)
    finally:
        _thread.is_inside = False


def _check_callable(name: str, function: object) -> None:
    if not callable(function):
        raise TypeError(f"{name} must be a function, not {type(function).__name__}")


def add_evaluator(name: str, evaluate: Callable[[NDArray[np.uint64]], ArrayLike], toml: str = "") -> None:
    """Adds a bot that searches like the built-in ones, and scores the boards that it reaches by this function.

    `evaluate` takes boards of the shape (n, width) and returns n scores. Higher is better, from -50,000 to 50,000, and
    four decimals count. `toml` is the text of a bot file, with any further terms and search options.
    """
    _check_callable("evaluate", evaluate)

    def score(columns: NDArray[Any], width: int) -> NDArray[np.float64]:
        boards = columns.reshape(-1, width)
        scores = _arguments.array(f"the scores of {name!r}", _call(evaluate, boards), _arguments.REAL, (len(boards),))
        return np.ascontiguousarray(scores, np.float64)

    _core.add_evaluator(_arguments.text("name", name), score, _arguments.text("toml", toml))


def add_bot(name: str, choose: Callable[[Position, NextStates], SupportsIndex], features: Iterable[str] = ()) -> None:
    """Adds a bot in one function, which takes a position and its next states, and returns the index of one."""
    _check_callable("choose", choose)
    wanted = _arguments.names("features", features)

    def pick(board: NDArray[Any], height: int, queue: NDArray[Any], held: int, *arrays: NDArray[Any]) -> int:
        moves, boards, rows, values = arrays
        count = len(rows)
        states = NextStates(np.array([0, count]), boards.reshape(count, -1), rows, values.reshape(count, len(wanted)))
        choice = _call(choose, Position(Board(board, height), queue, held, moves.view(MOVE)), states)
        return _arguments.whole(f"the choice of {name!r}", choice, 0, count - 1)

    _core.add_bot(_arguments.text("name", name), pick, wanted)
