"""Batches, labels and the PettingZoo environment."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import pyneutron
from pyneutron import BLACK, Batch, Board, Engine, Labels, Variant
from pyneutron.pettingzoo import env

ROOT = Path(__file__).parent.parent.parent
VARIANTS = [*pyneutron.variants().values(), Variant("holed", '{ start = "pppp/1x2/1*2/4/PPPP w p" }')]


def board_of(variant, planes):
    """The position that the planes of a game with pawns alone show."""
    letters = np.select([planes[0] == 1, planes[4] == 1, planes[8] == 1], ["P", "p", "*"], "1")
    placement = re.sub("1+", lambda run: str(len(run[0])), "/".join("".join(rank) for rank in letters[::-1]))
    return Board(variant, f"{placement} {'bw'[planes[10, 0, 0]]} {'pn'[planes[11, 0, 0]]} 1")


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_a_batch_plays_as_boards_do(variant):
    batch, boards, ended = Batch(variant, 3, move_limit=10, seed=1), [Board(variant) for _ in range(3)], 0
    for _ in range(30):
        observations, mask, turns, actions = (
            batch.observations(),
            batch.legal_mask(),
            batch.turns(),
            batch.random_actions(),
        )
        rewards, done = batch.step(actions)
        assert mask.shape == (3, variant.action_count)
        for game, board in enumerate(boards):
            board.move_limit = 10
            assert np.array_equal(observations[game], board.planes()) and turns[game] == board.turn
            assert list(np.flatnonzero(mask[game])) == sorted(board.legal_actions())
            turn = board.action_to_move(actions[game])
            assert board.move_to_action(turn) == actions[game]
            board.push(turn)
            winner = board.outcome() and board.outcome().winner
            assert rewards[game] == (0 if winner is None else 1 if winner == turns[game] else -1)
            assert done[game] == board.is_game_over()
            if done[game]:
                board.reset()
                ended += 1
            assert batch.board(game) == board
    assert ended or variant.base.startswith("neutralking")


def test_a_bad_step_names_its_cause_and_changes_nothing():
    batch = Batch("bobail", 2)
    before, legal = batch.observations(), batch.random_actions()[0]
    for actions, cause in ([legal, -1], "action -1 is not legal in game 1"), ([legal], "2 games and 1 actions"):
        with pytest.raises(ValueError, match=cause):
            batch.step(actions)
    with pytest.raises(TypeError, match="whole numbers"):
        batch.step([0.5, 1])
    assert np.array_equal(batch.observations(), before)


def test_a_tables_labels_are_its_values_and_best_turns():
    engine = Engine()
    labels = Labels.from_table("neutreeko", 200, actions=True, engine=engine)
    assert len(labels) == 200 and set(labels.values) == {-1, 0, 1}
    for planes, value, turns, action in zip(labels.observations, labels.values, labels.turns, labels.actions):
        board = board_of("neutreeko", planes)
        exact = engine.probe(board)
        assert (exact.wdl, exact.turns) == (value, None if turns < 0 else turns)
        assert dict(engine.probe_moves(board))[board.action_to_move(action)] == exact
    many = Labels.from_table("neutreeko", 2500, seed=1)
    assert many == Labels.from_table("neutreeko", 2500, seed=1) and len(many) == len(many.observations) == 2500
    assert Labels.from_table("neutreeko", 50, seed=1) != Labels.from_table("neutreeko", 50, seed=2)
    with pytest.raises(ValueError, match="no table for neutron45"):
        Labels.from_table("neutron45", 1)


def test_self_play_gives_legal_actions_and_values_that_agree_with_the_solution():
    labels, solved = Labels.from_self_play("neutreeko", 60, nodes=300, engine=Engine(use_tables=False)), Engine()
    assert len(labels) == 60 and (labels.turns > 0).any()
    for planes, value, turns, action in zip(labels.observations, labels.values, labels.turns, labels.actions):
        board = board_of("neutreeko", planes)
        assert action in board.legal_actions()
        assert value == solved.probe(board).wdl if turns > 0 else abs(value) < 1


@pytest.mark.parametrize("variant", ["neutron", "coneutron"])
def test_a_data_file_gives_positions_with_their_own_values(variant, tmp_path):
    generate = ["data", "generate", tmp_path, "--variant", variant, "--files=1", "--positions=300", "--nodes=100"]
    subprocess.run([Path(sys.executable).parent / "neutron", *generate], check=True)
    path = max(tmp_path.iterdir(), key=lambda file: file.stat().st_size)
    labels, engine = Labels.from_file(variant, path), Engine()
    scores = [engine.static_score(board_of(variant, planes)).score() for planes in labels.observations]
    assert len(labels) == 300 and np.corrcoef(np.tanh(np.array(scores) / 400), labels.values)[0, 1] > 0.5
    with pytest.raises(ValueError, match="not for neutron45"):
        Labels.from_file("neutron45", path)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "options",
    [*({"variant": variant} for variant in VARIANTS), {"opponent": 3}, {"opponent": 3, "color": BLACK}],
    ids=str,
)
def test_the_environment_passes_pettingzoos_own_tests(options):
    api_test(env(**options), num_cycles=100)
    seed_test(lambda: env(**options), num_cycles=100)


def test_the_engine_at_full_strength_beats_a_random_agent():
    game = env("neutreeko", opponent=20, color=BLACK)
    game.reset(seed=1)
    game.action_space("player_1").seed(1)
    for agent in game.agent_iter():
        observation, reward, is_over, *_ = game.last()
        game.step(None if is_over else game.action_space(agent).sample(observation["action_mask"]))
    assert (agent, reward, game.unwrapped.board.result()) == ("player_1", -1, "1-0")


def test_the_example_learns():
    example = [sys.executable, ROOT / "examples/learn.py", "--positions=30000", "--games=15"]
    before, after = map(int, re.findall(r"(\d+)%", subprocess.check_output(example, text=True)))
    assert after > before + 10
