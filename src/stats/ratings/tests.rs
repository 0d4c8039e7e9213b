use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

/// The ratings from rows of two places and the first one's wins, draws and losses.
fn rate(engines: usize, rows: &[([usize; 2], [u64; 3])]) -> Vec<Rating> {
    let tally = |[wins, draws, losses]: [u64; 3]| Tally {
        wins,
        draws,
        losses,
        singles: [losses, draws, wins],
        ..Tally::default()
    };
    fit(engines, rows.iter().map(|&(places, counts)| (places, tally(counts))), &Rounds::new())
}

#[test]
fn each_engine_is_expected_to_score_what_it_did() {
    let rows =
        [([0, 1], [30, 10, 10]), ([1, 2], [900, 0, 1]), ([0, 3], [2, 0, 0]), ([2, 3], [5, 1, 4]), ([3, 4], [1, 0, 7])];
    let (ratings, mut surplus) = (rate(5, &rows), [0.0; 5]);
    for ([a, b], counts) in rows {
        let [wins, draws, losses] = counts.map(|count| count as f64);
        let more = wins + draws / 2.0
            - (wins + draws + losses) / (1.0 + 10f64.powf((ratings[b].elo - ratings[a].elo) / 400.0));
        (surplus[a], surplus[b]) = (surplus[a] + more, surplus[b] - more);
    }
    assert!(surplus.iter().all(|points| points.abs() < 1e-6), "{surplus:?}");
    assert!(ratings.iter().map(|rating| rating.elo).sum::<f64>().abs() < 1e-6);
}

#[test]
fn a_perfect_score_is_finite_and_better_than_any_other() {
    let top = |last: [u64; 3]| rate(3, &[([0, 1], [10, 0, 0]), ([1, 2], [5, 0, 5]), ([0, 2], last)])[0];
    let (perfect, nearly) = (top([10, 0, 0]), top([9, 1, 0]));
    assert!(nearly.elo < perfect.elo && perfect.elo < 500.0 && perfect.error > 100.0, "{perfect:?} {nearly:?}");

    let ladder: Vec<_> = (0..99).map(|place| ([place, place + 1], [1_000_000, 0, 0])).collect();
    let ratings = rate(100, &ladder);
    assert!(ratings.windows(2).all(|two| two[0].elo > two[1].elo && two[0].error.is_finite()), "{ratings:?}");
}

#[test]
fn engines_that_no_games_link_are_rated_apart() {
    let ratings = rate(5, &[([0, 2], [3, 0, 1]), ([1, 4], [0, 2, 0])]);
    assert_eq!(Vec::from_iter(ratings.iter().map(|rating| rating.group)), [0, 1, 0, 2, 1]);
    assert_eq!(Vec::from_iter(ratings.iter().map(|rating| rating.elo.round())), [95.0, 0.0, -95.0, 0.0, 0.0]);
    assert!(ratings[1].error > 100.0 && ratings[3].error.is_nan());
}

/// The share of intervals that hold the true rating, in events of 50 rounds. Each opening favours one colour, and adds
/// up to `luck` to each engine's expected score. A fifth of the games are drawn.
fn coverage(luck: f64) -> f64 {
    const EVENTS: u32 = 500;
    let (truth, mut rng) = ([45.0, 15.0, -20.0, -40.0], Xoshiro256PlusPlus::seed_from_u64(1));
    let (pairings, mut covered) = ([[0, 1], [0, 2], [0, 3], [1, 2], [2, 3]], 0);
    for _ in 0..EVENTS {
        let (mut tallies, mut rounds) = ([Tally::default(); 5], Rounds::new());
        for round in 0..50 {
            let edge = rng.random_range(-0.03..0.03);
            let fortunes = truth.map(|_| if rng.random() { luck } else { -luck });
            for ([a, b], tally) in iter::zip(pairings, &mut tallies) {
                let mean = expected((truth[a] - truth[b]) / ELO) + fortunes[a] - fortunes[b];
                let half_points = [edge, -edge].map(|edge| match rng.random::<f64>() - (mean + edge) {
                    ..-0.1 => 2,
                    ..0.1 => 1,
                    _ => 0,
                });
                half_points.iter().for_each(|&half| tally.add(half, false));
                tally.pairs[half_points[0] + half_points[1]] += 1;
                rounds.insert((round, [a, b]), (half_points[0] + half_points[1]) as u8);
            }
        }
        let ratings = iter::zip(fit(4, iter::zip(pairings, tallies), &rounds), truth);
        covered += ratings.filter(|(rating, truth)| (rating.elo - truth).abs() < rating.error).count();
    }
    covered as f64 / f64::from(4 * EVENTS)
}

#[test]
fn the_interval_holds_the_truth_19_times_in_20_even_if_openings_suit_some_engines() {
    let found = [0.0, 0.12].map(coverage);
    println!("ratings covered: {found:?}");
    assert!(found.iter().all(|share| (0.935..0.97).contains(share)));
}
