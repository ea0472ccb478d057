"""What the single and the vector environment share: games seen as spaces, actions and rewards."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from . import _arguments
from ._core import PIECES
from .batches import DT_FEATURES, Games, Turns
from .boards import Board, cells
from .rules import Rules

Reward = str | Mapping[str, float] | Callable[[Turns], ArrayLike]

RENDER_MODES = ["ansi", "rgb_array"]
_REWARDS = ("lines", "attack", "points", "pieces", "died", "finished")
_LONGEST_COMBO = 255
_LARGEST_FEATURE = 2.0**24


def one_of(name: str, value: Any, allowed: Iterable[object]) -> Any:
    if value not in tuple(allowed):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")
    return value


def _reward_function(reward: Reward) -> Callable[[Turns], ArrayLike]:
    if callable(reward):
        return reward
    if not isinstance(reward, str | Mapping):
        raise TypeError(f"reward must be a name, a dict of weights or a function, not {type(reward).__name__}")
    weights = {
        one_of("a reward", name, _REWARDS): _arguments.array("a reward's weight", weight, _arguments.REAL, ())
        for name, weight in ({reward: 1.0} if isinstance(reward, str) else reward).items()
    }

    def weigh(turns: Turns) -> ArrayLike:
        amounts = {**vars(turns), "pieces": ~turns.died}
        return sum((float(weight) * amounts[name] for name, weight in weights.items()), np.zeros(len(turns.died)))

    return weigh


class Episodes:
    def __init__(
        self,
        count: int,
        rules: Rules | str | os.PathLike[str] = "classic",
        observation: str = "board",
        features: Iterable[str] = DT_FEATURES,
        reward: Reward = "lines",
        illegal_action: str = "end",
        threads: int = 1,
        **options: object,
    ) -> None:
        if isinstance(rules, Rules):
            options, rules = {**rules.options, **options}, rules.name
        self._rules = Rules(rules, **options)
        self._observation = one_of("observation", observation, ("board", "afterstates", "features"))
        self._features = _arguments.names("features", features)
        self._reward = _reward_function(reward)
        self._raises = one_of("illegal_action", illegal_action, ("end", "raise")) == "raise"
        self._count, self._threads = count, threads
        self.has_begun = False
        self._begin(seed=1)  # only to learn the spaces
        self.games.next_states(self._features)  # so that a wrong name shows at once
        self.action_space: spaces.Discrete = spaces.Discrete(self._choices.shape[1])
        self.observation_space = self._space()

    def _begin(self, seed: int) -> None:
        self.games = Games(self._rules, self._count, seed, self._threads, restarts=False)
        self._choices = self.games.choices_by_action()

    def reset(self, seed: int | None, random: np.random.Generator) -> None:
        """Without a seed, the streams go on."""
        if seed is None and self.has_begun:
            self.games.restart()
            self._choices = self.games.choices_by_action()
        else:
            self._begin(int(random.integers(2**63)) if seed is None else seed)
        self.has_begun = True

    def mask(self) -> NDArray[np.bool_]:
        return self._choices >= 0

    def step(self, actions: NDArray[Any], again: NDArray[np.bool_]) -> tuple[Turns, NDArray[Any], NDArray[np.bool_]]:
        """Games that begin `again` take no action. Returns the turns, the rewards, and which actions were illegal."""
        count = self._choices.shape[1]
        is_outside = ((actions < 0) | (actions >= count)) & ~again
        if is_outside.any():
            raise ValueError(f"actions go from 0 to {count - 1}, so there is no action {actions[is_outside][0]}")
        choices = self._choices[np.arange(len(actions)), np.where(again, 0, actions)]
        is_illegal = (choices < 0) & ~again
        if self._raises and is_illegal.any():
            raise ValueError(
                f"action {actions[is_illegal][0]} is not legal in game {is_illegal.argmax()}; see the mask"
            )
        turns = self.games.step(choices, only=~(again | is_illegal))
        turns.died[is_illegal] = True
        if again.any():
            self.games.restart(again)
        self._choices = self.games.choices_by_action()
        rewards = _arguments.array("the rewards", self._reward(turns), _arguments.REAL, again.shape)
        return turns, np.where(again, 0.0, rewards), is_illegal

    def _space(self) -> spaces.Space[Any]:
        field = [self._rules.height, self._rules.width]
        actions = self._choices.shape[1]
        if self._observation == "afterstates":
            return spaces.MultiBinary([actions, *field])
        if self._observation == "features":
            return spaces.Box(-_LARGEST_FEATURE, _LARGEST_FEATURE, (actions, len(self._features)), np.float32)
        return spaces.Dict(
            board=spaces.MultiBinary(field),
            queue=spaces.MultiDiscrete([len(PIECES)] * self.games.positions().queues.shape[1]),
            held=spaces.Discrete(len(PIECES) + 1),
            combo=spaces.Box(0, _LONGEST_COMBO, (1,), np.float32),
            back_to_back=spaces.Discrete(2),
        )

    def observe(self) -> Any:
        """With a first axis for the games."""
        if self._observation == "board":
            now = self.games.positions()
            return {
                "board": cells(now.boards, self._rules.height),
                "queue": now.queues.astype(np.int64),
                "held": np.where(now.held < 0, len(PIECES), now.held).astype(np.int64),
                "combo": np.minimum(now.combos, _LONGEST_COMBO).astype(np.float32)[:, None],
                "back_to_back": now.back_to_back.astype(np.int64),
            }
        has_features = self._observation == "features"
        states = self.games.next_states(self._features if has_features else ())
        rows: NDArray[Any] = states.features if has_features else states.boards
        with_blank = np.concatenate([rows, np.zeros((1, rows.shape[1]), rows.dtype)])
        by_action = with_blank.take(np.where(self.mask(), states.offsets[:-1, None] + self._choices, -1), axis=0)
        return by_action if has_features else cells(by_action, self._rules.height)

    def frames(self, mode: str) -> tuple[Any, ...]:
        now = self.games.positions()
        boards = [Board(columns, self._rules.height) for columns in now.boards]
        if mode == "rgb_array":
            return tuple(board.rgb() for board in boards)
        return tuple(
            f"queue {''.join(PIECES[piece] for piece in queue)}{'' if held < 0 else f', hold {PIECES[held]}'}\n{board}\n"
            for board, queue, held in zip(boards, now.queues, now.held, strict=True)
        )
