"""A net's inputs and layers in NumPy, as docs/learning.md defines them.

Usage: python net.py NET.safetensors HEIGHT BOARD, with a board such as '#.../##.#'. It prints the seven safeties.
"""

import sys

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

Floats = NDArray[np.float64]


def within(value: int, low: int, high: int) -> int:
    return min(max(value, low), high) - low


def inputs(filled: set[tuple[int, int]], width: int, height: int) -> tuple[list[int], int]:
    """The lit rows of the first layer, and the room."""
    columns = range(width)
    tops = [max((y + 1 for y in range(height) if (x, y) in filled), default=0) for x in columns]
    holes = {(x, y) for x in columns for y in range(tops[x])} - filled
    level = (sum(tops) + width // 2) // width
    steps = [within(tops[x + 1] - tops[x], -3, 3) for x in range(width - 1)]

    slots = []  # the size of each, and the row that it lights
    for x in columns:
        under = sum(16 >> depth for depth in (1, 2, 3, 4) if (x, tops[x] - 1 - depth) in holes)
        slots.append((256, 16 * within(tops[x] - level, -8, 7) + under))
    for x in columns:
        depth = min((1 + within(level - y, -1, 13) for at, y in holes if at == x), default=0)
        slots.append((128, 8 * depth + within(height - tops[x], 0, 7)))
    slots += [(343, 49 * steps[x] + 7 * steps[x + 1] + steps[x + 2]) for x in range(width - 3)]
    for y in range(level + 1, level - 7, -1):
        holed = [x for x in columns if (x, y) in holes]
        is_roofed = any((x, y + 1) in filled for x in holed)
        slots.append((8 * (width + 1), 8 * sum(top <= y for top in tops) + 4 * is_roofed + min(len(holed), 3)))
    slots.append((128, 8 * within(height - level, 0, 15) + within(height - max(tops), 0, 7)))
    holed_rows = {y for _, y in holes}
    deep = sum(y < level - 6 for y in holed_rows)
    slots.append((256, 16 * min(deep, 15) + min(len(holed_rows) - deep, 15)))

    rows, first = [], 0
    for size, lit in slots:
        rows.append(first + lit)
        first += size
    return rows, sum(height - top - max(abs(top - level) - 5, 0) ** 2 // 2 for top in tops)


def leaky(sums: Floats) -> Floats:
    return np.maximum(sums, sums / 16)


def safeties(net: dict[str, Floats], filled: set[tuple[int, int]], width: int, height: int) -> Floats:
    """For the pieces I, O, T, Z, S, J and L."""
    rows, room = inputs(filled, width, height)
    first = leaky(net["first.weight"][rows].sum(axis=0, dtype=np.float64))
    second = leaky(net["second.weight"] @ first + net["second.bias"])
    return net["third.weight"] @ second + net["third.bias"] + net["room"] * room / width


if __name__ == "__main__":
    picture = sys.argv[3].split("/")[::-1]
    cells = {(x, y) for y, row in enumerate(picture) for x, cell in enumerate(row) if cell == "#"}
    print(*safeties(load_file(sys.argv[1]), cells, len(picture[0]), int(sys.argv[2])))
