"""Learns a net of the risk of dying in NumPy, saves it as safetensors, and lets the kernels play it.

Usage: python train_net.py [STEPS]
"""

import sys
from typing import Any

import minolab
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

Array = NDArray[Any]
UNITS, DISCOUNT, RATE = 16, 0.97, 0.004
rules = minolab.Rules("classic", size="6x6", preview=0)
games = minolab.Games(rules, count=256)
random = np.random.default_rng(1)
rows = rules.net_inputs(games.positions().boards).rows
shapes = {"first.weight": (rows, UNITS), "second.weight": (UNITS, UNITS), "third.weight": (UNITS,)}
net = {name: random.normal(0, 0.1, shape).astype(np.float32) for name, shape in shapes.items()}
squares = {name: np.full_like(weights, 1e-6) for name, weights in net.items()}


def forward(boards: Array) -> tuple[Array, Array, Array, Array]:
    """The lit rows, both hidden layers, and the safety, which is -log of the risk."""
    lit = rules.net_inputs(boards).lit
    first = net["first.weight"].take(lit.T, axis=0).sum(axis=0)
    first = np.maximum(first, first / 16)
    second = first @ net["second.weight"].T
    second = np.maximum(second, second / 16)
    return lit, first, second, second @ net["third.weight"]


def learn(boards: Array, risks: Array) -> None:
    """A step of RMSProp. The slope compares risks, since a fit of their logarithms would hide rare deaths."""
    lit, first, second, safety = forward(boards)
    error = np.minimum(risks * np.exp(safety) - 1, 30) / len(boards)
    at_second = np.outer(error, net["third.weight"]) * np.where(second > 0, 1, 1 / 16)
    at_first = at_second @ net["second.weight"] * np.where(first > 0, 1, 1 / 16)
    by_row = [np.bincount(lit.ravel(), unit.repeat(lit.shape[1]), rows) for unit in at_first.T]
    for name, slope in zip(net, (np.transpose(by_row), at_second.T @ first, error @ second), strict=True):
        squares[name] += (slope**2 - squares[name]) / 100
        net[name] -= RATE * slope / (np.sqrt(squares[name]) + 1e-5)


boards, died = games.positions().boards, np.zeros(len(games), bool)
for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 3000):
    states = games.next_states()
    safeties = forward(states.boards)[-1]
    choices = states.best(safeties)
    chosen = states.offsets[:-1] + choices
    learn(boards, np.where(died, 1, DISCOUNT * np.exp(-safeties[chosen])))
    boards, died = states.boards[chosen], games.play(choices)[1]

# minolab's nets have biases, and an output for each piece; here the seven are one.
unused = {"second.bias": UNITS, "third.bias": 7, "room": 1}
net["third.weight"] = np.tile(net["third.weight"], (7, 1))
save_file(net | {name: np.zeros(size, np.float32) for name, size in unused.items()}, "mine.safetensors")
with open("mine.toml", "w") as bot:
    bot.write('net = "mine.safetensors"\n')
print(minolab.run("sweep", bot=["dt10", "mine.toml"], rules=rules, depths=[1, 2], seed=1000, deaths=500).text)
