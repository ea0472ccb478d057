"""The Gymnasium environments, registered as minolab/Tetris-v0. An action is a whole placement."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _arguments
from ._episodes import RENDER_MODES, Episodes, one_of

_Info = dict[str, Any]


def _checked(seed: int | None) -> int | None:
    return None if seed is None else _arguments.whole("seed", seed, 0, 2**64 - 1)


class TetrisEnv(gymnasium.Env[Any, Any]):
    """One game. `reset(seed=N)` deals the pieces of `--seed N`, and a reset without one goes on with that stream.

    It takes `rules` and any game option, and:

    - `observation`: "board", "afterstates" or "features"; the last two have a row for each action.
    - `features`: their names; by default DT_FEATURES.
    - `reward`: "lines", "attack", "points", "pieces", "died" or "finished", a dict of weights for those, or a function
      from Turns to an array.
    - `illegal_action`: "end" the episode as a death, or "raise" a ValueError.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012 (Gymnasium's own form)

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = one_of("render_mode", render_mode, [None, *RENDER_MODES])
        self._episodes = Episodes(1, **options)
        self.action_space = self._episodes.action_space
        self.observation_space = self._episodes.observation_space

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> tuple[Any, _Info]:
        super().reset(seed=_checked(seed))
        self._episodes.reset(seed, self.np_random)
        return self._observe(), {"action_mask": self.action_masks().view(np.int8)}

    def step(self, action: ArrayLike) -> tuple[Any, float, bool, bool, _Info]:
        actions = _arguments.array("action", action, _arguments.WHOLE, ())[None]
        turns, rewards, is_illegal = self._episodes.step(actions, np.zeros(1, bool))
        info = {name: values[0].item() for name, values in {**vars(turns), "illegal_action": is_illegal}.items()}
        info["action_mask"] = self.action_masks().view(np.int8)
        return self._observe(), float(rewards[0]), info["died"] or info["finished"], False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, under the name that sb3-contrib asks for."""
        return self._episodes.mask().reshape(-1)

    def render(self) -> Any:
        return self._episodes.frames(self.render_mode)[0] if self.render_mode else None

    def _observe(self) -> Any:
        seen = self._episodes.observe()
        return {name: values[0] for name, values in seen.items()} if isinstance(seen, dict) else seen[0]


class TetrisVectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Many games in one native batch, with the options of TetrisEnv and `threads`. Game k plays stream k of the seed.

    A game that has ended begins again at the next step, whose action it ignores.
    """

    metadata = {**TetrisEnv.metadata, "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self, num_envs: int = 1, max_episode_steps: int | None = None, render_mode: str | None = None, **options: Any
    ) -> None:
        self.num_envs = _arguments.whole("num_envs", num_envs, 1, 1_000_000)
        self.render_mode = one_of("render_mode", render_mode, [None, *RENDER_MODES])
        most = 2**62
        self._most_steps = (
            most if max_episode_steps is None else _arguments.whole("max_episode_steps", max_episode_steps, 1, most)
        )
        self._episodes = Episodes(self.num_envs, **options)
        self._steps = np.zeros(self.num_envs, np.int64)
        self._has_ended = np.zeros(self.num_envs, bool)
        self.single_action_space = self._episodes.action_space
        self.single_observation_space = self._episodes.observation_space
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> tuple[Any, _Info]:
        super().reset(seed=_checked(seed))
        self._episodes.reset(seed, self.np_random)
        self._steps[:] = 0
        self._has_ended[:] = False
        return self._episodes.observe(), self._info()

    def step(self, actions: ArrayLike) -> tuple[Any, NDArray[Any], NDArray[np.bool_], NDArray[np.bool_], _Info]:
        if not self._episodes.has_begun:
            raise gymnasium.error.ResetNeeded("call reset before step")
        given = _arguments.array("actions", actions, _arguments.WHOLE, (self.num_envs,))
        turns, rewards, is_illegal = self._episodes.step(given, self._has_ended)
        self._steps = np.where(self._has_ended, 0, self._steps + 1)
        terminated, truncated = turns.died | turns.finished, self._steps >= self._most_steps
        self._has_ended = terminated | truncated
        info = self._info(**vars(turns), illegal_action=is_illegal)
        return self._episodes.observe(), rewards, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """(num_envs, actions): which are legal."""
        return self._episodes.mask()

    def render(self) -> tuple[Any, ...] | None:
        return self._episodes.frames(self.render_mode) if self.render_mode else None

    def _info(self, **arrays: NDArray[Any]) -> _Info:
        """Beside each key, Gymnasium wants one that says which games have it."""
        arrays["action_mask"] = self.action_masks().view(np.int8)
        return arrays | {f"_{name}": np.ones(self.num_envs, bool) for name in arrays}
