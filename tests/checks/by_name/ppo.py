"""MaskablePPO, after a short training, lives longer than it did before."""

import gymnasium
import minolab  # noqa: F401 (it registers the environment)
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3.common.env_util import make_vec_env


def make():
    return gymnasium.make("minolab/Tetris-v0", size="5x6", preview=0, reward="pieces", illegal_action="raise")


def life(model):
    lives, _ = evaluate_policy(model, make_vec_env(make, 8, seed=1000), 400, return_episode_rewards=True)
    return np.mean(lives), 1.96 * np.std(lives) / np.sqrt(len(lives))


torch.set_num_threads(1)
model = MaskablePPO(
    "MultiInputPolicy", make_vec_env(make, 16, seed=1), n_steps=64, batch_size=256, learning_rate=2e-3, seed=1
)
before, margin_before = life(model)
after, margin = life(model.learn(40_000))
print(f"pieces a game: {before:.2f} ± {margin_before:.2f} before, and {after:.2f} ± {margin:.2f} after")
assert after - margin > 1.5 * (before + margin_before)
