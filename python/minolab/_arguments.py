"""Checks on what callers give, with errors that name the argument."""

import numbers
import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

WHOLE = "iu"
REAL = "biuf"
TRUTH = "b"
_KIND_NAMES = {WHOLE: "whole numbers", REAL: "numbers", TRUTH: "booleans"}


def whole(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}")
    if not low <= int(value) <= high:
        raise ValueError(f"{name} must be from {low:,} to {high:,}, not {value}")
    return int(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return value


def names(name: str, values: Iterable[str]) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list of names, such as ['holes'], not {type(values).__name__}")
    return [text(f"each of {name}", value) for value in values]


def array(name: str, values: ArrayLike, kinds: str, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    given = np.asarray(values)
    if given.dtype.kind not in kinds:
        found = type(values).__name__ if given.dtype == object and given.ndim == 0 else given.dtype
        raise TypeError(f"{name} must be {_KIND_NAMES[kinds]}, not {found}")
    if shape is not None and given.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {given.shape}")
    return given


def columns(name: str, values: ArrayLike, height: int) -> NDArray[np.uint64]:
    """Boards, whose last axis is their columns."""
    given = array(name, values, WHOLE)
    if given.ndim == 0:
        raise ValueError(f"{name} must have an axis of columns, and not be a single number")
    if given.size > 0 and (given.min() < 0 or int(given.max()) >> height):
        raise ValueError(f"{name} must be columns from 0 to 2**{height} - 1, for {height} rows")
    return np.ascontiguousarray(given, np.uint64)


def option_text(name: str, value: object) -> str:
    """A value as the command line writes it."""
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, numbers.Real):
        return str(value)
    if isinstance(value, dict):
        return ",".join(f"{key}={option_text(name, one)}" for key, one in value.items())
    if isinstance(value, list | tuple | range | np.ndarray):
        return ("x" if name == "size" else ",").join(option_text(name, one) for one in value)
    raise TypeError(f"{name} must be a string, a number or a list of those, not {type(value).__name__}")
