//! Answers from a proof.

use std::cmp::Reverse;
use std::path::Path;

use crate::error::EngineError;
use crate::eval;
use crate::rules::{History, Move, Position, Ruleset};
use crate::search::{Line, Report, Score, SearchTask, Searcher};
use crate::solve::proof::{Loaded, Proof};
use crate::solve::prover::{ProofIndex, Win};
use crate::solve::trusted::TrustedFiles;

/// The proofs that an engine plays from: the built-in ones, and one from a file.
#[derive(Default)]
pub struct Proofs {
    file: Option<(Loaded, ProofIndex)>,
}

impl Proofs {
    /// With the proof in a file, which is checked unless it is abridged.
    pub fn with_file(path: &Path) -> Result<Self, EngineError> {
        let refuse = |cause: String| EngineError::Proof { path: path.to_owned(), cause };
        let loaded = Proof::load(path, &TrustedFiles::of_user()).map_err(|error| refuse(error.problem.to_string()))?;
        let index = ProofIndex::of(loaded.proof()).map_err(|flaw| refuse(flaw.to_string()))?;
        Ok(Self { file: Some((loaded, index)) })
    }

    pub fn file(&self) -> Option<&Loaded> {
        self.file.as_ref().map(|(loaded, _)| loaded)
    }

    /// The proofs of a game on which a result may rest.
    pub fn believed(&self, ruleset: Ruleset, built_in: bool) -> impl Iterator<Item = &ProofIndex> + use<'_> {
        let checked = self.index_of(ruleset).filter(|_| matches!(self.file(), Some(Loaded::Checked(_))));
        checked.into_iter().chain(built_in.then(|| ProofIndex::built_in(ruleset)).flatten())
    }

    /// Whether any proof, even one that is not believed, says that the opponent was lost before their last turn.
    pub fn says_won(&self, game: &History, built_in: bool) -> bool {
        let ruleset = game.position().ruleset();
        let mut indexes = self.index_of(ruleset).into_iter().chain(self.believed(ruleset, built_in));
        game.previous().is_some_and(|before| indexes.any(|index| index.loss(&before).is_some()))
    }

    /// The turn that the file says to win, for a search of one line to try first.
    pub fn advice(&self, task: &SearchTask) -> Option<Move> {
        let position = task.game.position();
        let (turn, turns) = self.index_of(position.ruleset())?.win(&position)?;
        let is_in_time = i32::from(turns) <= task.game.turns_until_draw();
        let holds = is_in_time && task.game.seen_twice().is_empty() && task.turns.contains(&turn);
        (holds && task.multi_pv == 1 && task.limits.mate.is_none()).then_some(turn)
    }

    fn index_of(&self, ruleset: Ruleset) -> Option<&ProofIndex> {
        self.file.as_ref().map(|(_, index)| index).filter(|index| index.ruleset.has_rules_of(ruleset))
    }
}

/// Who wins by the proof, if it has the position and holds in this game.
pub fn known_win(index: &ProofIndex, game: &History) -> Option<Win> {
    let (position, mover) = (game.position(), game.position().side_to_move());
    let won =
        index.win(&position).map(|(turn, turns)| Win { winner: mover, turns: turns.into(), best_move: Some(turn) });
    let lost = || {
        // An abridged proof leaves out the defences that are quickly beaten.
        let resistance = |&turn: &Move| {
            let next = position.play(turn);
            (index.win(&next).map(|win| win.1), eval::view(&next).is_some(), next.outcome().is_none())
        };
        let turns = index.loss(&position)?.into();
        Some(Win { winner: !mover, turns, best_move: position.legal_moves().into_iter().max_by_key(resistance) })
    };
    let holds = game.outcome().is_none() && game.seen_twice().is_empty();
    won.or_else(lost).filter(|win| holds && win.turns as i32 <= game.turns_until_draw())
}

/// The proof's lines, and then the search's if more are wanted. `None` if it does not have the position, or might not
/// hold in this game.
pub fn consult(
    index: &ProofIndex,
    searcher: &mut Searcher,
    task: &SearchTask,
    observe: &mut dyn FnMut(&Report),
) -> Option<Report> {
    let position = task.game.position();
    if task.limits.mate.is_some() || !task.game.seen_twice().is_empty() {
        return None;
    }
    let after = |&turn: &Move| {
        let next = position.play(turn);
        let turns =
            |turns: u8| Some(u32::from(turns) + 1).filter(|&turns| turns as i32 <= task.game.turns_until_draw());
        let won = index.loss(&next).and_then(turns).map(Score::Win);
        Some((turn, won.or_else(|| index.win(&next).and_then(|win| turns(win.1)).map(Score::Loss))?))
    };
    let mut known: Vec<_> = task.turns.iter().filter_map(after).collect();
    known.sort_by_key(|&(_, score)| Reverse(score));
    // A turn that is known to lose is the best only if all others lose too.
    let loss = index.loss(&position).filter(|&turns| i32::from(turns) <= task.game.turns_until_draw());
    known.retain(|&(_, score)| loss.is_some() || matches!(score, Score::Win(_)));
    let best_move = Some(known.first()?.0);

    let others: Vec<Move> =
        task.turns.iter().copied().filter(|&turn| known.iter().all(|known| known.0 != turn)).collect();
    // The first score is the position's, and a defence that the proof leaves out may last longer than any that it has.
    if let Some(turns) = loss.filter(|_| !others.is_empty()) {
        known[0].1 = Score::Loss(turns.into());
    }
    let line = |&(turn, score): &(Move, Score)| Line::new(score, task.game.until_end(line(index, position, turn)));
    let proved: Vec<Line> = known.iter().take(task.multi_pv).map(line).collect();
    let merged = |searched: &Report| {
        let lines = [&proved[..], &searched.lines].concat();
        let (depth, time) = (
            if searched.lines.is_empty() { lines[0].moves.len() as u32 } else { searched.depth },
            task.start.elapsed(),
        );
        Report { best_move, lines, depth, selective_depth: depth, nodes: searched.nodes + 1, time, ..searched.clone() }
    };
    Some(merged(&match (task.multi_pv - proved.len()).min(others.len()) {
        0 => Report::default(),
        multi_pv => {
            searcher.run(&SearchTask { turns: &others, multi_pv, ..*task }, &mut |report| observe(&merged(report)))
        }
    }))
}

/// The proof's turns against the longest defence that it has.
fn line(index: &ProofIndex, mut position: Position, first: Move) -> Vec<Move> {
    let mut fewest = u8::MAX;
    let next = |&turn: &Move| {
        position = position.play(turn);
        let defences = || {
            position.legal_moves().into_iter().filter_map(|turn| Some((turn, index.win(&position.play(turn))?.1 + 1)))
        };
        let (turn, turns) = index.win(&position).or_else(|| defences().max_by_key(|&(_, turns)| turns))?;
        (turns < std::mem::replace(&mut fewest, turns)).then_some(turn)
    };
    std::iter::successors(Some(first), next).collect()
}
