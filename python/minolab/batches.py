"""Many games at once. Every array that they give is the caller's own, and never changes."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _core
from .boards import Board
from .rules import Rules

DT_FEATURES = (
    "landing_height",
    "eroded_cells",
    "row_transitions",
    "column_transitions",
    "holes",
    "well_sum",
    "hole_depth",
    "rows_with_holes",
    "diversity",
)
"""The nine of Dellacherie and Thiery."""

MOVE = np.dtype([("piece", "i1"), ("cells", "i1", (4, 2)), ("spin", "i1"), ("hold", "?"), ("skip", "?")])
"""`piece` is an index into PIECES, `cells` are (x, y) before rows clear, and `spin` is 1 for a mini and 2 for full."""


@dataclass(frozen=True, eq=False)
class NextStates:
    """What each legal move leaves: n states, game by game, in the order that settles ties."""

    offsets: NDArray[np.int64]
    """(games + 1,): game k's states are offsets[k]:offsets[k + 1]."""
    boards: NDArray[np.uint64]
    """(n, width): columns after rows have cleared, with bit y for row y."""
    rows_cleared: NDArray[np.uint8]
    """(n,)"""
    features: NDArray[np.float32]
    """(n, features)"""

    def __len__(self) -> int:
        return len(self.rows_cleared)

    @property
    def owners(self) -> NDArray[np.int64]:
        """(n,): the game of each state."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def best(self, scores: ArrayLike) -> NDArray[np.int64]:
        """Each game's choice of its highest score, the first of equals, given a score for each state."""
        values = _arguments.array("scores", scores, _arguments.REAL, (len(self),))
        counts = np.diff(self.offsets)
        firsts = self.offsets[:-1][counts > 0]
        highest = np.maximum.reduceat(values, firsts)
        if np.isnan(highest).any():
            raise ValueError(f"scores must be numbers, but that of state {np.isnan(values).argmax()} is NaN")
        winners = np.flatnonzero(values == np.repeat(highest, counts[counts > 0]))
        choices = np.zeros(len(counts), np.int64)
        choices[counts > 0] = winners[np.searchsorted(winners, firsts)] - firsts
        return choices


@dataclass(frozen=True, eq=False)
class Positions:
    """What each game's player knows. A piece is an index into PIECES."""

    boards: NDArray[np.uint64]
    """(games, width)"""
    queues: NDArray[np.int8]
    """(games, 1 + previews): the current piece first."""
    held: NDArray[np.int8]
    """(games,): -1 for none."""
    combos: NDArray[np.int32]
    back_to_back: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Turns:
    """What a move did in each game."""

    lines: NDArray[np.int32]
    attack: NDArray[np.int32]
    points: NDArray[np.int32]
    died: NDArray[np.bool_]
    """Of the move, or because the next piece has no place."""
    finished: NDArray[np.bool_]
    """It ended a cheese race."""


class Games:
    """Solo games that move together. Game k has the pieces of stream k of `endure --streams`.

    With `threads=0` it uses every CPU; threads never change a result. A game that ends begins again at once, so each
    always has a move. With `restarts=False` it instead has no next states until `restart`. A `copy.copy` plays on by
    itself.
    """

    def __init__(
        self, rules: Rules | str = "classic", count: int = 1, seed: int = 1, threads: int = 1, restarts: bool = True
    ) -> None:
        self.rules = rules if isinstance(rules, Rules) else Rules(rules)
        self._count = _arguments.whole("count", count, 1, 1_000_000)
        seed = _arguments.whole("seed", seed, 0, 2**64 - 1)
        threads = _arguments.whole("threads", threads, 0, 1024)
        self._core = _core.Games(self.rules._core, self._count, seed, threads, bool(restarts))
        self._lock = threading.Lock()  # the GIL is released while the games change

    def __len__(self) -> int:
        return self._count

    def __copy__(self) -> "Games":
        twin = Games.__new__(Games)
        with self._lock:
            vars(twin).update(vars(self), _core=self._core.copy(), _lock=threading.Lock())
        return twin

    def __deepcopy__(self, memo: object) -> "Games":
        return self.__copy__()

    def next_states(self, features: Iterable[str] = ()) -> NextStates:
        """Every legal move of every game, measured by any features of `minolab info`."""
        wanted = _arguments.names("features", features)
        with self._lock:
            offsets, boards, rows, values = self._core.next_states(wanted)
        return NextStates(offsets, boards.reshape(-1, self.rules.width), rows, values.reshape(len(rows), len(wanted)))

    def play(self, choices: ArrayLike) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """Moves each game to one of its own next states, counted from 0. Returns its lines, and whether it died."""
        turns = self.step(choices)
        return turns.lines, turns.died

    def step(self, choices: ArrayLike, only: ArrayLike | None = None) -> Turns:
        """As `play`, with all that the moves did. Games for which `only` is False stay as they are."""
        indexes = _arguments.array("choices", choices, _arguments.WHOLE, (len(self),)).astype(np.int64)
        mask = self._mask(only)
        with self._lock:
            lines, attack, points, died, finished = self._core.play(indexes, mask)
        return Turns(lines, attack, points, died.view(bool), finished.view(bool))

    def restart(self, only: ArrayLike | None = None) -> None:
        """Begins a new game on each stream, or on those for which `only` is True."""
        mask = self._mask(only)
        with self._lock:
            self._core.restart(mask)

    def positions(self) -> Positions:
        """The games as they stand."""
        with self._lock:
            boards, queues, held, combos, chains = self._core.positions()
        return Positions(boards.reshape(len(self), -1), queues.reshape(len(self), -1), held, combos, chains.view(bool))

    def board(self, game: int = 0) -> Board:
        """One game's board, to print or draw."""
        return Board(self.positions().boards[_arguments.whole("game", game, 0, len(self) - 1)], self.rules.height)

    def moves(self) -> NDArray[np.void]:
        """For each next state, the MOVE that leads to it."""
        with self._lock:
            return self._core.moves().view(MOVE)

    def choices_by_action(self) -> NDArray[np.int32]:
        """(games, actions): the choice that each of the environment's actions stands for, or -1 if it is illegal."""
        with self._lock:
            offsets, actions, count = self._core.offsets(), self._core.actions(), self._core.action_count()
        owners = np.repeat(np.arange(len(self)), np.diff(offsets))
        table = np.full((len(self), count + 1), -1, np.int32)  # a move without an action lands in the last column
        table[owners, actions] = np.arange(len(actions)) - offsets[owners]
        return table[:, :-1]

    def _mask(self, only: ArrayLike | None) -> NDArray[np.uint8]:
        if only is None:
            return np.ones(len(self), np.uint8)
        return _arguments.array("only", only, _arguments.TRUTH, (len(self),)).astype(np.uint8)
