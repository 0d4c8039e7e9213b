"""The engine and the commands, through the installed wheel."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import pyneutron
from pyneutron import Board, Engine

ROOT = Path(__file__).parent.parent.parent
SCRIPTS = Path(sys.executable).parent


def command(*arguments):
    return subprocess.run([SCRIPTS / arguments[0], *arguments[1:]], check=True, capture_output=True, text=True).stdout


def test_a_search_is_the_programs_own():
    report = Engine(use_tables=False).search(Board("bobail"), depth=5, multipv=2)
    own = json.loads(
        command("neutron", "analyse", "--variant=bobail", "--depth=5", "--multipv=2", "--no-tables", "--json")
    )
    assert (str(report.bestmove), report.nodes, report.score.score()) == (
        own["bestmove"],
        own["nodes"],
        own["score"]["cp"],
    )
    assert report.as_dict().items() >= {name: own[name] for name in ("lines", "words", "fen", "exact")}.items()
    assert report.lines[0].score >= report.lines[1].score


def test_an_analysis_streams_until_it_is_left_or_replaced():
    engine, board = Engine(), Board("neutron45")
    with engine.analysis(board) as analysis:
        assert [next(analysis).depth for _ in range(3)] == [1, 2, 3]
    assert analysis.wait().bestmove in board.legal_moves
    forgotten = engine.analysis(board)
    assert str(engine.search(board, depth=1, root_moves=["a2a5"]).bestmove) == "a2a5"
    assert list(forgotten)


def test_solving_probing_and_reviewing():
    engine = Engine()
    assert engine.solve(Board()).winner is pyneutron.WHITE
    undecided = engine.solve(Board("neutron45"), nodes=1)
    assert (undecided.winner, undecided.draw) == (None, False)
    assert engine.search(Board("neutron7")).score.mate() > 0
    assert engine.probe(Board("neutron45")) is None

    board = Board("neutreeko", "p4/5/1P3/2p2/Pp1P1 w p 1")
    assert (engine.probe(board).wdl, engine.probe(board).turns) == (1, 51)
    values = [value for _, value in engine.probe_moves(board)]
    assert values == sorted(values, reverse=True) and values[0] > values[-1]
    board.push(engine.probe_moves(board)[-1][0])
    review, record = engine.review(board, depth=2), pyneutron.Record.from_board(board)
    assert (review.turns[0].mistake, str(review.turns[0].best.pv[0]), review.turning_point) == ("threw_win", "a1a4", 0)
    record.annotate(review)
    assert "Throws away the win" in str(record)
    with pytest.raises(ValueError, match="another game"):
        pyneutron.Record.from_board(Board()).annotate(review)


def test_training_writes_a_network_that_an_engine_takes(tmp_path):
    tiny, output = pyneutron.Variant("tiny", '{ start = "pppp/4/1*2/4/PPPP w p" }'), tmp_path / "tiny.nnue"
    trained = Engine().train(tiny, time=0.3, output=output, work=tmp_path / "work", start="none", threads=1)
    assert (trained.network, trained.written) == (str(output), True) and pickle.loads(pickle.dumps(trained)) == trained
    assert all(hasattr(trained, name) for name in pyneutron.Training.__annotations__)
    assert Engine(eval_file=output).search(Board(tiny), depth=1).bestmove


def test_any_job_runs_by_its_name_and_tells_its_progress():
    engine, board, told = Engine(), Board(), []
    board.push("c1c2")
    [turn] = engine.run("review", board, progress=told.append, depth=2)["turns"]
    assert told == [{"done": 1, "total": 1}] and turn["why"].startswith("This lets Black force a win")
    [puzzle] = engine.puzzles("neutron", 1, theme="trapped")
    assert puzzle.theme == "trapped" and puzzle.bestmove in Board("neutron", puzzle.fen).legal_moves
    with pytest.raises(ValueError, match="unknown job 'think'"):
        engine.run("think", board)


@pytest.mark.parametrize(
    "call",
    [
        lambda engine, board: engine.search(board, depth=99),
        lambda engine, board: engine.solve(board),
        lambda engine, board: engine.analysis(board).wait(),
        lambda engine, board: board.perft(30),
    ],
)
def test_ctrl_c_ends_long_work_and_other_threads_run_meanwhile(call):
    engine, board = Engine(), Board("neutron45")
    # A test run that was started in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        call(engine, board)
    assert engine.search(board, depth=1).bestmove


@pytest.mark.parametrize(
    ("options", "limits", "cause"),
    [
        ({"threads": 0}, {}, "threads must be"),
        ({"hash": 1 << 25}, {}, "cannot allocate"),
        ({"table_path": "missing"}, {}, "table_path must be a folder"),
        ({"eval_file": __file__}, {}, "not a network"),
        ({"proof_file": __file__}, {}, "not a proof"),
        ({}, {"depth": -1}, "depth must be"),
        ({}, {"time": float("nan")}, "time must be"),
        ({}, {"root_moves": ["a1a2"]}, "not a legal move"),
    ],
)
def test_bad_settings_name_their_cause(options, limits, cause):
    with pytest.raises(ValueError, match=cause):
        Engine(**options).search(Board(), **limits)


def test_the_starter_bot_plays_a_match():
    bot = ["--engine", f"cmd={sys.executable}", f"args='{ROOT / 'examples/bot.py'}'", "name=bot"]
    summary = command("neutron", "match", "--variant=bobail", "--games=4", "--tc=60", *bot, "--engine", "depth=1")
    assert "Terminations: normal 4" in summary
    assert command("neutron-board", "--version").startswith("neutron-board")


def test_the_manual_runs_as_written(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert blocks
    subprocess.run([sys.executable, "-c", "".join(blocks)], check=True, cwd=tmp_path)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [({"depth": "3"}, "depth must be"), ({"root_moves": "b1b4"}, "a list"), ({"root_moves": [3]}, "a Move or text")],
)
def test_a_wrong_type_says_what_is_wanted(keywords, cause):
    with pytest.raises(TypeError, match=cause):
        Engine().search(Board(), **keywords)
