"""Boards as cells, text and pictures."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments

_EMPTY = (240, 240, 240)
_FILLED = (0, 114, 178)
_GRID = (208, 208, 208)


def cells(boards: ArrayLike, height: int) -> NDArray[np.int8]:
    """Unpacks boards of the shape (..., width) into (..., height, width), with 1 for filled. Row 0 is the floor."""
    height = _arguments.whole("height", height, 1, 64)
    octets = _arguments.columns("boards", boards, height).astype("<u8", copy=False)[..., None].view(np.uint8)
    bits = np.unpackbits(octets, axis=-1, count=height, bitorder="little")
    return np.ascontiguousarray(bits.swapaxes(-1, -2)).view(np.int8)


class Board:
    """One board, which prints as rows of . and #, and draws itself in Jupyter."""

    def __init__(self, columns: ArrayLike, height: int) -> None:
        self.height = _arguments.whole("height", height, 1, 64)
        self.columns = _arguments.columns("columns", columns, self.height)
        if self.columns.ndim != 1:
            raise ValueError(f"columns must be those of one board, not of the shape {self.columns.shape}")

    def _rows(self) -> NDArray[np.int8]:
        return cells(self.columns, self.height)[::-1]

    def __str__(self) -> str:
        """From the top down, as the option `board` takes it."""
        return "\n".join("".join(".#"[cell] for cell in row) for row in self._rows())

    __repr__ = __str__

    def rgb(self, cell_size: int = 16) -> NDArray[np.uint8]:
        """A picture of the shape (rows, columns, 3), with so many pixels along each cell."""
        size = _arguments.whole("cell_size", cell_size, 2, 256)
        picture = np.array([_EMPTY, _FILLED], np.uint8)[self._rows().repeat(size, axis=0).repeat(size, axis=1)]
        picture[::size] = picture[:, ::size] = _GRID
        return picture

    def _repr_svg_(self) -> str:
        width, height = 14 * len(self.columns), 14 * self.height
        squares = "".join(
            f'<rect x="{14 * x}" y="{14 * y}" width="13" height="13" fill="rgb{_FILLED if cell else _EMPTY}"/>'
            for (y, x), cell in np.ndenumerate(self._rows())
        )
        return f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{squares}</svg>'
