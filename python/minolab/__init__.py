"""Tetris search from Python: batches of games as NumPy arrays, a Gymnasium environment, and every minolab command."""

import gymnasium

from ._core import PIECES, InputError, version
from .batches import DT_FEATURES, MOVE, Games, NextStates, Positions, Turns
from .boards import Board, cells
from .bots import Position, add_bot, add_evaluator
from .commands import Page, Result, report, run
from .envs import TetrisEnv, TetrisVectorEnv
from .rules import NetInputs, Rules

__version__ = version()
__all__ = [
    "DT_FEATURES",
    "MOVE",
    "PIECES",
    "Board",
    "Games",
    "InputError",
    "NetInputs",
    "NextStates",
    "Page",
    "Position",
    "Positions",
    "Result",
    "Rules",
    "TetrisEnv",
    "TetrisVectorEnv",
    "Turns",
    "add_bot",
    "add_evaluator",
    "cells",
    "report",
    "run",
]

gymnasium.register("minolab/Tetris-v0", "minolab.envs:TetrisEnv", vector_entry_point="minolab.envs:TetrisVectorEnv")
