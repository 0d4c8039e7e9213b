//! Weaker play: a shallow search scores every turn, and one is drawn by lot, better turns being likelier.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::search::{Limits, Line, Report, Score, SearchTask, Searcher};

/// What a proved result counts for, so that low levels can walk into a loss as a beginner does.
const PROOF_WORTH: i32 = 1000;

pub fn play_at(level: u8, seed: u64, searcher: &mut Searcher, task: &SearchTask) -> Report {
    let depth = task.limits.depth.unwrap_or(u32::MAX).min(1 + u32::from(level) / 4);
    let limits = &Limits { depth: Some(depth), ..task.limits.clone() };
    let mut report = searcher.run(&SearchTask { limits, multi_pv: task.turns.len(), ..*task }, &mut |_| {});

    // Without a seed only timed searches vary: those by depth or nodes are promised to repeat.
    let timed = limits.clock.or(limits.move_time).is_some();
    let position = task.game.position();
    let fixed = position.key() ^ u64::from(position.move_number()) ^ seed.rotate_left(32);
    let seed = if timed && seed == 0 { rand::random() } else { fixed };
    report.best_move = Some(choose(&report.lines, level, seed).moves[0]);
    report.lines.truncate(task.multi_pv);
    report
}

fn choose(lines: &[Line], level: u8, seed: u64) -> &Line {
    let worth = |line: &Line| match line.score {
        Score::Centipawns(value) => value.clamp(-PROOF_WORTH / 2, PROOF_WORTH / 2),
        Score::Win(turns) => PROOF_WORTH - 20 * turns as i32,
        Score::Loss(turns) => 20 * turns as i32 - PROOF_WORTH,
    };
    // A turn that is worse by this much is e times less likely.
    let temperature = 600.0 * 0.78_f64.powi(level.into());
    let weight = |line: &Line| (f64::from(worth(line) - worth(&lines[0])) / temperature).exp();
    match lines[0].score {
        Score::Win(1) => &lines[0],
        _ => lines.choose_weighted(&mut Xoshiro256PlusPlus::seed_from_u64(seed), weight).unwrap_or(&lines[0]),
    }
}
