//! A program written against the library of the first release, with which it passes too. It must never need a change.

use std::collections::HashSet;
use std::error::Error;
use std::path::Path;
use std::time::Duration;

use neutron::{
    Color, Control, Engine, EngineError, FenError, History, Limits, Line, Move, MoveError, Outcome, Position, Reason,
    Report, Score, Square, UnknownVariant, Variant,
};

#[test]
fn the_rules() -> Result<(), Box<dyn Error>> {
    let variant: Variant = "neutron".parse()?;
    let unknown: UnknownVariant = "chess".parse::<Variant>().unwrap_err();
    assert!(unknown.to_string().contains("chess") && Variant::ALL.starts_with(&[variant, Variant::NeutronFull]));
    let others = [Variant::Neutron7, Variant::Bobail, Variant::CoNeutron, Variant::Neutron45, Variant::NeutralKing];
    assert_eq!((others.map(Variant::size), Variant::NeutralKingKo.name()), ([7, 5, 5, 7, 8], "neutralking-ko"));

    let bad: FenError = Position::from_fen(variant, "8/8").unwrap_err();
    let position = Position::from_fen(variant, "pp3/1pPp1/3*p/3P1/1P1PP b n 8")?;
    assert!(!bad.to_string().is_empty() && position.variant() == variant && position.neutron_due());
    assert_eq!((position.side_to_move(), position.move_number(), position.in_check()), (Color::Black, 8, false));
    let square = Square::new(3, 2);
    assert_eq!((position.piece_at(square), square.file(), square.rank()), (Some('*'), 3, 2));
    assert!(matches!(position.parse_move("?"), Err(MoveError::Malformed(_))));

    let turn: Move = position.parse_move("d3c2,a5a1")?;
    assert!(position.is_legal(turn) && position.legal_moves().contains(&turn) && turn.promotion().is_none());
    assert_eq!(turn.paths().next().map(|(from, _)| from), Some(square));
    assert_eq!(HashSet::from([position, position.play(turn), position]).len(), 2);

    let mut game = History::new(position);
    game.set_move_limit(History::DEFAULT_MOVE_LIMIT);
    game.push(turn);
    assert_eq!((game.start(), game.position(), game.moves()), (position, position.play(turn), &[turn][..]));
    assert_eq!((game.pop(), game.outcome()), (Some(turn), None));
    let Outcome { winner, reason, .. } =
        Position::from_fen(variant, "p4/5/5/5/P1*2 b n 7")?.outcome().ok_or("not over")?;
    assert_eq!((winner, reason), (Some(Color::White), Reason::NeutronHome));
    Ok(())
}

#[test]
fn the_search() -> Result<(), EngineError> {
    let mut engine = Engine::new()?;
    engine.set_hash(2)?;
    engine.set_threads(Engine::MAX_THREADS.min(1))?;
    engine.set_multi_pv(1);
    engine.set_move_overhead(Duration::from_millis(10));
    engine.set_skill_level(Engine::MAX_SKILL_LEVEL);
    engine.set_table_path(Engine::default_table_path().filter(|_| false));
    assert!(matches!(engine.set_eval_file(Some(Path::new("missing"))), Err(EngineError::Network { .. })));
    engine.warm_up();
    engine.clear();

    // With no table folder it always searches.
    let (game, mut limits, mut depths) = (History::new(Variant::Neutron7.start()), Limits::default(), Vec::new());
    (limits.depth, limits.nodes, limits.move_time) = (Some(3), Some(1_000_000), Some(Duration::from_secs(600)));
    let report: Report = engine.search_with(&game, &limits, &Control::default(), |report| depths.push(report.depth));
    let Line { score, moves, .. } = &report.lines[0];
    assert!(matches!(score, Score::Centipawns(_)) && report.best_move == Some(moves[0]) && depths == [1, 2]);
    assert!(
        !report.exact && report.table_error.is_none() && report.selective_depth >= 3 && report.hash_permille <= 1000
    );
    assert!(report.nodes > 0 && report.nodes_per_second() > 0 && report.time < Duration::from_secs(600));

    let mut limits = Limits::default();
    (limits.clock, limits.increment, limits.moves_to_go) = (Some(Duration::from_secs(600)), Duration::ZERO, Some(1));
    (limits.mate, limits.search_moves) = (Some(2), moves[..1].to_vec());
    assert_eq!(engine.search(&game, &limits).no_win_within, Some(2));

    let control = Control::pondering();
    control.ponder_hit();
    control.stop();
    assert!(engine.search_with(&game, &Limits::default(), &control, |_| {}).best_move.is_some());
    assert!(Score::Win(1) > Score::Centipawns(9000) && Score::Loss(1) < Score::Loss(2));
    Ok(())
}
