import json
import multiprocessing
import os
import re
import runpy
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import minolab
import numpy as np
import pandas
import pytest

ROOT = Path(__file__).parents[2]
TERMS = "[weights]\nlanding_height = -1\n"


def holes_of(boards):
    grids = minolab.cells(boards, 8)
    return np.maximum.accumulate(grids[:, ::-1], axis=1).sum(axis=(1, 2)) - grids.sum(axis=(1, 2))


def endure(bot, **options):
    return minolab.run("endure", bot=bot, size="7x8", lines=60, streams=3, **options)["checksum"]


def test_a_result_is_the_programs_and_its_rows_suit_pandas(program):
    rules = minolab.Rules(size="10x4", hold=False)
    result = minolab.run(
        "sweep", rules=rules, bot=["dt10", "dt20"], depths=range(1, 3), widths=[3, 2], deaths=20, exact=False
    )
    expected = program("sweep --size 10x4 --bot dt10 --bot dt20 --depths 1..2 --widths 3,2 --deaths 20")
    assert list(pandas.DataFrame(result["rows"])["lines"]) == [row["lines"] for row in expected["rows"]]
    assert "lines/death" in result.text
    assert "&lt;svg" in result._repr_html_()
    Path("saved.json").write_text(json.dumps(result))
    assert "&lt;svg" in minolab.run("report", "saved.json")._repr_html_()
    assert minolab.run("features", board=rules.board("#........./.#........"), rules=rules)["features"]["holes"] == 1
    assert minolab.run("profile", filter="^drop/scalar/lanes:16/batch:8", rounds=1)["benchmarks"]
    assert f'version = "{minolab.__version__}"' in (ROOT / "pyproject.toml").read_text()


def test_an_evaluator_and_a_chooser_play_as_the_same_weights_do(dellacherie):
    Path("same.toml").write_text(TERMS + "holes = -4\n")
    minolab.add_evaluator("mine", lambda boards: -4 * holes_of(boards), TERMS)
    assert endure("mine@depth=3@death=-500") == endure("same.toml@depth=3@death=-500")

    features, weights = dellacherie
    minolab.add_bot("chooser", lambda position, states: np.argmax(states.features @ weights), features)
    assert endure("chooser") == endure("dellacherie")
    assert minolab.run("arena", bot=["mine", "chooser"], size="7x8", games=2, max_pieces=20)["games"] == 2


@pytest.mark.parametrize(
    ("evaluate", "error", "words"),
    [
        (lambda boards: {}["mine"], KeyError, "mine"),
        (lambda boards: np.zeros(len(boards) + 1), ValueError, "shape"),
        (lambda boards: None, TypeError, "numbers"),
        (lambda boards: np.full(len(boards), np.nan), ValueError, "nan"),
        (lambda boards: minolab.run("info"), RuntimeError, "take turns"),
    ],
)
def test_a_fault_in_an_evaluator_reaches_the_caller(evaluate, error, words):
    minolab.add_evaluator("faulty", evaluate)
    for command, options in ("survival", {"deaths": 50}), ("analyse", {"queue": "TS"}), ("arena", {"depths": [1, 2]}):
        with pytest.raises(error, match=words):
            minolab.run(command, bot="faulty", threads=2, **options)


def test_bad_choices_and_options_are_named():
    minolab.add_bot("greedy", lambda position, states: len(states))
    with pytest.raises(ValueError, match="the choice of 'greedy'"):
        minolab.run("play", bot="greedy")
    with pytest.raises(ValueError, match="--pieces"):
        minolab.run("play", pieces="many")
    with pytest.raises(TypeError, match="pieces"):
        minolab.run("play", pieces=object())
    with pytest.raises(TypeError, match="function"):
        minolab.add_evaluator("none", 3)


def test_ctrl_c_stops_a_run_which_saves_and_later_runs_go_on():
    calls = iter(range(10**9))

    def press(boards):
        if next(calls) == 20:
            os.kill(os.getpid(), signal.SIGINT)
        return np.zeros(len(boards))

    minolab.add_evaluator("presser", press)
    with pytest.raises(KeyboardInterrupt):
        minolab.run("endure", bot="presser", time="8h", checkpoint="run.ckpt")
    assert Path("run.ckpt").exists()
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        minolab.run("analyse", queue="OI", exact=True, depth=6)
    assert minolab.run("play", pieces=50)["pieces"] == 50


def work(_=None):
    minolab.Games(count=600, threads=2).next_states(["holes"])
    return endure("mine@depth=2", threads=2), minolab.run("survival", time="20ms", threads=2)["pieces"] > 0


@pytest.mark.filterwarnings("ignore:.*fork")
def test_threads_and_forks_get_the_same_answer():
    minolab.add_evaluator("mine", lambda boards: -4 * holes_of(boards), TERMS)
    expected = work()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, range(3))) == [expected] * 3
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(work, range(2)).get(60) == [expected] * 2


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_during_a_run_refuses_to_wait_for_it():
    has_begun, may_end = threading.Event(), threading.Event()
    minolab.add_bot("waiter", lambda *_: (has_begun.set(), may_end.wait(), 0)[-1])
    with ThreadPoolExecutor(1) as threads:
        threads.submit(minolab.run, "play", bot="waiter", pieces=1)
        has_begun.wait()
        try:
            with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(RuntimeError, match="forked"):
                pool.apply_async(minolab.run, ["info"]).get(60)
        finally:
            may_end.set()


def run_example(name, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    return runpy.run_path(str(ROOT / "docs/examples" / name))


def test_the_cross_entropy_example_learns(monkeypatch):
    rules = run_example("cross_entropy.py", monkeypatch, "3")["rules"]
    assert minolab.run("survival", bot="learnt.toml", rules=rules, deaths=200)["lines_per_death"] > 30


def test_the_net_example_learns_a_net_that_the_kernels_score_alike(monkeypatch):
    names = run_example("train_net.py", monkeypatch, "600")
    rules, boards = names["rules"], names["boards"][:5]
    names["net"]["third.weight"] = names["net"]["third.weight"][0]
    scores = [
        minolab.run("features", bot="mine.toml", rules=rules, board=minolab.Board(one, 6))["score"] for one in boards
    ]
    assert scores == pytest.approx(names["forward"](boards)[-1], abs=0.05)
    Path("blind.toml").write_text("[weights]\nconstant = 1\n")
    blind, learnt = minolab.run("sweep", bot=["blind.toml", "mine.toml"], rules=rules, depths=1, deaths=500)["rows"]
    assert learnt["lines_per_death"] > 10 * blind["lines_per_death"]


def test_the_manuals_code_runs():
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
        exec(block, names)  # noqa: S102 (our own page)
    assert names["result"]["deaths"] >= 100
