//! The results of some games, as every front end shows them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Standings;
use crate::stats::{Estimate, Hypothesis, Pentanomial, Sprt, Tally, ratings};

/// The results of a match or of a collection of games. A figure that the games do not determine is NaN or infinite, and
/// `null` in JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// The finished games.
    pub games: u64,
    /// Their turns, without the openings.
    pub turn_count: u64,
    /// The same for one game.
    pub mean_turn_count: f64,
    /// Who won, by colour.
    pub colors: ByColor,
    /// Whether a match has ended before its time.
    pub interrupted: bool,
    /// In the order in which they were given or met.
    pub engines: Vec<EngineResult>,
    /// Each two engines that met, once.
    pub pairings: Vec<PairingResult>,
    /// For each engine's name, its games against each opponent that it met.
    pub cross_table: BTreeMap<String, BTreeMap<String, WinsDrawsLosses>>,
    /// The games by their `Termination`.
    pub terminations: BTreeMap<String, u64>,
    /// The games that nobody forfeited, by their `Reason`.
    pub reasons: BTreeMap<String, u64>,
    /// The sequential test, if one was asked for.
    pub sprt: Option<SprtResult>,
}

/// The games by colour.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct ByColor {
    /// Games that White won.
    pub white_wins: u64,
    /// Games that Black won.
    pub black_wins: u64,
    /// Games that neither won.
    pub draws: u64,
}

/// One engine against all its opponents.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EngineResult {
    /// The engine.
    pub name: String,
    /// In Elo, fitted to all the games at once. It is finite, and the mean of its group is 0.
    pub rating: f64,
    /// Half the width of its 95% interval.
    pub rating_error: f64,
    /// From 1. Engines are in one group if games link them, and only then can their ratings be compared.
    pub group: usize,
    /// Its games, whoever the opponent.
    #[serde(flatten)]
    pub performance: Performance,
}

/// One engine against another.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PairingResult {
    /// The engine whose score this is.
    pub name: String,
    /// The other.
    pub opponent: String,
    /// Their games.
    #[serde(flatten)]
    pub performance: Performance,
}

/// How some games ended for one engine.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct WinsDrawsLosses {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

/// An engine's score in some games, and the lead that it shows.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Performance {
    /// Games played.
    pub games: u64,
    /// One for a win, and a half for a draw.
    pub points: f64,
    /// How the games ended.
    #[serde(flatten)]
    pub counts: WinsDrawsLosses,
    /// The losses by misbehaviour.
    pub forfeits: u64,
    /// The pairs of games, by half-points.
    pub pentanomial: Pentanomial,
    /// Those of them that repeat an earlier pair turn for turn, and so make no figure surer.
    pub repeated_pairs: u64,
    /// The lead over the opponents.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub elo_error: f64,
    /// The interval's lower end.
    pub elo_low: f64,
    /// Its upper end.
    pub elo_high: f64,
    /// The lead in normalised Elo.
    pub nelo: f64,
    /// Half the width of that one's interval.
    pub nelo_error: f64,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
}

/// How a sequential test stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SprtResult {
    /// The engine under test.
    pub engine: String,
    /// The test.
    #[serde(flatten)]
    pub test: Sprt,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The ratio at which H0 is accepted.
    pub lower: f64,
    /// The ratio at which H1 is accepted.
    pub upper: f64,
    /// The verdict, once there is one.
    pub accepted: Option<Hypothesis>,
}

impl Results {
    pub(crate) fn new(standings: &Standings, sprt: Option<Sprt>, interrupted: bool) -> Self {
        let name = |place: usize| standings.names[place].clone();
        let ratings = ratings::fit(standings.names.len(), standings.pairings(), &standings.rounds);
        let engines = ratings.into_iter().enumerate().map(|(place, rating)| {
            let total = standings.total(place);
            EngineResult {
                name: name(place),
                rating: rating.elo,
                rating_error: rating.error / total.weight().sqrt(),
                group: rating.group + 1,
                performance: total.into(),
            }
        });
        let pairings = standings.pairings().map(|([first, second], tally)| PairingResult {
            name: name(first),
            opponent: name(second),
            performance: tally.into(),
        });
        let mut cross_table: BTreeMap<_, _> =
            standings.names.iter().map(|name| (name.clone(), BTreeMap::new())).collect();
        for (&[own, opponent], &tally) in standings.scores.iter().filter(|([own, opponent], _)| own != opponent) {
            cross_table.entry(name(own)).or_default().insert(name(opponent), tally.into());
        }
        let sprt = sprt.map(|test| {
            let (llr, [lower, upper]) = (standings.total(0).llr(&test), test.bounds());
            SprtResult { engine: name(0), test, llr, lower, upper, accepted: test.accepted(llr) }
        });
        let Tally { wins: white_wins, draws, losses: black_wins, .. } = standings.white;
        Self {
            games: standings.games,
            turn_count: standings.turns,
            mean_turn_count: standings.turns as f64 / standings.games as f64,
            colors: ByColor { white_wins, black_wins, draws },
            interrupted,
            engines: engines.collect(),
            pairings: pairings.collect(),
            cross_table,
            terminations: standings.terminations.clone(),
            reasons: standings.reasons.clone(),
            sprt,
        }
    }
}

impl From<Tally> for WinsDrawsLosses {
    fn from(Tally { wins, draws, losses, .. }: Tally) -> Self {
        Self { wins, draws, losses }
    }
}

impl From<Tally> for Performance {
    fn from(tally: Tally) -> Self {
        let estimate @ Estimate { elo, low, high, nelo, nelo_error, los } = tally.estimate();
        Self {
            games: tally.games(),
            points: tally.points(),
            counts: tally.into(),
            forfeits: tally.forfeits,
            pentanomial: tally.pairs,
            repeated_pairs: tally.repeated_pairs,
            elo,
            elo_error: estimate.error(),
            elo_low: low,
            elo_high: high,
            nelo,
            nelo_error,
            los,
        }
    }
}
