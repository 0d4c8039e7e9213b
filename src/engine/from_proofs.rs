//! Answers from a proof.

use std::cmp::Reverse;

use crate::eval;
use crate::rules::{History, Move, Position, Ruleset};
use crate::search::{Job, Line, Report, Score, Searcher};
use crate::solve::prover::{Book, Win};

/// The proofs of a game: the one from a file, and the built-in one if that is wanted.
pub fn books(from_file: Option<&Book>, built_in: bool, ruleset: Ruleset) -> impl Iterator<Item = &Book> {
    let built_in = built_in.then(|| Book::built_in(ruleset)).flatten();
    from_file.into_iter().chain(built_in).filter(move |book| book.ruleset.has_rules_of(ruleset))
}

/// Who wins by the proof, if it has the position and holds in this game.
pub fn recite(book: &Book, game: &History) -> Option<Win> {
    let (position, mover) = (game.position(), game.position().side_to_move());
    let won =
        book.win(&position).map(|(turn, turns)| Win { winner: mover, turns: turns.into(), best_move: Some(turn) });
    let lost = || {
        // An abridged proof leaves out the defences that are quickly beaten.
        let resistance = |&turn: &Move| {
            let next = position.play(turn);
            (book.win(&next).map(|win| win.1), eval::view(&next).is_some(), next.outcome().is_none())
        };
        let turns = book.loss(&position)?.into();
        Some(Win { winner: !mover, turns, best_move: position.legal_moves().into_iter().max_by_key(resistance) })
    };
    let holds = game.outcome().is_none() && game.seen_twice().is_empty();
    won.or_else(lost).filter(|win| holds && win.turns as i32 <= game.turns_until_draw())
}

/// The proof's lines, and then the search's if more are wanted. `None` if it does not have the position, or might not
/// hold in this game.
pub fn consult(book: &Book, searcher: &mut Searcher, job: &Job, observe: &mut dyn FnMut(&Report)) -> Option<Report> {
    let position = job.game.position();
    if job.limits.mate.is_some() || !job.game.seen_twice().is_empty() {
        return None;
    }
    let after = |&turn: &Move| {
        let next = position.play(turn);
        let turns = |turns: u8| Some(u32::from(turns) + 1).filter(|&turns| turns as i32 <= job.game.turns_until_draw());
        let won = book.loss(&next).and_then(turns).map(Score::Win);
        Some((turn, won.or_else(|| book.win(&next).and_then(|win| turns(win.1)).map(Score::Loss))?))
    };
    let mut known: Vec<_> = job.turns.iter().filter_map(after).collect();
    known.sort_by_key(|&(_, score)| Reverse(score));
    // A turn that is known to lose is the best only if all others lose too.
    let loss = book.loss(&position).filter(|&turns| i32::from(turns) <= job.game.turns_until_draw());
    known.retain(|&(_, score)| loss.is_some() || matches!(score, Score::Win(_)));
    let best_move = Some(known.first()?.0);

    let others: Vec<Move> =
        job.turns.iter().copied().filter(|&turn| known.iter().all(|known| known.0 != turn)).collect();
    // The first score is the position's, and a defence that the proof leaves out may last longer than any that it has.
    if let Some(turns) = loss.filter(|_| !others.is_empty()) {
        known[0].1 = Score::Loss(turns.into());
    }
    let line = |&(turn, score): &(Move, Score)| Line::new(score, job.game.until_end(line(book, position, turn)));
    let proved: Vec<Line> = known.iter().take(job.multi_pv).map(line).collect();
    let merged = |searched: &Report| {
        let lines = [&proved[..], &searched.lines].concat();
        let (depth, time) =
            (if searched.lines.is_empty() { lines[0].moves.len() as u32 } else { searched.depth }, job.start.elapsed());
        Report { best_move, lines, depth, selective_depth: depth, nodes: searched.nodes + 1, time, ..searched.clone() }
    };
    Some(merged(&match (job.multi_pv - proved.len()).min(others.len()) {
        0 => Report::default(),
        multi_pv => searcher.run(&Job { turns: &others, multi_pv, ..*job }, &mut |report| observe(&merged(report))),
    }))
}

/// The proof's turns against the longest defence that it has.
fn line(book: &Book, mut position: Position, first: Move) -> Vec<Move> {
    let mut fewest = u8::MAX;
    let next = |&turn: &Move| {
        position = position.play(turn);
        let defences = || {
            position.legal_moves().into_iter().filter_map(|turn| Some((turn, book.win(&position.play(turn))?.1 + 1)))
        };
        let (turn, turns) = book.win(&position).or_else(|| defences().max_by_key(|&(_, turns)| turns))?;
        (turns < std::mem::replace(&mut fewest, turns)).then_some(turn)
    };
    std::iter::successors(Some(first), next).collect()
}
