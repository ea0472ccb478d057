import copy
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import minolab
import numpy as np
import pytest


def rows_of(board):
    return "/".join(str(board).split())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("classic", {"size": "10x6", "preview": 0}),
        ("classic-after", {"size": "7x6", "hold": "on"}),
        ("classic", {"size": "10x33", "garbage_every": 2}),
        ("classic", {"size": "10x12", "cheese": 6}),
        ("guideline", {"garbage_every": 2}),
        ("blockbattle", {"solid_row_every": 5}),
        ("tetrinet", {"size": "12x9"}),
        ("dee", {"size": "10x8"}),
    ],
)
def test_a_batch_plays_the_streams_of_endure(program, dellacherie, name, options):
    features, weights = dellacherie
    streams, share = 5, 60
    flags = " ".join(f"--{key.replace('_', '-')} {value}" for key, value in options.items())
    expected = program(f"endure --bot dellacherie --rules {name} {flags} --seed 7 --streams {streams} --lines 300")

    games = minolab.Games(minolab.Rules(name, **options), count=streams, seed=7)
    lines, deaths, attack, evaluations = np.zeros((4, streams), int)
    while (playing := lines < share).any():
        states = games.next_states(features)
        turns = games.step(states.best(states.features @ weights), only=playing)
        evaluations += np.diff(states.offsets) * playing
        lines += turns.lines
        attack += turns.attack
        deaths += turns.died & (lines < share)  # a stream stops before the piece that would kill it
    assert (lines.sum(), deaths.sum(), evaluations.sum()) == tuple(
        expected[k] for k in ("lines", "deaths", "evaluations")
    )
    assert attack.sum() == round(expected["attack_per_piece"] * expected["pieces"])


def test_next_states_are_what_the_moves_leave_cell_by_cell():
    games = minolab.Games(minolab.Rules("classic", size="5x14", hold=True), count=40)
    random = np.random.default_rng(1)
    for _ in range(25):
        before = minolab.cells(games.positions().boards, 14)
        states = games.next_states(["holes", "rows_cleared", "column_height[2]"])
        after = minolab.cells(states.boards, 14)
        for i, move in list(enumerate(games.moves()))[::7]:
            grid = before[states.owners[i]].copy()
            grid[move["cells"][:, 1], move["cells"][:, 0]] += 1
            kept = grid[~grid.all(axis=1)]
            assert np.array_equal(after[i], np.pad(kept, ((0, 14 - len(kept)), (0, 0))))
            covered = np.maximum.accumulate(after[i][::-1])
            assert list(states.features[i]) == [covered.sum() - after[i].sum(), 14 - len(kept), covered[:, 2].sum()]
            assert states.rows_cleared[i] == 14 - len(kept)
        games.play(random.integers(np.diff(states.offsets)))


def test_every_board_feature_is_the_programs(program):
    games = minolab.Games("guideline", seed=3)
    for piece in range(12):
        games.play([piece % 9])
    first = games.next_states().boards[0]
    expected = program(f"features --rules guideline --board {rows_of(minolab.Board(first, 40))}")["features"]
    names = [name for name, value in expected.items() if not isinstance(value, list)]
    assert len(names) > 30
    assert dict(zip(names, games.next_states(names).features[0], strict=True)) == {
        name: expected[name] for name in names
    }


def test_threads_and_copies_change_nothing_and_arrays_outlive_their_games():
    games = minolab.Games("guideline", count=300, threads=2)
    kept = games.next_states(["holes"])
    snapshot = copy.deepcopy(kept)
    twins = [games, copy.copy(games), minolab.Games("guideline", count=300)]
    for twin in twins:
        for _ in range(30):
            twin.play(np.diff(twin.next_states().offsets) // 2)
    assert all(np.array_equal(twin.next_states().boards, games.next_states().boards) for twin in twins)
    del games, twins, twin
    gc.collect()
    minolab.Games(count=300).next_states(["holes"])
    assert all(np.array_equal(values, vars(snapshot)[name]) for name, values in vars(kept).items())


def test_one_batch_may_be_shared_among_threads():
    shared, alone = minolab.Games(count=200), minolab.Games(count=200)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (shared.next_states(["holes"]), shared.play([0] * 200)), range(100)))
    for _ in range(100):
        alone.play([0] * 200)
    assert np.array_equal(shared.positions().boards, alone.positions().boards)


def test_without_restarts_a_dead_game_waits():
    games = minolab.Games(minolab.Rules(size="4x4"), count=3, restarts=False)
    deaths = sum(games.play(games.next_states().best(np.zeros(len(games.moves()))))[1] for _ in range(200))
    assert list(deaths) == [1, 1, 1]
    games.restart([False, True, False])
    assert list(np.diff(games.next_states().offsets) > 0) == [False, True, False]


def test_boards_read_print_and_draw():
    rules = pickle.loads(pickle.dumps(minolab.Rules(size=(4, 4))))
    board = rules.board("#.../##.#")
    assert list(board.columns) == [3, 1, 0, 1]
    assert str(board) == "....\n....\n#...\n##.#"
    assert minolab.cells(board.columns, 2).tolist() == [[1, 1, 0, 1], [1, 0, 0, 0]]
    assert board._repr_svg_().count("rgb(0, 114, 178)") == 4
    assert board.rgb(4)[-1, [1, 9]].tolist() == [[0, 114, 178], [240, 240, 240]]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda games: games.play([0, 0]), ValueError, r"shape \(3,\)"),
        (lambda games: games.play([[0, 0, 0]]), ValueError, "shape"),
        (lambda games: games.play([0.0, 0, 0]), TypeError, "whole numbers"),
        (lambda games: games.play(None), TypeError, "NoneType"),
        (lambda games: games.play([0, 0, 99]), ValueError, "game 2 .* choice 99"),
        (lambda games: games.play([0, -1, 0]), ValueError, "game 1"),
        (lambda games: games.restart([0, 1, 2]), TypeError, "booleans"),
        (lambda games: games.next_states("holes"), TypeError, "list of names"),
        (lambda games: games.next_states(["hols"]), ValueError, "holes"),
        (lambda games: games.next_states(["column_height[12]"]), ValueError, "10 wide"),
        (lambda games: games.next_states().best([1]), ValueError, "shape"),
        (lambda games: games.next_states().best(np.full(len(games.moves()), np.nan)), ValueError, "NaN"),
        (lambda games: games.board(3), ValueError, "0 to 2"),
        (lambda games: games.rules.net_inputs([[0] * 9]), ValueError, r"\(n, 10\)"),
        (lambda games: games.rules.net_inputs([[1 << 20] * 10]), ValueError, "20 rows"),
        (lambda _: minolab.Games(count=0), ValueError, "count"),
        (lambda _: minolab.Games(seed=1.5), TypeError, "seed"),
        (lambda _: minolab.Games(7), TypeError, "string"),
        (lambda _: minolab.Rules(size="3x3"), ValueError, "size"),
        (lambda _: minolab.Rules(sise="5x5"), ValueError, "size"),
        (lambda _: minolab.cells([-1], 4), ValueError, "columns"),
    ],
)
def test_bad_input_is_named_and_moves_no_game(call, error, words):
    games = minolab.Games(count=3)
    with pytest.raises(error, match=words):
        call(games)
    assert not games.positions().boards.any()
