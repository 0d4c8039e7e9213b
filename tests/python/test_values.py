"""Copies, pickles, images and other processes."""

import copy
import multiprocessing
import os
import pickle

import pytest

import pyneutron
from pyneutron import Batch, Board, Engine, Labels, Move, Variant

PGN = '[White "Me"]\n{first} 1. b1b4! {mine} ({or} 1. a1a4 (1. e1e4)) c3d2,b5a4 2. d2a2,d1d4 1-0'


def values():
    engine, [record], batch = Engine(), pyneutron.parse_records(PGN), Batch("bobail", 3, seed=1)
    report, review = engine.search(Board("neutron45"), depth=2, multipv=2), engine.review(record.end(), depth=3)
    solved, [puzzle] = (
        engine.solve(Board("neutreeko"), every_turn=True),
        engine.puzzles("neutron", 1, difficulty="easy"),
    )
    batch.step(batch.random_actions())
    yield from (report, report.score, report.lines[1], review, review.turns[1], solved, solved.every_turn[0])
    yield from (puzzle, puzzle.drawing, engine.probe(Board("neutreeko")), record, record.mainline()[0], record.end())
    yield from (Board("neutron", "p4/5/5/5/P1*2 b n 7").outcome(), Move("b1b4"), Variant("far", '{ goal = "far" }'))
    yield from (batch, engine.assess("neutreeko"), Labels.from_table("neutreeko", 5))


def test_every_value_pickles_copies_and_compares():
    found = list(values())
    classes = {getattr(pyneutron, name) for name in [*pyneutron.__all__, "Batch", "Labels"] if name.istitle()}
    assert classes - set(map(type, found)) == {Engine, pyneutron.Analysis, pyneutron.Result, pyneutron.Training}
    for value in found:
        for twin in copy.copy(value), copy.deepcopy(value), pickle.loads(pickle.dumps(value)):
            assert type(twin) is type(value) and twin == value and found.count(twin) == 1
            assert isinstance(value, (Batch, pyneutron.Node)) or str(twin) == str(value)


def test_a_result_has_the_fields_that_its_class_promises():
    for result in (value for value in values() if isinstance(value, pyneutron.Result)):
        assert all(hasattr(result, name) for name in [*type(result).__annotations__, *result.as_dict()])
        with pytest.raises(AttributeError):
            result.fen = ""


class Labelled(Board):
    __slots__ = ("__dict__", "slot")

    def __new__(cls, label):
        return super().__new__(cls, "bobail")

    def __init__(self, label):
        self.label, self.slot = label, 7


def test_a_subclass_of_board_keeps_its_class_and_attributes():
    board = Labelled("mine")
    board.push("b1e4")
    for twin in board.copy(), copy.deepcopy(board), pickle.loads(pickle.dumps(board)), board.mirror().mirror():
        assert (type(twin), twin.label, twin.slot, twin) == (Labelled, "mine", 7, board)
    assert board.copy().move_stack == board.move_stack != board.copy(stack=False).move_stack


@pytest.mark.parametrize("image", ["mirror", "flip_horizontal"])
def test_an_image_has_the_images_of_the_turns(image):
    for variant in pyneutron.variants():
        board = Board(variant)
        board.push(board.legal_moves[1])
        turned = getattr(board, image)()
        assert {getattr(turn, image)(variant) for turn in board.legal_moves} == set(turned.legal_moves)
        assert turned != board and (turned.turn != board.turn) == (image == "mirror")
    with pytest.raises(ValueError, match="not symmetric"):
        getattr(Board(Variant("lopsided", '{ start = "pppp/x3/1*2/4/PPPP w p" }')), image)()


def test_a_score_can_be_seen_from_either_side():
    engine, board = Engine(), Board()
    board.push("b1b4")
    score = engine.search(board, depth=1).score
    assert (score.mate(), score.white().mate(), score.black().score(mate_score=100)) == (-10, 10, -90)
    assert score.black() == score < score.white()
    board = Board("neutron", "pp3/1pPp1/3*p/3P1/1P1PP b n 8")
    assert [engine.search(each, depth=1).score.white().mate() for each in (board, board.mirror())] == [-1, 1]
    won = engine.search(Board("neutron", "p4/5/5/5/P1*2 w n 7"), depth=1).score
    assert (won.mate(), won.score(mate_score=100)) == (0, 100)


def in_child(work):
    """What `work` returns in a forked process. Only a hang can reach the time-out."""
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(target=lambda: results.put(work()), daemon=True)
    child.start()
    try:
        return results.get(timeout=120)
    finally:
        child.kill()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_an_engine_works_in_a_forked_child(tmp_path, monkeypatch):
    engine, board = Engine(threads=2), Board("neutron45")
    engine.search(board, depth=3)
    assert in_child(lambda: engine.search(board, depth=3)).depth == 3

    with engine.analysis(board) as analysis:
        next(analysis)
        assert in_child(lambda: engine.search(board, depth=3)).depth == 3
        assert "forked" in in_child(lambda: str(pytest.raises(RuntimeError, analysis.wait).value))

    # The checker has threads too, and a new data folder has it check the proof again.
    won, proof = Board("neutron", "pp3/1pPp1/3*p/3P1/1P1PP b n 8"), tmp_path / "won.proof"
    engine.solve(won, proof=proof)
    assert engine.solve(won, using=str(proof)).turns == 1
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert in_child(lambda: Engine(proof_file=proof).search(won, depth=1)).score.mate() == 1

    engine.search(Board("neutreeko"), clock=0.1)
    assert in_child(lambda: engine.probe(Board("neutreeko"))).wdl == 0


def test_an_engine_is_sent_to_a_pool_as_its_options():
    engine, board = Engine(skill_level=1, seed=5), Board("neutron45")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        report = pool.apply_async(engine.search, (board,)).get(timeout=120)
    assert (report.depth, report.bestmove) == (1, engine.search(board).bestmove)
