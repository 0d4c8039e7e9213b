//! Ratings, fitted to all the games at once.
//!
//! They are the ones under which each engine is expected to score just what it did, as in Ordo: the maximum of the
//! Bradley-Terry likelihood, with a draw as half a win. The intervals come from how much the results really vary, so
//! they allow for draws and for all the games that share an opening.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;
use std::iter;

use super::{Tally, Z95};

/// Elo for one unit of the logarithm of the odds, in which the fit is made.
const ELO: f64 = 400.0 / LN_10;
/// A larger group gets no intervals, since each costs a pass over all its pairings.
const MOST_WITH_INTERVALS: usize = 1000;
/// A pairing's variance is drawn towards that of a game without draws, as if by so many games. A few results that
/// happen to be alike would otherwise claim an interval of nothing.
const PRIOR_GAMES: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of the 95% interval, or NaN.
    pub error: f64,
    /// From 0, in the order of the groups' first engines.
    pub group: usize,
}

/// The first engine's half-points in each pair of games, by a key of the round and the places of both engines.
pub type Rounds = BTreeMap<(u64, [usize; 2]), u8>;

/// Two games with one opening, by the engines' places in a group.
struct GamePair {
    round: u64,
    places: [usize; 2],
    /// The first one's.
    points: f64,
}

/// Two engines that met, by their places in a group.
struct Pairing {
    places: [usize; 2],
    /// The first one's.
    tally: Tally,
    /// A part of a draw that was never played.
    added_draw: f64,
}

/// The rating of each engine. `pairings` has the places of every two that met, with the score of the first.
pub fn fit(engines: usize, pairings: impl Iterator<Item = ([usize; 2], Tally)>, rounds: &Rounds) -> Vec<Rating> {
    let pairings: Vec<_> = pairings.collect();
    let links = neighbours(engines, pairings.iter().flat_map(|&([a, b], _)| [[a, b], [b, a]]));
    let (mut groups, mut seen, mut seats) = (Vec::new(), vec![false; engines], vec![(0, 0); engines]);
    for engine in 0..engines {
        let members = reach(&links, engine, &mut seen);
        members.iter().enumerate().for_each(|(place, &member)| seats[member] = (groups.len(), place));
        if !members.is_empty() {
            groups.push(RatedGroup { size: members.len(), ..RatedGroup::default() });
        }
    }
    for (engines, tally) in pairings {
        let pairing = Pairing { places: engines.map(|engine| seats[engine].1), tally, added_draw: 0.0 };
        groups[seats[engines[0]].0].pairings.push(pairing);
    }
    for (&(round, engines), &half_points) in rounds {
        let (places, points) = (engines.map(|engine| seats[engine].1), f64::from(half_points) / 2.0);
        groups[seats[engines[0]].0].pairs.push(GamePair { round, places, points });
    }
    let fits: Vec<_> = groups.into_iter().map(RatedGroup::fit).collect();
    seats
        .into_iter()
        .map(|(group, place)| Rating { elo: fits[group][place].0, error: fits[group][place].1, group })
        .collect()
}

/// Engines that games link with each other.
#[derive(Default)]
struct RatedGroup {
    size: usize,
    pairings: Vec<Pairing>,
    /// In the order of their rounds.
    pairs: Vec<GamePair>,
}

impl RatedGroup {
    /// Each engine's Elo and its error.
    fn fit(mut self) -> Vec<(f64, f64)> {
        self.keep_finite();
        let strengths = self.likeliest_strengths();
        let has_intervals = (2..=MOST_WITH_INTERVALS).contains(&self.size);
        let (slopes, variances) = (self.each(&strengths, Pairing::slope), self.each(&strengths, Pairing::variance));
        let surplus = |&GamePair { places: [a, b], points, .. }| points - 2.0 * expected(strengths[a] - strengths[b]);
        let surpluses: Vec<_> = self.pairs.iter().map(surplus).collect();
        let error = |engine: usize| {
            // How far a point more in each pairing would move this engine's strength.
            let unit = (0..self.size).map(|place| f64::from(place == engine)).collect();
            let response = self.solve(&slopes, unit);
            let within_pairings = dot(&variances, &self.each(&response, |_, lead| lead * lead));
            Z95 * ELO * (within_pairings + self.shared_luck(&surpluses, &response)).sqrt()
        };
        (0..self.size)
            .map(|engine| (ELO * strengths[engine], if has_intervals { error(engine) } else { f64::NAN }))
            .collect()
    }

    /// The variance that comes from every pairing playing the same openings: one that suits an engine helps it against
    /// all its opponents. `surpluses` are the points of each pair beyond those expected.
    fn shared_luck(&self, surpluses: &[f64], response: &[f64]) -> f64 {
        let (mut covariance, mut round, mut earlier) = (0.0, None, 0.0);
        for (&GamePair { round: own, places: [a, b], .. }, surplus) in iter::zip(&self.pairs, surpluses) {
            if round.replace(own) != Some(own) {
                earlier = 0.0;
            }
            let effect = surplus * (response[a] - response[b]);
            covariance += 2.0 * effect * earlier;
            earlier += effect;
        }
        // Over a few rounds the fit itself makes it negative.
        f64::max(covariance, 0.0)
    }

    /// If some engines took no point from the rest, no finite ratings fit. One draw is then shared out among the pairings
    /// that are one-sided in this way.
    fn keep_finite(&mut self) {
        let scored = self.pairings.iter().flat_map(|&Pairing { places: [a, b], tally, .. }| {
            [(tally.wins + tally.draws > 0).then_some([a, b]), (tally.losses + tally.draws > 0).then_some([b, a])]
        });
        let scored: Vec<_> = scored.flatten().collect();
        let (forward, backward) =
            (neighbours(self.size, scored.iter().copied()), neighbours(self.size, scored.iter().map(|&[a, b]| [b, a])));
        // Kosaraju's method. Two engines are in one class if a chain of points leads from each to the other.
        let mut seen = vec![false; self.size];
        let order: Vec<_> = (0..self.size).flat_map(|engine| reach(&forward, engine, &mut seen)).collect();
        let (mut seen, mut classes) = (vec![false; self.size], vec![0; self.size]);
        for leader in order.into_iter().rev() {
            reach(&backward, leader, &mut seen).into_iter().for_each(|member| classes[member] = leader);
        }
        let is_one_sided = |pairing: &Pairing| classes[pairing.places[0]] != classes[pairing.places[1]];
        let games: u64 =
            self.pairings.iter().filter(|pairing| is_one_sided(pairing)).map(|pairing| pairing.tally.games()).sum();
        for pairing in self.pairings.iter_mut().filter(|pairing| is_one_sided(pairing)) {
            pairing.added_draw = pairing.tally.games() as f64 / games as f64;
        }
    }

    /// By Newton's method. The mean stays 0.
    fn likeliest_strengths(&self) -> Vec<f64> {
        let mut strengths = vec![0.0; self.size];
        for _ in 0..200 {
            let surplus = self
                .by_engine(&self.each(&strengths, |pairing, lead| pairing.points() - pairing.games() * expected(lead)));
            let step = self.solve(&self.each(&strengths, Pairing::slope), surplus);
            // Far from the maximum a whole step may overshoot, so no lead changes by more than 1.
            let largest = self.each(&step, |_, lead| lead.abs()).into_iter().fold(0.0, f64::max);
            iter::zip(&mut strengths, step).for_each(|(strength, step)| *strength += step / largest.max(1.0));
            if largest < 1e-7 {
                break;
            }
        }
        strengths
    }

    /// The changes of strength, with a mean of 0, that change the engines' expected points by `points` less their mean.
    /// It uses conjugate gradients, which take no memory for the engines that never met.
    fn solve(&self, slopes: &[f64], points: Vec<f64>) -> Vec<f64> {
        let mut own_slopes = vec![0.0; self.size];
        iter::zip(&self.pairings, slopes)
            .for_each(|(pairing, slope)| pairing.places.iter().for_each(|&at| own_slopes[at] += slope));
        let scaled = |residual: &[f64]| {
            centred(iter::zip(residual, &own_slopes).map(|(points, slope)| points / slope).collect())
        };
        let (mut changes, mut residual) = (vec![0.0; self.size], centred(points));
        let mut direction = scaled(&residual);
        let mut size = dot(&residual, &direction);
        let small = (size * 1e-18).max(1e-24);
        for _ in 0..4 * self.size {
            if size.is_nan() || size <= small {
                break;
            }
            let leads = self.each(&direction, |_, lead| lead);
            let effect = self.by_engine(&Vec::from_iter(iter::zip(leads, slopes).map(|(lead, slope)| lead * slope)));
            let length = size / dot(&direction, &effect);
            iter::zip(&mut changes, &direction).for_each(|(change, direction)| *change += length * direction);
            iter::zip(&mut residual, effect).for_each(|(residual, effect)| *residual -= length * effect);
            let steepest = scaled(&residual);
            let last = std::mem::replace(&mut size, dot(&residual, &steepest));
            direction =
                iter::zip(steepest, direction).map(|(steepest, before)| steepest + size / last * before).collect();
        }
        changes
    }

    /// A figure for each pairing, from the first engine's lead in `values`.
    fn each(&self, values: &[f64], figure: impl Fn(&Pairing, f64) -> f64) -> Vec<f64> {
        self.pairings
            .iter()
            .map(|pairing| figure(pairing, values[pairing.places[0]] - values[pairing.places[1]]))
            .collect()
    }

    /// Each engine's sum, where a pairing's figure counts for its first engine and against its second.
    fn by_engine(&self, figures: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.size];
        for (&Pairing { places: [first, second], .. }, figure) in iter::zip(&self.pairings, figures) {
            sums[first] += figure;
            sums[second] -= figure;
        }
        sums
    }
}

impl Pairing {
    fn games(&self) -> f64 {
        self.tally.games() as f64 + self.added_draw
    }

    fn points(&self) -> f64 {
        self.tally.points() + self.added_draw / 2.0
    }

    /// How fast the expected points grow with the lead.
    fn slope(&self, lead: f64) -> f64 {
        self.games() * expected(lead) * expected(-lead)
    }

    /// The variance of the points.
    fn variance(&self, lead: f64) -> f64 {
        let (mean, pairs) = (expected(lead), (0..).zip(self.tally.pairs));
        let square = |half_points: u8, games: f64| (f64::from(half_points) / 2.0 - games * mean).powi(2);
        let in_pairs: f64 = pairs.map(|(half_points, count)| count as f64 * square(half_points, 2.0)).sum();
        let Tally { pairs, singles, .. } = self.tally;
        let alone: f64 = (0..).zip(singles).map(|(half_points, count)| count as f64 * square(half_points, 1.0)).sum();
        // Our own games that wait for a partner are not among those.
        let counted = (2 * pairs.iter().sum::<u64>() + singles.iter().sum::<u64>()) as f64;
        let squares = in_pairs + alone + self.added_draw * square(1, 1.0) + PRIOR_GAMES * mean * expected(-lead);
        self.games() * squares / (counted + self.added_draw + PRIOR_GAMES)
    }
}

/// The points expected from one game.
fn expected(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    iter::zip(a, b).map(|(a, b)| a * b).sum()
}

fn centred(values: Vec<f64>) -> Vec<f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.into_iter().map(|value| value - mean).collect()
}

/// For each engine, those to which a link leads from it.
fn neighbours(engines: usize, links: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<usize>> {
    let mut lists = vec![Vec::new(); engines];
    links.for_each(|[from, to]| lists[from].push(to));
    lists
}

/// The engines not yet `seen` that can be reached from one, each after all that it leads on to.
fn reach(links: &[Vec<usize>], from: usize, seen: &mut [bool]) -> Vec<usize> {
    let mut is_new = |engine: usize| !std::mem::replace(&mut seen[engine], true);
    let (mut path, mut found) = (Vec::from_iter(is_new(from).then(|| (from, links[from].iter()))), Vec::new());
    while let Some((engine, onward)) = path.last_mut() {
        match onward.find(|&&next| is_new(next)) {
            Some(&next) => path.push((next, links[next].iter())),
            None => {
                found.push(*engine);
                path.pop();
            }
        }
    }
    found
}

#[cfg(test)]
mod tests;
