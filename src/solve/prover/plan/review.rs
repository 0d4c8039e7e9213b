//! Second thoughts. The plan picks a turn by short searches, and grows more loyal to it the more work it gets. So where
//! the work on a position goes on and on, a far deeper search picks the turn again.

use super::forecast::Forecast;
use super::revise;
use super::survey::Step;
use crate::rules::Color;
use crate::search::MustStop;
use crate::solve::prover::adviser::Question;
use crate::solve::prover::status::Status;
use crate::solve::prover::stretch::{Goal, Prover, key};
use crate::solve::prover::table::ProofTable;
use crate::solve::prover::team::NODES_PER_EXPANSION;

/// Work is counted in laps of so many expansions for each worker, since a review runs on only one thread.
const LAP: u64 = 1 << 21;
/// The laps on a position after which it is reviewed. The table counts exactly up to 512.
const DUE: [u64; 3] = [8, 32, 128];
const NODES_PER_LAP: u64 = 1 << 21;
/// A search for one line cuts the other turns short, and so stays with its favourite even where another is far stronger.
const MULTI_PV: usize = 8;
/// The expansions that must be thought to remain, for each node of a review. A proof that is nearly done is left alone.
const WORTH_A_REVIEW: f32 = 2.0;
/// A review has misjudged its turn if one further down the line foretells this many times the work.
const LETDOWN: f32 = 30.0;
/// Where the count is kept, beside the figures of the forecast.
const FIGURE: u8 = 3;

pub fn laps(prover: &Prover) -> u64 {
    prover.nodes / (LAP * prover.team.size() as u64)
}

/// Counts a lap for each of the attacker's positions on the line that is being worked on. Returns the reviews that are
/// then due. One that is stopped does not come up again, or a series of short runs would never get past it.
pub fn count_lap(table: &mut ProofTable, line: &[Step], winner: Color) -> Vec<Question> {
    let count = |Step { position, cost, .. }: &Step| {
        let key = key(position, winner).aside(FIGURE);
        let laps = 1 + table.get(key).map_or(0, |status| status.amount as u64);
        table.put(key, Status::open(laps as f32), (laps * LAP) as f32);
        let nodes = laps * NODES_PER_LAP;
        (DUE.contains(&laps) && *cost > WORTH_A_REVIEW * nodes as f32)
            .then(|| Question { multi_pv: MULTI_PV, ..Question::new(*position, nodes) })
    };
    line.iter().filter_map(count).collect()
}

/// Searches these positions of the line, and has the plan trust the turns that are found.
pub fn hold(prover: &mut Prover, goal: Goal, line: &[Step], questions: &[Question], must_stop: MustStop) {
    for (Question { position, nodes, .. }, answer) in questions.iter().zip(prover.team.ask(questions, must_stop)) {
        let Some(answer) = answer else { continue };
        let found = Forecast::by_search(answer.score, *nodes);
        prover.nodes += nodes / NODES_PER_EXPANSION;
        // A position keeps its own forecast, so that the work stays with it.
        revise(prover, position, goal, |old| Forecast { searched: found.searched, ..old });
        revise(prover, &position.play(answer.moves[0]), goal, |_| found);
        for before in line.iter().take_while(|step| step.position.key() != position.key()) {
            let judge = |old: Forecast| if found.by_score > LETDOWN * old.by_score { old.unreviewed() } else { old };
            revise(prover, &before.position.play(before.turn), goal, judge);
        }
    }
}
