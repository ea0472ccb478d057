import gymnasium
import minolab
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

NAME = "minolab/Tetris-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", ["board", "afterstates", "features"])
@pytest.mark.parametrize("rules", ["classic", "guideline", "blockbattle"])
def test_it_passes_gymnasiums_checker(rules, observation):
    check_env(gymnasium.make(NAME, rules=rules, observation=observation).unwrapped)


@pytest.mark.parametrize("rules", ["classic", "guideline"])
def test_a_seed_plays_the_programs_game(program, dellacherie, rules):
    features, weights = dellacherie
    env = gymnasium.make(
        NAME, rules=rules, garbage_every=3, observation="features", features=features, render_mode="ansi"
    )
    seen, info = env.reset(seed=5)
    lines, is_over = 0, False
    while not is_over:
        scores = np.where(info["action_mask"], seen @ weights, -np.inf)
        table = env.unwrapped._episodes.games.choices_by_action()[0]  # of equal scores, the program plays the first
        seen, reward, is_over, _, info = env.step(min(np.flatnonzero(scores == scores.max()), key=table.__getitem__))
        lines += reward
    expected = program(f"play --rules {rules} --garbage-every 3 --seed 5")
    assert lines == expected["lines"] > 0
    assert "/".join(env.render().splitlines()[1:]).endswith(expected["board"])


def test_an_action_is_an_orientation_and_a_column():
    env = gymnasium.make(NAME, size="6x6", piece_odds={"OTZSJL": 0}, observation="afterstates")
    seen, info = env.reset(seed=1)
    assert list(np.flatnonzero(info["action_mask"])) == [0, 1, 2, 3, 4, 5, 6, 7, 8]  # an I: upright, then flat
    assert seen[4, :, 4].tolist() == [1, 1, 1, 1, 0, 0]
    assert seen[7, 0].tolist() == [0, 1, 1, 1, 1, 0]
    assert not seen[9:].any()
    assert env.step(4)[-1]["action_mask"][:6].tolist() == [1, 1, 1, 1, 0, 1]


@pytest.mark.parametrize("rules", ["guideline", "blockbattle", "tetrinet", "dee"])
def test_every_legal_move_has_one_action(rules):
    games = minolab.Games(rules, count=200)
    random = np.random.default_rng(1)
    for _ in range(60):
        counts = np.diff(games.next_states().offsets)
        for table, count in zip(games.choices_by_action(), counts, strict=True):
            assert np.array_equal(np.sort(table[table >= 0]), np.arange(count))
        games.play(random.integers(counts))


@pytest.mark.parametrize("observation", ["board", "afterstates", "features"])
def test_the_native_batch_resets_as_gymnasiums_own_does(observation):
    options = {"size": "6x6", "hold": True, "observation": observation, "reward": {"lines": 2, "pieces": 1, "died": -9}}
    options["max_episode_steps"] = 7
    native = gymnasium.make_vec(NAME, num_envs=1, **options)
    wrapped = gymnasium.make_vec(NAME, num_envs=1, vectorization_mode="sync", **options)
    assert isinstance(native, minolab.TetrisVectorEnv)
    seen, info = native.reset(seed=4)
    assert data_equivalence(seen, wrapped.reset(seed=4)[0])
    native.action_space.seed(1)
    ends = np.zeros(2, int)
    for _ in range(300):
        actions = native.action_space.sample(tuple(info["action_mask"]))
        *ours, info = native.step(actions)
        assert data_equivalence(ours, list(wrapped.step(actions)[:4]))
        assert ours[0] in native.observation_space
        ends += [ours[2][0], ours[3][0]]
    assert ends.min() > 2


def test_rewards_illegal_actions_and_pictures():
    envs = gymnasium.make_vec(NAME, num_envs=2, reward=lambda turns: 5 - 7 * turns.died, render_mode="rgb_array")
    envs.reset(seed=1)
    _, rewards, terminated, _, info = envs.step([0, 39])
    assert (list(rewards), list(terminated), list(info["illegal_action"])) == ([5, -2], [False, True], [False, True])
    assert [frame.shape for frame in envs.render()] == [(320, 160, 3)] * 2

    env = gymnasium.make(NAME, illegal_action="raise").unwrapped
    env.reset()
    for action, error, words in (39, ValueError, "not legal"), (40, ValueError, "0 to 39"), (0.5, TypeError, "whole"):
        with pytest.raises(error, match=words):
            env.step(action)
    for wrong in {"observation": "pixels"}, {"reward": "score"}, {"features": ["hols"]}, {"sise": "4x4"}:
        with pytest.raises(ValueError, match="pixels|score|hols|sise"):
            gymnasium.make(NAME, **wrong)
