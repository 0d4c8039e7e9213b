//! Adds up game records. It keeps only totals, fingerprints, and the games that wait for their partner.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::termination::{Termination, is_forfeit, termination};
use crate::record::{GameResult, Record};
use crate::rules::{Color, History};
use crate::stats::Tally;
use crate::stats::ratings::Rounds;
use crate::system::text::excerpt;

#[derive(Default)]
pub struct Standings {
    pub names: Vec<String>,
    places: HashMap<String, usize>,
    pub games: u64,
    /// The turns that engines chose.
    pub turns: u64,
    /// White's score, whoever played it.
    pub white: Tally,
    pub terminations: BTreeMap<String, u64>,
    /// Why the games that nobody forfeited ended.
    pub reasons: BTreeMap<String, u64>,
    /// An engine's score against an opponent, both by their places in `names`.
    pub scores: BTreeMap<[usize; 2], Tally>,
    /// The pairs of our own games. A match of two engines keeps none, since each of its rounds is one pair.
    pub rounds: Rounds,
    is_match_of_two: bool,
    /// The games that have no partner yet, oldest first, by [`game_key`].
    unpaired: HashMap<u64, VecDeque<Played>>,
    /// Of each pair, the sum of its games' fingerprints. Other programs' games are here singly too.
    fingerprints: HashSet<u64>,
}

#[derive(Clone, Copy)]
struct Played {
    /// White's.
    half_points: usize,
    /// Another program's game has none if it is only a result, since all such games look alike.
    fingerprint: Option<u64>,
    /// Whether it is another program's, and a copy of an earlier one.
    is_copy: bool,
}

impl Standings {
    /// Further engines are added as they appear.
    pub fn new(names: Vec<String>) -> Self {
        let terminations = Termination::ALL.iter().map(|kind| (kind.to_string(), 0)).collect();
        let is_match_of_two = names.len() == 2;
        Self {
            is_match_of_two,
            places: names.iter().cloned().zip(0..).collect(),
            names,
            terminations,
            ..Self::default()
        }
    }

    /// Passes over an unfinished game.
    pub fn add(&mut self, game: &Record) {
        let half_points = match game.result {
            GameResult::Win(Color::White) => 2,
            GameResult::Draw => 1,
            GameResult::Win(Color::Black) => 0,
            GameResult::Unfinished => return,
        };
        let forfeit = is_forfeit(game);
        self.games += 1;
        self.turns += (game.turns.len() - game.opening().len()) as u64;
        *self.terminations.entry(termination(game)).or_default() += 1;
        if let Some(reason) = game.tag("Reason").or(game.tag("Adjudicated")).filter(|_| !forfeit) {
            *self.reasons.entry(excerpt(reason)).or_default() += 1;
        }
        self.white.add(half_points, forfeit);

        let is_foreign = !is_ours(game);
        let fingerprint = (!is_foreign || !game.turns.is_empty()).then(|| fingerprint(game));
        let is_copy = is_foreign && fingerprint.is_some_and(|own| !self.fingerprints.insert(own));
        let played = Played { half_points, fingerprint, is_copy };
        let ([white, black], partner) = (self.places(game), self.pair_up(game, played));
        let fingerprints = partner.and_then(|other| other.fingerprint).zip(played.fingerprint);
        let is_repeated = fingerprints.is_some_and(|(one, other)| !self.fingerprints.insert(one.wrapping_add(other)));
        let (was_copy, partner) = (partner.is_some_and(|other| other.is_copy), partner.map(|other| other.half_points));
        // In the other game of the pair, this game's Black had White.
        for (places, own, other) in
            [([white, black], half_points, partner.map(|white| 2 - white)), ([black, white], 2 - half_points, partner)]
        {
            let tally = self.scores.entry(places).or_default();
            tally.add(own, forfeit);
            match other {
                Some(other) => {
                    tally.pairs[own + other] += 1;
                    tally.repeated_pairs += u64::from(is_repeated);
                    if places[0] < places[1] && !is_foreign && !self.is_match_of_two {
                        self.rounds.insert((key(game, &[]), places), (own + other) as u8);
                    }
                    tally.singles[other] -= u64::from(is_foreign);
                    tally.repeated_singles -= u64::from(was_copy);
                }
                None => {
                    tally.singles[own] += u64::from(is_foreign);
                    tally.repeated_singles += u64::from(is_copy);
                }
            }
        }
    }

    /// An engine's score against all its opponents.
    pub fn total(&self, engine: usize) -> Tally {
        self.scores.range([engine, 0]..[engine + 1, 0]).fold(Tally::default(), |sum, (_, score)| Tally {
            wins: sum.wins + score.wins,
            draws: sum.draws + score.draws,
            losses: sum.losses + score.losses,
            forfeits: sum.forfeits + score.forfeits,
            pairs: std::array::from_fn(|i| sum.pairs[i] + score.pairs[i]),
            repeated_pairs: sum.repeated_pairs + score.repeated_pairs,
            singles: std::array::from_fn(|i| sum.singles[i] + score.singles[i]),
            repeated_singles: sum.repeated_singles + score.repeated_singles,
        })
    }

    /// Every two engines that met, with the score of the first.
    pub fn pairings(&self) -> impl Iterator<Item = ([usize; 2], Tally)> {
        let once = self.scores.iter().filter(|([first, second], _)| first < second);
        once.map(|(&places, &score)| (places, score))
    }

    /// The game's partner, if that has been seen. Otherwise the game waits for it.
    fn pair_up(&mut self, game: &Record, played: Played) -> Option<Played> {
        let Entry::Occupied(mut waiting) = self.unpaired.entry(key(game, &["Black", "White"])) else {
            self.unpaired.entry(game_key(game)).or_default().push_back(played);
            return None;
        };
        let partner = waiting.get_mut().pop_front();
        if waiting.get().is_empty() {
            waiting.remove();
        }
        partner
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

/// Whether `neutron match` has played and numbered the game.
pub fn is_ours(game: &Record) -> bool {
    game.tag("Seed").is_some() && game.tag("Round").is_some_and(|round| round.contains('.'))
}

/// Equal for two records of one game of ours. Other programs number their rounds in many ways, so their games share a key
/// if they share their players and their opening.
pub fn game_key(game: &Record) -> u64 {
    key(game, &["White", "Black"])
}

/// Stands for the game's round and opening, and for who played these sides.
fn key(game: &Record, sides: &[&str]) -> u64 {
    let mut hasher = DefaultHasher::new();
    let round = game.tag("Round").and_then(|round| round.split('.').next()).filter(|_| is_ours(game));
    (game.tag("Seed"), round, game.move_limit().unwrap_or(History::DEFAULT_MOVE_LIMIT)).hash(&mut hasher);
    sides.iter().for_each(|side| (game.tag(side), game.tag(&format!("{side}Settings"))).hash(&mut hasher));
    (game.start.ruleset(), game.start.key()).hash(&mut hasher);
    game.opening().iter().for_each(|turn| turn.mv.hash(&mut hasher));
    hasher.finish()
}

/// Equal for two games in which the same engines make the same turns from the same position, in whatever round.
fn fingerprint(game: &Record) -> u64 {
    let mut hasher = DefaultHasher::new();
    let (given, chosen) = game.turns.split_at(game.opening().len());
    let start = given.iter().fold(game.start, |position, turn| position.play(turn.mv));
    ["White", "Black", "WhiteSettings", "BlackSettings"].map(|name| game.tag(name)).hash(&mut hasher);
    (start.ruleset(), start.key(), game.result.to_string()).hash(&mut hasher);
    chosen.iter().for_each(|turn| turn.mv.hash(&mut hasher));
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn games_are_paired_in_any_order() {
        let (white, black) = (GameResult::Win(Color::White), GameResult::Win(Color::Black));
        let mut standings = Standings::new(Vec::new());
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
            for (name, value) in [
                ("Seed", "1"),
                ("Round", round),
                ("White", names[0]),
                ("Black", names[1]),
                ("Termination", termination),
            ] {
                game.set_tag(name, value);
            }
            standings.add(&game);
        }
        assert_eq!(standings.names, ["a", "b", "c"]);
        let rounds = Vec::from_iter(standings.rounds.keys().map(|key| key.0));
        assert!(rounds.len() == 3 && (rounds[0] == rounds[1]) != (rounds[1] == rounds[2]), "two pairs share a round");
        assert_eq!(
            standings.total(0),
            Tally { wins: 4, draws: 1, losses: 2, forfeits: 1, pairs: [0, 0, 1, 1, 1], ..Tally::default() }
        );
        assert_eq!(
            standings.total(1),
            Tally { wins: 1, draws: 1, losses: 3, forfeits: 1, pairs: [1, 1, 0, 0, 0], ..Tally::default() }
        );
        assert_eq!((standings.games, standings.terminations["normal"], standings.unpaired.len()), (7, 5, 1));
    }
}
