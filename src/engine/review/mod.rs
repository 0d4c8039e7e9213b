//! Judging the turns of a game.

mod marks;
mod summary;

use web_time::Instant;

use marks::{HOPELESS, MANY_TURNS, classify, seeming_inaccuracy};
pub use marks::{Inaccuracy, Judgement, Mark, Mistake};
pub use summary::{Review, Summary};

use super::Engine;
use super::lines::after;
use crate::rules::{Color, History, Move};
use crate::search::{Control, Limits, Line, Report, Score};

/// The prover gets one expansion for so many of the search's nodes.
const NODES_PER_EXPANSION: u64 = 16;
/// How many times the usual effort goes into showing that a position was lost, before a turn is blamed for the loss.
const BENEFIT_OF_DOUBT: u32 = 6;

impl Engine {
    /// Judges each turn of a game, at full strength. Of the limits, `depth`, `nodes` and `move_time` count, for each
    /// search; without any a search takes half a second.
    ///
    /// ```
    /// use neutron::{Engine, History, Limits, Position, Variant};
    ///
    /// let mut game = History::new(Position::from_fen(Variant::Neutron, "pp3/1pPp1/3*p/3P1/1P1PP b n 8")?);
    /// game.push(game.position().parse_move("d3c2,a5a1")?);
    /// let mut limits = Limits::default();
    /// limits.depth = Some(4);
    ///
    /// let review = Engine::new()?.review(&game, &limits);
    /// assert!(review.turns[0].best().score > review.turns[0].played_line.score);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&mut self, game: &History, limits: &Limits) -> Review {
        self.review_with(game, limits, &Control::default(), |_| {}).expect("nothing stops it")
    }

    /// The same, or `None` if `control` stops it. `progress` is told how many turns are done.
    pub fn review_with(
        &mut self,
        game: &History,
        limits: &Limits,
        control: &Control,
        progress: impl FnMut(usize),
    ) -> Option<Review> {
        self.clear();
        let settings = (self.skill_level, self.multi_pv);
        (self.skill_level, self.multi_pv) = (Self::MAX_SKILL_LEVEL, 1);
        let review =
            Reviewer { engine: self, limits: &limits.for_each_position(), control }.run(game.clone(), progress);
        (self.skill_level, self.multi_pv) = settings;
        review
    }
}

struct Reviewer<'a> {
    engine: &'a mut Engine,
    limits: &'a Limits,
    control: &'a Control,
}

impl Reviewer<'_> {
    /// Works from the end, so that what is proved about the later positions is at hand for the earlier ones. The marks
    /// are given on the way back, when the earlier ones have had their say too.
    fn run(&mut self, mut game: History, mut progress: impl FnMut(usize)) -> Option<Review> {
        let mut turns: Vec<Judgement> = Vec::new();
        while let Some(played) = game.pop() {
            let later = turns.last().and_then(|next| before(played, next.best()));
            turns.push(self.weigh(&game, played, later));
            if self.control.is_stopped() {
                return None;
            }
            progress(turns.len());
        }
        turns.reverse();
        carry_proofs_forward(&mut turns);
        for turn in &mut turns {
            self.mark(&game, turn);
            game.push(turn.played());
        }
        (!self.control.is_stopped()).then(|| Review::new(turns))
    }

    fn search(&mut self, game: &History, limits: &Limits) -> Report {
        self.engine.search_with(game, limits, self.control, |_| {})
    }

    /// Finds what a turn and the best one are worth. `later` is what the next position's review has proved of this turn.
    fn weigh(&mut self, game: &History, played: Move, later: Option<Line>) -> Judgement {
        let unmarked = |played_line, report| Judgement {
            position: game.position(),
            played_line,
            report,
            mistake: None,
            inaccuracy: None,
        };
        if game.outcome().is_some() {
            // The players have gone on in a game that the rules have drawn.
            let line = Line::new(Score::Centipawns(0), vec![played]);
            return unmarked(
                line.clone(),
                Report { best_move: Some(played), lines: vec![line], exact: true, ..Report::default() },
            );
        }
        let mut report = self.search_among(game, &[], None);
        let mut own = report.lines[0].clone();
        if report.best_move != Some(played) {
            // The same depth for both, or the difference would be one of horizons.
            let depth = Some(report.depth).filter(|_| is_estimate(own.score));
            let mut alone = self.search_among(game, &[played], depth);
            report.exact &= alone.exact;
            report.table_error = report.table_error.or(alone.table_error);
            own = alone.lines.swap_remove(0);
        }
        if !report.exact {
            self.add_proofs(game, &mut report, &mut own, later);
        }
        if own.score >= report.lines[0].score || report.lines[0].moves[0] == played {
            report.lines = vec![own.clone()];
        }
        report.best_move = Some(report.lines[0].moves[0]);
        unmarked(own, report)
    }

    fn mark(&mut self, game: &History, turn: &mut Judgement) {
        let (best, own, exact) = (&mut turn.report.lines[0], &mut turn.played_line, turn.report.exact);
        let draws = after(game, own.moves[0]).outcome().is_some_and(|outcome| outcome.winner.is_none());
        turn.mistake = classify(best.score, own.score, exact, draws);
        turn.inaccuracy = seeming_inaccuracy(best.score, own.score).filter(|_| exact || self.confirms(game, best, own));
        if turn.mistake.is_some() || turn.inaccuracy.is_some() {
            self.complete(game, if matches!(own.score, Score::Loss(_)) { own } else { best });
        }
    }

    /// Follows a proved line to the end of the game, since a mark's explanation is read off that end.
    fn complete(&mut self, game: &History, line: &mut Line) {
        let has_end = game.outcomes_along(&line.moves).last().flatten().is_some();
        if let Some(found) = line.score.turns().filter(|_| !has_end).and_then(|turns| self.within(game, line, turns)) {
            *line = found;
        }
    }

    /// A search that does not end on a bound.
    fn search_among(&mut self, game: &History, turns: &[Move], depth: Option<u32>) -> Report {
        let limits = Limits { depth: depth.or(self.limits.depth), search_moves: turns.to_vec(), ..self.limits.clone() };
        let report = self.search(game, &limits);
        let Some(leader) = report.best_move.filter(|_| report.lines[0].lower_bound) else { return report };
        // A search of one turn has no other to overtake.
        let alone = self.search(game, &Limits { search_moves: vec![leader], ..limits });
        let mut others = if turns.is_empty() { game.position().legal_moves() } else { turns.to_vec() };
        others.retain(|&turn| turn != leader);
        if others.is_empty() || !matches!(alone.lines[0].score, Score::Loss(_)) {
            return alone;
        }
        // That turn's loss says nothing of theirs.
        std::cmp::max_by_key(self.search_among(game, &others, depth), alone, |report| report.lines[0].score)
    }

    /// Replaces estimates by what the later turns and the prover show.
    fn add_proofs(&mut self, game: &History, report: &mut Report, own: &mut Line, later: Option<Line>) {
        let (mover, played) = (game.position().side_to_move(), own.moves[0]);
        if let Some(later) = later.filter(|later| is_estimate(own.score) || later.score.turns() < own.score.turns()) {
            *own = later;
        }
        if let Some(shortest) = self.shortest(game, own) {
            *own = shortest;
        }
        if let (Score::Win(_), Score::Centipawns(estimate)) = (report.lines[0].score, own.score) {
            // Whether the turn has let the win go is a matter for a proof. The likelier one is tried first.
            let (next, likelier) = (after(game, played), if estimate > 0 { mover } else { !mover });
            let mut winners = [likelier, !likelier].into_iter().filter(|_| next.outcome().is_none());
            if let Some(reply) = winners.find_map(|winner| self.prove(&next, winner, 1)) {
                *own = reply.preceded_by(played);
            }
        }
        let others: Vec<Move> = game.position().legal_moves().into_iter().filter(|&turn| turn != played).collect();
        if report.best_move == Some(played) && own.score < report.lines[0].score && !others.is_empty() {
            report.lines = self.search_among(game, &others, None).lines;
        }

        let (best, is_lost) = (&mut report.lines[0], matches!(own.score, Score::Loss(_)));
        let Score::Centipawns(estimate) = best.score else { return };
        if matches!(own.score, Score::Win(_)) {
            return;
        }
        let effort = if is_lost && estimate > HOPELESS { BENEFIT_OF_DOUBT } else { 1 };
        if estimate > 0
            && let Some(win) = self.prove(game, mover, 1)
        {
            *best = win;
        } else if (is_lost || estimate < 0)
            && let Some(loss) = self.prove(game, !mover, effort)
        {
            hold_to(best, loss.score);
            hold_to(own, loss.score);
        }
    }

    /// The prover's line for the position, if it shows `winner`'s win with so many times the limits' effort.
    fn prove(&mut self, game: &History, winner: Color, effort: u32) -> Option<Line> {
        let by_depth = self.limits.depth.map(|depth| 3_u64.pow(depth.min(10)));
        let nodes = [by_depth, self.limits.nodes.map(|nodes| nodes / NODES_PER_EXPANSION)].into_iter().flatten().min();
        let (start, nodes) = (Instant::now(), nodes.map_or(u64::MAX, |nodes| nodes.saturating_mul(effort.into())));
        let is_late =
            || self.control.is_stopped() || self.limits.move_time.is_some_and(|time| start.elapsed() / effort >= time);
        self.engine.proved_line(game, winner, nodes, &is_late)
    }

    /// The turn's line with its exact distance, if it is proved and the exhaustive search gets that far in time.
    fn shortest(&mut self, game: &History, line: &Line) -> Option<Line> {
        self.within(game, line, line.score.turns().filter(|&turns| turns > 2)? - 1)
    }

    /// The same if the game ends within `most` turns.
    fn within(&mut self, game: &History, line: &Line, most: u32) -> Option<Line> {
        let turn = line.moves[0];
        let found = match line.score {
            Score::Win(_) => self.exhaust(game, &[turn], most).lines.swap_remove(0),
            _ => before(turn, &self.exhaust(&after(game, turn), &[], most - 1).lines[0])?,
        };
        Some(found).filter(|found| found.score.turns().is_some_and(|turns| turns <= most))
    }

    /// A proved distance is only an upper bound. This proves that the longer of the two is as long as it seems.
    fn confirms(&mut self, game: &History, best: &Line, own: &Line) -> bool {
        let mut lasts_over =
            |game: &History, turns: &[Move], most| self.exhaust(game, turns, most).no_win_within >= Some(most);
        match (best.score, own.score) {
            (Score::Win(turns), _) => lasts_over(game, &own.moves[..1], turns + MANY_TURNS - 1),
            (_, Score::Loss(turns)) => lasts_over(&after(game, best.moves[0]), &[], turns + MANY_TURNS - 2),
            _ => false,
        }
    }

    fn exhaust(&mut self, game: &History, turns: &[Move], most: u32) -> Report {
        self.search(game, &Limits { mate: Some(most), search_moves: turns.to_vec(), ..self.limits.clone() })
    }
}

fn is_estimate(score: Score) -> bool {
    score.turns().is_none()
}

/// Lowers a line's score to a loss that is proved of all turns. Its later turns have no part in that proof, and so go.
fn hold_to(line: &mut Line, loss: Score) {
    if loss < line.score {
        *line = Line::new(loss, line.moves[..1].to_vec());
    }
}

/// The line of a turn, from a proved one of the position after it.
fn before(turn: Move, next: &Line) -> Option<Line> {
    next.score.turns().map(|_| next.preceded_by(turn))
}

/// What is proved of a turn holds for the next position, whatever the search of that has seen.
fn carry_proofs_forward(judgements: &mut [Judgement]) {
    let mut last: Option<&Line> = None;
    for turn in judgements {
        let (best, own) = (&mut turn.report.lines[0], &mut turn.played_line);
        match last.filter(|_| !turn.report.exact).map(|line| (line.score, &line.moves[1..])) {
            Some((Score::Win(turns @ 2..), _)) => {
                [best, &mut *own].into_iter().for_each(|line| hold_to(line, Score::Loss(turns - 1)));
            }
            Some((Score::Loss(turns), rest @ [reply, ..])) if best.score < Score::Win(turns - 1) => {
                *best = Line::new(Score::Win(turns - 1), rest.to_vec());
                turn.report.best_move = Some(*reply);
                if own.moves[0] == *reply {
                    own.clone_from(best);
                }
            }
            _ => {}
        }
        last = Some(own);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    /// Turns from the start of Bobail and after one turn, by turns, with the best score and their own.
    fn judged(scores: &[(Score, Score)]) -> Vec<Judgement> {
        let start = Variant::Bobail.start();
        let positions = [start, start.play(start.legal_moves()[0])].into_iter().cycle();
        let judge = |(&(best, own), position): (&(Score, Score), crate::Position)| {
            let line = |score| Line::new(score, position.legal_moves()[..1].to_vec());
            let report = Report { lines: vec![line(best)], ..Report::default() };
            let (mistake, inaccuracy) = (classify(best, own, false, false), seeming_inaccuracy(best, own));
            Judgement { position, played_line: line(own), report, mistake, inaccuracy }
        };
        scores.iter().zip(positions).map(judge).collect()
    }

    #[test]
    fn no_turn_is_blamed_in_a_position_that_is_proved_lost() {
        let mut judgements = judged(&[(Score::Win(11), Score::Win(11)), (Score::Centipawns(-900), Score::Loss(6))]);
        carry_proofs_forward(&mut judgements);
        let reply = &judgements[1];
        let scores = (reply.best().score, reply.played_line.score);
        assert_eq!((scores, classify(scores.0, scores.1, false, false)), ((Score::Loss(10), Score::Loss(6)), None));
    }

    #[test]
    fn a_proved_loss_shortens_the_next_turns_win() {
        let mut judgements = judged(&[(Score::Loss(4), Score::Loss(4)), (Score::Win(13), Score::Win(13))]);
        let reply = judgements[1].position.legal_moves()[1];
        judgements[0].played_line.moves.push(reply);
        carry_proofs_forward(&mut judgements);
        let (best, own) = (judgements[1].best(), &judgements[1].played_line);
        assert_eq!((best.score, best.moves[0], own.score), (Score::Win(3), reply, Score::Win(13)));
    }

    #[test]
    fn a_game_turns_on_the_losers_last_blunder_or_else_where_most_was_given_up() {
        use Score::{Loss, Win};
        let resisted = [
            (Win(31), Win(41)),
            (Loss(40), Loss(37)),
            (Win(36), Win(36)),
            (Loss(35), Loss(12)),
            (Win(11), Win(11)),
            (Loss(10), Loss(6)),
        ];
        let marks: Vec<_> = judged(&resisted).iter().map(|turn| turn.inaccuracy).collect();
        let (slowed, hastened) = (Some(Inaccuracy::SlowedWin), Some(Inaccuracy::HastenedLoss));
        assert_eq!(marks, [slowed, None, None, hastened, None, hastened]);
        assert_eq!(Review::new(judged(&resisted)).turning_point(None), Some(3));
        let thrown = [(Win(9), Loss(9)), (Win(8), Loss(30)), (Win(29), Win(29)), (Loss(28), Loss(2))];
        assert_eq!(Review::new(judged(&thrown)).turning_point(Some(Color::White)), Some(1));
        assert_eq!(Review::new(judged(&thrown[..1])).turning_point(Some(Color::White)), None);
    }
}
