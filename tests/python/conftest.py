import json
import subprocess
import sys

import numpy as np
import pytest

DELLACHERIE = {
    "landing_height": -1,
    "eroded_cells": 1,
    "row_transitions": -1,
    "column_transitions": -1,
    "holes": -4,
    "well_sum": -1,
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def dellacherie():
    """His features and their weights."""
    return list(DELLACHERIE), np.array(list(DELLACHERIE.values()), np.float32)


@pytest.fixture
def program():
    """The JSON of a command line, from the program itself."""
    return lambda line: json.loads(subprocess.check_output([sys.executable, "-m", "minolab", *line.split(), "--json"]))
