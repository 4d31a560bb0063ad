"""The matrices of Winograd's minimal filtering algorithms F(m, r).

With G for the filter, B for the input and A for the output, `A @ ((G @ filter) * (B @ tile))` gives m outputs of the
convolution. The rows are scaled as MLIR scales them, so that the result of each step is the same as there.
"""

from __future__ import annotations

FILTER, INPUT, OUTPUT = "filter", "input", "output"

# A divisor, and the rows.
_MATRICES = {
    ("F_2_3", FILTER): (2, "-2 0 0, 1 -1 1, 1 1 1, 0 0 2"),
    ("F_2_3", INPUT): (1, "-1 0 1 0, 0 -1 1 0, 0 1 1 0, 0 -1 0 1"),
    ("F_2_3", OUTPUT): (1, "1 1 1 0, 0 -1 1 1"),
    ("F_4_3", FILTER): (12, "12 0 0, -4 4 -4, -4 -4 -4, 1 -2 4, 1 2 4, 0 0 12"),
    ("F_4_3", INPUT): (16, "4 0 -5 0 1 0, 0 4 -4 -1 1 0, 0 -4 -4 1 1 0, 0 4 -2 -4 2 0, 0 -4 -2 4 2 0, 0 4 0 -5 0 1"),
    ("F_4_3", OUTPUT): (1, "4 8 8 4 4 0, 0 -8 8 -8 8 0, 0 8 8 16 16 0, 0 -8 8 -32 32 16"),
    ("F_2_5", FILTER): (60, "60 0 0 0 0, 10 -10 10 -10 10, -10 -10 -10 -10 -10, -16 8 -4 2 -1, 1 2 4 8 16, 0 0 0 0 60"),
    ("F_2_5", INPUT): (16, "2 3 -4 -3 2 0, 0 2 1 -5 2 0, 0 -2 -5 -1 2 0, 0 4 -2 -4 2 0, 0 -2 -4 2 4 0, 0 2 3 -4 -3 2"),
    ("F_2_5", OUTPUT): (1, "8 16 16 32 16 0, 0 -16 16 -16 32 8"),
}


def matrix_of(fmr: str, step: str) -> list[list[float]]:
    divisor, rows = _MATRICES[fmr, step]
    return [[int(entry) / divisor for entry in row.split()] for row in rows.split(",")]
