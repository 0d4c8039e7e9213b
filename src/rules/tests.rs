//! The conformance suite that every variant passes, and the notation that they share.

use std::collections::HashSet;
use std::sync::LazyLock;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::testing::{
    after, at_run_time, cramped_rulesets, known_values, position, random_positions, random_rulesets, rows, ruleset,
    rulesets,
};
use super::*;
use crate::eval::Hints;
use crate::search::Score;

fn for_random_positions(count: usize, check: impl Fn(&Position)) {
    let named = rulesets().flat_map(|variant| random_positions(variant, count));
    let invented = random_rulesets(200).into_iter().flat_map(|variant| random_positions(variant, count / 25));
    named.chain(invented).for_each(|position| check(&position));
}

fn for_cramped_positions(check: impl Fn(&Position)) {
    static GAMES: LazyLock<Vec<Ruleset>> = LazyLock::new(|| cramped_rulesets(600));
    GAMES.iter().flat_map(|&variant| random_positions(variant, 60)).for_each(|position| check(&position));
}

#[test]
fn perft_vectors() {
    let files = [
        include_str!("../../tests/data/perft.tsv"),
        include_str!("../../tests/data/perft-more.tsv"),
        include_str!("../../tests/data/perft-keys.tsv"),
    ];
    for row in files.into_iter().flat_map(rows) {
        for (depth, count) in (1..).zip(row[2].split(' ')) {
            assert_eq!(position(row[0], row[1]).perft(depth).to_string(), count, "{row:?} at depth {depth}");
        }
    }
}

#[test]
fn game_vectors() {
    let files = [
        include_str!("../../tests/data/games.tsv"),
        include_str!("../../tests/data/games-more.tsv"),
        include_str!("../../tests/data/games-keys.tsv"),
    ];
    for row in files.into_iter().flat_map(rows) {
        let mut game = History::new(ruleset(row[0]).start());
        for text in row[3].split(' ') {
            assert_eq!(game.outcome(), None, "{row:?} before {text}");
            game.push(game.position().parse_move(text).unwrap());
        }
        let result = game.outcome().map_or("none", |outcome| match outcome.winner {
            Some(Color::White) => "p1win",
            Some(Color::Black) => "p2win",
            None => "draw",
        });
        assert_eq!((result, game.position().to_string().as_str()), (row[1], row[2]));
    }
}

#[test]
fn the_run_time_board_counts_as_each_compiled_one() {
    for compiled in [Variant::Neutron, Variant::CoNeutron, Variant::Bobail, Variant::Neutron7, Variant::Neutron45] {
        let run_time = at_run_time(compiled.into());
        assert!(!matches!(compiled.start().board, AnyBoard::RunTime(_)));
        for position in random_positions(compiled, 300) {
            let twin = run_time.position(&position.to_string()).unwrap();
            assert!(matches!(twin.board, AnyBoard::RunTime(_)) && twin.outcome() == position.outcome());
            assert_eq!(twin.perft(2), position.perft(2), "{position:?}");
        }
    }
}

#[test]
fn every_key_that_changes_the_moves_changes_the_fingerprint() {
    let mut fingerprints = HashSet::new();
    for keys in [
        "",
        "neutron = 'steps'",
        "pawn = 'steps'",
        "pawn = 'ranges'",
        "neutron-lines = 'diagonal'",
        "neutron-lines = 'orthogonal'",
    ] {
        let ruleset = variants::parse_definition("keyed", &format!("{{ {keys} }}")).unwrap();
        assert!(fingerprints.insert(ruleset.terrain().fingerprint), "{keys}");
    }
}

#[test]
fn a_ring_of_ranging_pawns_has_room_for_its_steps() {
    let ring = "{ pawn = 'ranges', start = 'PPPPPPPP/P6P/P6P/P6P/P6P/P6P/P5*P/PPPPPPPP w p' }";
    let start = variants::parse_definition("ring", ring).unwrap().start();
    assert!(start.perft(1) > 256 && start.legal_moves().len() as u64 == start.perft(1));
}

/// Positions compare by their keys too, and a FEN's key is computed from scratch.
#[test]
fn fen_round_trips_with_the_incremental_key() {
    for_random_positions(2000, |position| {
        assert_eq!(position.ruleset().position(&position.to_string()), Ok(*position));
    });
}

#[test]
fn moves_round_trip_and_lead_to_the_other_side() {
    for_random_positions(200, |position| {
        for turn in position.legal_moves() {
            assert_eq!(position.parse_move(&turn.to_string()), Ok(turn));
            assert_eq!(position.play(turn).side_to_move(), !position.side_to_move());
        }
    });
}

#[test]
fn a_position_without_moves_has_an_outcome() {
    for_random_positions(2000, |position| {
        let by_count = |outcome: Outcome| matches!(outcome.reason, Reason::FiftyMoves | Reason::InsufficientMaterial);
        assert_eq!(position.legal_moves().is_empty(), !position.outcome().is_none_or(by_count), "{position:?}");
    });
}

#[test]
fn mirror_images_count_alike_and_share_a_table_key() {
    for_random_positions(200, |position| {
        let fen = position.to_string();
        let (board, rest) = fen.split_once(' ').unwrap();
        let is_chess = position.ruleset().family() == Family::NeutralKing;
        if is_chess && !rest.contains("- -") {
            return;
        }
        let ranks: Vec<String> = board.split('/').map(|rank| rank.chars().rev().collect()).collect();
        let hash = |position: &Position| with_board!(&position.board, board => board.table_key().hash);
        let Ok(image) = position.ruleset().position(&format!("{} {rest}", ranks.join("/"))) else {
            return assert_eq!(hash(position), position.key(), "the board of {position:?} has no mirror image");
        };
        assert_eq!(image.perft(2), position.perft(2), "{position:?}");
        assert!(is_chess || hash(&image) == hash(position), "{position:?}");
    });
}

/// The rank of the vectors over GF(2): how many bits of them are free.
fn free_bits(keys: impl Iterator<Item = u64>) -> usize {
    let mut basis: Vec<u64> = Vec::new();
    for key in keys {
        let rest = basis.iter().fold(key, |rest, vector| rest.min(rest ^ vector));
        basis.extend((rest != 0).then_some(rest));
    }
    basis.len()
}

#[test]
fn symmetric_positions_have_full_and_distinct_keys() {
    let (mut keys, mut positions) = (HashSet::new(), HashSet::new());
    // Four hundred thousand keys of 32 bits would hold some twenty collisions.
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..400_000 {
        let mut half = *b"PPPppp...............";
        half.shuffle(rng);
        let mut axis = *b"Pp.....";
        axis.shuffle(rng);
        axis[rng.random_range(1..6)] = b'*';
        let board = board_field(7, 7, |square| {
            let (file, rank) = (usize::from(square.file().min(6 - square.file())), usize::from(square.rank()));
            char::from(if file == 3 { axis[rank] } else { half[3 * rank + file] })
        });
        let symmetric = position("neutron7", &format!("{board} w n"));
        keys.insert(with_board!(&symmetric.board, board => board.table_key().hash));
        positions.insert(board);
    }
    assert_eq!(keys.len(), positions.len());
    // The pieces give 61 bits, less one for each of the five counts that are fixed.
    assert!(free_bits(keys.into_iter().take(1000)) >= 56);
}

/// The result within `turns` by the bare rules, or `None` if the game can last longer.
fn brute_force(position: &Position, turns: u8) -> Option<Verdict> {
    if let Some(outcome) = position.outcome() {
        let result = |winner| if winner == position.side_to_move() { Verdict::Win(0) } else { Verdict::Loss(0) };
        return Some(outcome.winner.map_or(Verdict::Draw, result));
    }
    let left = turns.checked_sub(1)?;
    let results = position.legal_moves().into_iter().map(|turn| match brute_force(&position.play(turn), left) {
        Some(Verdict::Win(length)) => Some(Verdict::Loss(length + 1)),
        Some(Verdict::Loss(length)) => Some(Verdict::Win(length + 1)),
        _ => None,
    });
    results.max_by_key(|result| match *result {
        Some(Verdict::Win(length)) => 100 - i32::from(length),
        Some(Verdict::Loss(length)) => i32::from(length) - 100,
        _ => 0,
    })?
}

#[test]
fn tactics_agree_with_the_bare_rules() {
    let check = |position: &Position| {
        let truth = brute_force(position, 2);
        with_board!(&position.board, board => {
            let mut steps = Steps::new();
            board.candidates(&mut steps);
            let at_a_glance = board.verdict().or_else(|| steps.is_empty().then(|| board.forced_result()));
            assert!(at_a_glance.is_none() || at_a_glance == truth, "{position:?}");
            let allowed = |turns: u8| i32::from(turns.max(1))..6;
            match truth.filter(|_| board.verdict().is_none()) {
                Some(Verdict::Win(turns)) => assert!(allowed(turns).all(|n| board.may_win_within(n)), "{position:?}"),
                Some(Verdict::Loss(turns)) => assert!(allowed(turns).all(|n| board.may_lose_within(n)), "{position:?}"),
                _ => {}
            }
        });
    };
    for_cramped_positions(check);
    for_random_positions(500, check);
}

/// `turn` wins in `turns`, so the tactics must allow for each of its steps, with that many turns or a few more.
fn assert_not_ruled_out(position: &Position, turn: Move, turns: i32) {
    with_board!(&position.board, board => if board.verdict().is_none() {
        let mut at = *board;
        for step in turn.steps() {
            let may_win = |turns| at.may_win_within(turns) && at.may_win_by(step, turns);
            assert!((turns..turns + 4).all(may_win), "{turn} in {position:?}");
            at = at.play(step);
        }
    });
}

#[test]
fn no_step_that_wins_is_ruled_out() {
    let wins = std::cell::Cell::new(0);
    let check = |position: &Position| {
        for turn in position.legal_moves() {
            let Some(Verdict::Loss(after)) = brute_force(&position.play(turn), 1) else { continue };
            assert_not_ruled_out(position, turn, i32::from(after) + 1);
            wins.update(|wins| wins + 1);
        }
    };
    for_cramped_positions(check);
    for_random_positions(200, check);
    assert!(wins.get() > 2000, "only {} winning turns were tried", wins.get());

    for (position, truth, best) in known_values() {
        if let (Score::Win(turns), Some(turn)) = (truth, best.first()) {
            assert_not_ruled_out(&position, position.parse_move(turn).unwrap(), turns as i32);
        }
    }
}

#[test]
fn candidates_are_the_piece_moves_that_leave_no_win_at_a_glance() {
    for_random_positions(3000, |position| {
        with_board!(&position.board, board => if board.halfway() && board.verdict().is_none() {
            let (mut legal, mut candidates) = (Steps::new(), Steps::new());
            board.legal_steps(&mut legal);
            board.candidates(&mut candidates);
            legal.retain(|step| !matches!(board.play(*step).verdict(), Some(Verdict::Win(_))));
            assert_eq!(candidates, legal, "{position:?}");
            assert_eq!(board.mobility(), legal.len() as i32, "{position:?}");
        });
    });
}

#[test]
fn moves_are_read_as_people_type_them() {
    let start = Variant::NeutronFull.start();
    for text in ["C3-A3,C1-C4", "c3a3, c1c4", "a3,c1c4", "A3 , c1–c4"] {
        assert_eq!(start.parse_move(text).unwrap().to_string(), "c3a3,c1c4");
    }
    assert_eq!(split_moves(" C3-A3, C1-C4\tb1b4 a3 ,a5a4"), ["C3-A3,C1-C4", "b1b4", "a3,a5a4"]);
    assert_eq!(position("neutron", "p4/5/2*2/5/P4 w n").parse_move("c1").unwrap().to_string(), "c3c1");
}

#[test]
fn a_bad_move_gets_its_cause() {
    let start = Variant::NeutronFull.start();
    assert_eq!(start.parse_move("c3a3"), Err(MoveError::Incomplete("c3a3".into())));
    assert!(matches!(start.parse_move("c3b3,c1c4"), Err(MoveError::Illegal(turn)) if turn.text == "c3b3,c1c4"));
    for text in ["", "castle", "c3a3,c1c4,a1a2", "c3a9,c1c4", "c3a3,a1a1", "c3a3,c1c4r", "é3"] {
        assert_eq!(start.parse_move(text), Err(MoveError::Malformed(text.into())));
    }
    assert_eq!(position("neutron", "p4/5/5/5/P1*2 b n").parse_move("c1c2"), Err(MoveError::GameOver("c1c2".into())));
    let promotion = position("neutralking", "8/P7/8/7k/8/8/8/8 w - -");
    assert_eq!(promotion.parse_move("a7a8"), Err(MoveError::NoPromotion("a7a8".into())));
}

#[test]
fn a_bad_fen_gets_its_cause() {
    for (variant, fen, cause) in [
        ("neutron", "", "no board field"),
        ("neutron", "ppppp/5/2*2/PPPPP w p 1", "4 ranks"),
        ("neutron", "ppppp/6/2*2/5/PPPPP w p 1", "rank 4 has 6 squares"),
        ("neutron", "ppppp/5/2*2/5/PPHPP w p 1", "unknown piece 'H' on c1"),
        ("neutron", "ppppp/5/5/5/PPPPP w p 1", "no neutron"),
        ("neutron", "ppppp/5/1*1*1/5/PPPPP w p 1", "2 neutrons"),
        ("coneutron", "ppppp/5/2*2/P4/PPPPP w p 1", "White has too many pawns: 6"),
        ("neutron", "xpppp/5/2*2/5/PPPPP w p 1", "a5 is written 'x'"),
        ("neutron", "ppppp/5/2*2/5/PPPPP", "no side field"),
        ("neutron", "ppppp/5/2*2/5/PPPPP w q 1", "phase is 'q'"),
        ("neutron", "ppppp/5/2*2/5/PPPPP w p -1", "move number is '-1'"),
        ("neutron", "ppppp/5/2*2/5/PPPPP w p 1 2", "after its last field"),
        ("neutron45", "p5x/7/7/3*3/7/7/x5x w n 1", "a7 is missing from this board"),
        ("neutron45", "x5x/nn5/7/3*3/7/7/x5x w n 1", "Black has too many Knights"),
        ("neutreeko", "ppp2/5/5/5/PPP2 w p 1", "both players have three"),
        ("neutreeko", "pp2p/5/2*2/5/PP2P w p 1", "unknown piece '*'"),
        ("neutreeko", "pp2p/5/5/5/PP2P w n 1", "phase is 'n'"),
        ("neutralking", "k7/8/8/8/8/8/8/7K w - - 0 1", "2 kings"),
        ("neutralking", "k7/8/8/8/8/8/8/1Q6 w - - 0 1", "queen on b1"),
        ("neutralking", "k6P/8/8/8/8/8/8/8 w - - 0 1", "pawn on h8 stands on its last rank"),
        ("neutralking", "k7/8/8/8/8/8/8/R7 w - - 0 1", "attacked by White, the side to move"),
        ("neutralking", "k7/8/8/8/8/8/8/1R6 w a7 - 0 1", "has no ko rule"),
        ("neutralking-ko", "k7/8/8/8/8/8/8/1R6 w a5 - 0 1", "beside the king"),
        ("neutralking", "k7/8/8/8/8/8/8/1R6 w - e6 0 1", "just skipped"),
    ] {
        let message = Position::from_fen(variant.parse().unwrap(), fen).unwrap_err().to_string();
        assert!(message.contains(cause), "{fen}: {message}");
    }
}

#[test]
fn the_move_limit_draws_once_passed_unless_the_last_turn_wins() {
    let limited = |fen: &str, limit: u32, text: &str| {
        let mut game = History::new(position("neutron", fen));
        game.set_move_limit(limit);
        assert_eq!(game.outcome(), None);
        game.push(game.position().parse_move(text).unwrap());
        game.outcome().map(|outcome| outcome.reason)
    };
    assert_eq!(limited("p4/5/2*2/5/P4 b n 9", 9, "c3e3,a5a2"), Some(Reason::MoveLimit));
    assert_eq!(limited("p4/5/2*2/5/P4 w n 9", 9, "c3e3,a1a4"), None);
    assert_eq!(limited("p4/5/2*2/5/P4 b n 9", 0, "c3e3,a5a2"), None);
    assert_eq!(limited("p4/5/2*2/5/P4 b n 9", 9, "c3c5"), Some(Reason::NeutronHome));
}

#[test]
fn taking_a_turn_back_takes_its_occurrence_back() {
    let start = after(&Variant::NeutralKing.start(), "d3d4");
    let mut game = History::new(start);
    for text in ["h5g5", "g5h5"].repeat(2) {
        game.push(game.position().parse_move(text).unwrap());
    }
    assert_eq!(game.outcome(), Some(Outcome::draw(Reason::Repetition)));
    let last = game.pop().unwrap();
    assert_eq!(game.outcome(), None);
    game.push(last);
    assert_eq!(game.seen_twice().len(), 2);
}

#[test]
fn a_move_shows_its_squares_and_its_promotion() {
    let turn = Variant::NeutronFull.start().parse_move("C3-A3/C1-C4").unwrap();
    assert_eq!(turn.paths().map(|(from, to)| format!("{from} {to}")).collect::<Vec<_>>(), ["c3 a3", "c1 c4"]);
    let chess = position("neutralking", "8/P7/8/7k/8/8/8/8 w - -");
    assert_eq!((turn.promotion(), chess.parse_move("a7a8r").unwrap().promotion()), (None, Some('r')));
    assert_eq!(chess.parse_move("a7a8q"), Err(MoveError::NoPromotion("a7a8q".into())));
}

#[test]
fn taking_turns_back_forgets_their_repetitions() {
    let mut game = History::new(Variant::NeutralKing.start());
    let mut counts = Vec::new();
    for text in ["h5g5", "g5h5"].repeat(3) {
        game.push(game.position().parse_move(text).unwrap());
        counts.push(game.seen_twice().len());
    }
    counts.extend(std::iter::from_fn(|| game.pop().map(|_| game.seen_twice().len())));
    assert_eq!(counts, [0, 1, 2, 2, 2, 2, 2, 2, 2, 1, 0, 0]);
}
