//! The timed search, which calls on the prover when a score looks decisive.
//!
//! Between iterations the prover gets as much time as the search has had. If it proves a win, that is played;
//! with no time limit the search goes on, for a shorter one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use crate::rules::{Color, History};
use crate::search::{Line, MustStop, Report, Score, SearchTask, Searcher};
use crate::solve::prover::{Goal, Prover, UNLIMITED};

/// The score from which a proof is worth trying.
const DECISIVE: i32 = 300;
/// The search looks this far first, so that a short win is played as such.
const FIRST_DEPTH: u32 = 4;

/// Whether a task is one for this search. Those by depth or nodes are promised to repeat, so time has no say in them.
pub fn applies(task: &SearchTask) -> bool {
    task.limits.depth.or(task.limits.mate).is_none() && task.limits.nodes.is_none() && task.multi_pv == 1
}

/// `is_won` says that a proof is thought to exist, whatever the score. The prover must have begun the task's game.
pub fn search(
    searcher: &mut Searcher,
    prover: &mut Prover,
    task: &SearchTask,
    is_won: bool,
    observe: &mut dyn FnMut(&Report),
) -> Report {
    let is_won = is_won || follows_a_proof(prover, task.game);
    let mut win = |must_stop: MustStop| {
        let line = prove(prover, task.game, task.game.position().side_to_move(), u64::MAX, must_stop);
        line.filter(|line| task.turns.contains(&line.moves[0]))
    };
    let (settled, mut proving, mut proved) = (&AtomicBool::new(false), Duration::ZERO, None);
    let is_timed = task.limits.clock.or(task.limits.move_time).is_some();
    let report = searcher.run(
        &SearchTask { is_settled: &|| settled.load(Relaxed) || (task.is_settled)(), ..*task },
        &mut |report| {
            observe(&improved(report, proved.as_ref()));
            let is_decisive = matches!(report.lines[0].score, Score::Centipawns(DECISIVE..));
            if report.depth >= FIRST_DEPTH && proved.is_none() && (is_won || is_decisive) {
                let (begun, searched) = (Instant::now(), task.start.elapsed() - proving);
                let share = (searched * if is_won { 16 } else { 1 }).saturating_sub(proving);
                proved = win(&|| begun.elapsed() >= share || task.is_overdue());
                proving += begun.elapsed();
                match &proved {
                    Some(_) if is_timed => settled.store(true, Relaxed),
                    Some(line) => observe(&improved(report, Some(line))),
                    None => {}
                }
            }
        },
    );
    // A search that ends early must not leave a proof for a longer win, or the two could take turns for ever.
    improved(&report, proved.or_else(|| is_won.then(|| win(&|| true)).flatten()).as_ref())
}

/// The report, with the proved line in place of its own if that is better.
fn improved(report: &Report, proved: Option<&Line>) -> Report {
    match proved.filter(|line| line.score > report.lines[0].score) {
        Some(line) => Report { best_move: Some(line.moves[0]), lines: vec![line.clone()], ..report.clone() },
        None => report.clone(),
    }
}

/// Whether the mover's last turn was proved to win.
fn follows_a_proof(prover: &Prover, game: &History) -> bool {
    let (position, winner) = (game.position(), game.position().side_to_move());
    game.previous()
        .into_iter()
        .chain([position])
        .any(|at| prover.recall(&at, winner).is_some_and(|known| known.is_proved()))
}

/// The line of `winner`'s win, if it is proved within the limits and no draw by count can cut it short.
pub fn prove(prover: &mut Prover, game: &History, winner: Color, nodes: u64, must_stop: MustStop) -> Option<Line> {
    let position = game.position();
    let turns = prover.work(&position, Goal { winner, within: UNLIMITED }, nodes, must_stop).status.turns()?;
    let moves = prover.line(&position, winner, turns);
    let score = if winner == position.side_to_move() { Score::Win } else { Score::Loss }(turns.into());
    (i32::from(turns) <= game.turns_until_draw() && !moves.is_empty()).then(|| Line::new(score, game.until_end(moves)))
}
