//! Adds up game records. It keeps only totals, and the games that wait for the other of their pair.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::stats::{Estimate, Pentanomial};
use super::{BOOK, Termination};
use crate::record::{AnnotatedMove, GameResult, Record};
use crate::rules::Color;
use crate::system::text::excerpt;

/// What fastchess, Cute Chess and the PGN standard call forfeits, where their words are not ours.
const FOREIGN_FORFEITS: [&str; 3] = ["abandoned", "stalled connection", "rules infraction"];

#[derive(Default)]
pub struct Tally {
    pub names: Vec<String>,
    places: HashMap<String, usize>,
    pub games: u64,
    /// The turns that engines chose.
    pub turns: u64,
    /// White's score, whoever played it.
    pub white: Standing,
    pub terminations: BTreeMap<String, u64>,
    /// Why the games that nobody forfeited ended.
    pub reasons: BTreeMap<String, u64>,
    /// An engine's score against an opponent, both by their places in `names`.
    scores: BTreeMap<[usize; 2], Standing>,
    /// White's half-points, by `game_key`.
    unpaired: HashMap<u64, usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The losses by misbehaviour.
    pub forfeits: u64,
    pub pairs: Pentanomial,
}

impl Tally {
    /// Further engines are added as they appear.
    pub fn new(names: Vec<String>) -> Self {
        let terminations = Termination::ALL.iter().map(|kind| (kind.to_string(), 0)).collect();
        Self { places: names.iter().cloned().zip(0..).collect(), names, terminations, ..Self::default() }
    }

    /// Passes over an unfinished game.
    pub fn add(&mut self, game: &Record) {
        let half_points = match game.result {
            GameResult::Win(Color::White) => 2,
            GameResult::Draw => 1,
            GameResult::Win(Color::Black) => 0,
            GameResult::Unfinished => return,
        };
        self.games += 1;
        self.turns += (game.turns.len() - opening(game).len()) as u64;
        let termination = excerpt(game.tag("Termination").unwrap_or("unknown")).to_lowercase();
        let forfeit = is_forfeit(&termination);
        *self.terminations.entry(termination).or_default() += 1;
        if let Some(reason) = game.tag("Reason").filter(|_| !forfeit) {
            *self.reasons.entry(excerpt(reason)).or_default() += 1;
        }

        self.white.add(half_points, None, forfeit);

        // In the other game of the pair, this game's Black had White.
        let pair = match self.unpaired.remove(&key(game, ["Black", "White"])) {
            Some(other) => Some(half_points + 2 - other),
            None => {
                self.unpaired.insert(game_key(game), half_points);
                None
            }
        };
        let [white, black] = self.places(game);
        self.scores.entry([white, black]).or_default().add(half_points, pair, forfeit);
        self.scores.entry([black, white]).or_default().add(2 - half_points, pair.map(|sum| 4 - sum), forfeit);
    }

    /// The turns that engines chose in an average game; NaN before the first.
    pub fn mean_turns(&self) -> f64 {
        self.turns as f64 / self.games as f64
    }

    /// An engine's score against all its opponents.
    pub fn total(&self, engine: usize) -> Standing {
        self.scores.range([engine, 0]..[engine + 1, 0]).fold(Standing::default(), |sum, (_, score)| Standing {
            wins: sum.wins + score.wins,
            draws: sum.draws + score.draws,
            losses: sum.losses + score.losses,
            forfeits: sum.forfeits + score.forfeits,
            pairs: std::array::from_fn(|i| sum.pairs[i] + score.pairs[i]),
        })
    }

    /// Every two engines that met, with the score of the first.
    pub fn pairings(&self) -> impl Iterator<Item = ([usize; 2], Standing)> {
        let once = self.scores.iter().filter(|([first, second], _)| first < second);
        once.map(|(&places, &score)| (places, score))
    }

    /// White's and Black's places. The engine that was listed first has Black in the even games of a round.
    fn places(&mut self, game: &Record) -> [usize; 2] {
        let even =
            game.tag("Round").is_some_and(|round| round.contains('.') && round.ends_with(['0', '2', '4', '6', '8']));
        let mut names = ["White", "Black"].map(|side| game.tag(side).unwrap_or("?"));
        names.rotate_left(even.into());
        let mut places = names.map(|name| {
            *self.places.entry(name.to_owned()).or_insert_with(|| {
                self.names.push(name.to_owned());
                self.names.len() - 1
            })
        });
        places.rotate_left(even.into());
        places
    }
}

impl Standing {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    pub fn estimate(&self) -> Estimate {
        Estimate::new(self.pairs)
    }

    fn add(&mut self, half_points: usize, pair: Option<usize>, forfeit: bool) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        self.forfeits += u64::from(forfeit && half_points == 0);
        if let Some(sum) = pair {
            self.pairs[sum] += 1;
        }
    }
}

fn is_forfeit(termination: &str) -> bool {
    FOREIGN_FORFEITS.contains(&termination)
        || Termination::ALL.iter().any(|kind| kind.is_forfeit() && kind.to_string() == termination)
}

pub(super) fn opening(game: &Record) -> &[AnnotatedMove] {
    &game.turns[..game.turns.iter().take_while(|turn| turn.comment == BOOK).count()]
}

/// Equal for two records of the same game of the same match.
pub fn game_key(game: &Record) -> u64 {
    key(game, ["White", "Black"])
}

fn key(game: &Record, sides: [&str; 2]) -> u64 {
    let mut hasher = DefaultHasher::new();
    (game.tag("Seed"), game.tag("Round").and_then(|round| round.split('.').next())).hash(&mut hasher);
    sides.map(|side| (game.tag(side), game.tag(&format!("{side}Settings")))).hash(&mut hasher);
    (game.start.ruleset().to_string(), game.start.key()).hash(&mut hasher);
    opening(game).iter().for_each(|turn| turn.mv.to_string().hash(&mut hasher));
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn games_are_paired_in_any_order() {
        let (white, black) = (GameResult::Win(Color::White), GameResult::Win(Color::Black));
        let mut tally = Tally::new(Vec::new());
        for (round, names, result, termination) in [
            ("2.2", ["b", "a"], GameResult::Draw, "normal"),
            ("1.1", ["a", "b"], white, "normal"),
            ("1.3", ["a", "c"], black, "crash"),
            ("3.1", ["a", "b"], black, "normal"),
            ("2.1", ["a", "b"], white, "normal"),
            ("1.2", ["b", "a"], black, "time forfeit"),
            ("1.4", ["c", "a"], black, "normal"),
            ("3.2", ["b", "a"], GameResult::Unfinished, "normal"),
        ] {
            let mut game = Record { result, ..Record::new(Variant::Neutron.start()) };
            for (name, value) in
                [("Round", round), ("White", names[0]), ("Black", names[1]), ("Termination", termination)]
            {
                game.set_tag(name, value);
            }
            tally.add(&game);
        }
        assert_eq!(tally.names, ["a", "b", "c"]);
        assert_eq!(tally.total(0), Standing { wins: 4, draws: 1, losses: 2, forfeits: 1, pairs: [0, 0, 1, 1, 1] });
        assert_eq!(tally.total(1), Standing { wins: 1, draws: 1, losses: 3, forfeits: 1, pairs: [1, 1, 0, 0, 0] });
        assert_eq!((tally.games, tally.terminations["normal"], tally.unpaired.len()), (7, 5, 1));
    }
}
