"""Rule sets."""

import os
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _core
from .boards import Board


@dataclass(frozen=True, eq=False)
class NetInputs:
    """What one of minolab's nets sees of n boards."""

    lit: NDArray[np.int32]
    """(n, slots): the rows of `first.weight` that each board sums."""
    rooms: NDArray[np.int32]
    """(n,): what the tensor `room` multiplies, once divided by the width."""
    rows: int
    """How many rows `first.weight` has."""


class Rules:
    """A built-in rule set or a rules file, changed by game options: `Rules("classic", size="10x10", preview=0)`."""

    def __init__(self, name: str | os.PathLike[str] = "classic", **options: object) -> None:
        self.name = _arguments.text("the rules' name", os.fspath(name) if isinstance(name, os.PathLike) else name)
        self.options = {key: _arguments.option_text(key, value) for key, value in options.items()}
        self._core = _core.Rules(self.name, self.options)

    @property
    def width(self) -> int:
        return self._core.width()

    @property
    def height(self) -> int:
        return self._core.height()

    def board(self, text: str) -> Board:
        """Reads rows of . and # from the top down, or a fumen."""
        return Board(self._core.parse_board(_arguments.text("a board", text)), self.height)

    def net_inputs(self, boards: ArrayLike) -> NetInputs:
        """For boards of the shape (n, width), to train a net that the kernels can play."""
        columns = _arguments.columns("boards", boards, self.height)
        if columns.shape[1:] != (self.width,):
            raise ValueError(f"boards must have the shape (n, {self.width}), not {columns.shape}")
        lit, rooms, slots, rows = self._core.net_inputs(columns)
        return NetInputs(lit.reshape(-1, slots), rooms, rows)

    def __repr__(self) -> str:
        return f"Rules({self.name!r}{''.join(f', {key}={value!r}' for key, value in self.options.items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Rules, **self.options), (self.name,)
