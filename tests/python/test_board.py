"""The rules, through the installed wheel."""

import copy
import pickle
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

import pyneutron
from pyneutron import Board, Move, Variant

DATA = Path(__file__).parent.parent / "data"
HOLED = Variant("holed", '{ start = "pppp/1x2/1*2/4/PPPP w p" }')


@pytest.mark.parametrize("variant", [*pyneutron.variants().values(), HOLED], ids=str)
def test_a_random_game_is_played_copied_and_taken_back(variant):
    board, lots, fens = Board(variant), random.Random(1), []
    board.move_limit = 40
    while not board.is_game_over():
        turn = lots.choice(board.legal_moves)
        assert board.index_to_move(board.move_to_index(turn)) == turn == Move(str(turn))
        assert board.move_to_index(turn) < variant.move_index_count
        fens.append(board.fen())
        board.push(turn)
    assert board.result() == {True: "1-0", False: "0-1", None: "1/2-1/2"}[board.outcome().winner]

    for twin in board.copy(), copy.copy(board), copy.deepcopy(board), pickle.loads(pickle.dumps(board)):
        assert (twin, twin.move_stack, twin.outcome(), twin.move_limit) == (
            board,
            board.move_stack,
            board.outcome(),
            40,
        )
        for fen in reversed(fens):
            twin.pop()
            assert twin.fen() == fen
    assert len(board.move_stack) == len(fens)


def test_perft_is_that_of_the_vectors():
    rows = [line.split("\t") for line in (DATA / "perft.tsv").read_text().splitlines()[1:]]
    assert len(rows) > 20
    for variant, fen, counts in rows:
        for depth, count in enumerate(counts.split()[:2], 1):
            assert Board(variant, fen).perft(depth) == int(count)


def test_a_turn_is_made_step_by_step():
    board = Board("bobail")
    board.push("B1-E4")
    assert (board.turn, board.piece_at("E4"), board.piece_at("h8")) == (pyneutron.BLACK, "P", None)
    assert sorted(board.neutron_targets()) == ["b2", "b3", "b4", "c2", "c4", "d2", "d3", "d4"]
    assert {turn.steps[0] for turn in board.legal_moves_after("d4")} == {("c3", "d4")}


def test_planes_and_pictures_show_the_position():
    board = Board(HOLED)
    planes = board.planes()
    assert planes.shape == (14, 5, 4)
    assert (planes[8, 2, 1], planes[9, 3, 1], sum(map(sum, planes.tolist()[0]))) == (1, 1, 4)
    shapes = [element.tag.split("}")[1] for element in ElementTree.fromstring(board._repr_svg_())]
    assert (shapes.count("rect"), shapes.count("circle")) == (19, 9)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Board("chess"), "unknown variant 'chess'"),
        (lambda: Board("neutron", "8/8 w"), "rank"),
        (lambda: Board().push("a1a2"), "not a legal move.*nearest legal turn"),
        (lambda: Board().push(Move("h1h8")), "not a legal move"),
        (lambda: Board().push("\ud800"), "surrogate"),
        (lambda: Move("nonsense"), "not a move"),
        (lambda: Board().piece_at("z9"), "not a square"),
        (lambda: Board().perft(-1), "depth must be"),
        (lambda: Board().index_to_move(0), "no legal turn has"),
        (lambda: Board().index_to_move(10**30), "index must be"),
        (lambda: Variant("odd", "{ strat = 1 }"), "start"),
        (lambda: pyneutron.load_variants("missing.toml"), "missing.toml"),
        (lambda: pyneutron.parse_records("1. b1b4 c3c4"), "game 1, line 1"),
        (lambda: pyneutron.read_records(DATA / "variants.toml", encoding="klingon"), "unknown encoding"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_an_empty_stack_is_an_index_error_as_in_python_chess():
    with pytest.raises(IndexError):
        Board().pop()


def test_a_record_keeps_its_tree_and_takes_new_headers(tmp_path):
    path = tmp_path / "game.pgn"
    path.write_bytes('[White "René"]\r\n1. B1-B4! {mine} (1. A1-A4) C3-D2, B5-A4'.encode("latin-1"))
    [game] = pyneutron.read_records(path, encoding="latin-1")
    game.headers["Black"] = 'a "b"'
    [again] = pyneutron.parse_records(str(game))
    first = again.mainline()[0]
    assert (again.headers["White"], again.headers["Black"]) == ("René", 'a "b"')
    assert (first.nags, first.comment, first.variations[0][0].move) == ([1], "mine", Move("a1a4"))
    assert again.end().move_stack == again.mainline_moves() == [Move("b1b4"), Move("c3d2,b5a4")]
    game.headers["FEN"] = "x"
    with pytest.raises(ValueError, match="cannot be among"):
        str(game)


@pytest.mark.parametrize(
    ("codec", "labels", "name"),
    [
        ("utf-8-sig", [None, "utf-8", "utf-8-sig"], "René"),
        ("utf-16", [None, "utf-16"], "René"),
        ("utf-16-le", ["utf-16le"], "René"),
        ("cp1252", ["cp1252"], "René €"),
        ("euc_kr", ["euc-kr"], "김"),
        ("cp850", ["cp850"], "René"),
    ],
)
def test_a_file_reads_in_any_encoding(codec, labels, name, tmp_path):
    path = tmp_path / "game.pgn"
    path.write_bytes(f'[White "{name}"]\r\n1. b1b4 *'.encode(codec))
    assert {pyneutron.read_records(path, encoding=label)[0].headers["White"] for label in labels} == {name}


def test_a_variants_file_gives_variants():
    variants = pyneutron.load_variants(DATA / "variants.toml")
    assert {bool(Board(variant).legal_moves) for variant in variants.values()} == {True}


def test_a_record_keeps_the_move_limit():
    board = Board()
    board.move_limit = 0
    [record] = pyneutron.parse_records(str(pyneutron.Record.from_board(board)))
    assert (record.board().move_limit, record.end().move_limit) == (0, 0)
