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
    fit(engines, rows.iter().map(|&(places, counts)| (places, tally(counts))))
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

#[test]
fn the_interval_holds_the_truth_19_times_in_20() {
    let (truth, mut rng) = ([150.0, 40.0, -60.0, -130.0], Xoshiro256PlusPlus::seed_from_u64(1));
    let mut play = |[a, b]: [usize; 2]| {
        let (mean, mut tally) = (expected((truth[a] - truth[b]) / ELO), Tally::default());
        for _ in 0..50 {
            // The opening favours one colour, and a fifth of the games are drawn.
            let edge = rng.random_range(-0.05..0.05);
            let half_points = [edge, -edge].map(|edge| match rng.random::<f64>() - (mean + edge) {
                ..-0.1 => 2,
                ..0.1 => 1,
                _ => 0,
            });
            half_points.iter().for_each(|&half| *[&mut tally.losses, &mut tally.draws, &mut tally.wins][half] += 1);
            tally.pairs[half_points[0] + half_points[1]] += 1;
        }
        ([a, b], tally)
    };
    let mut covered = 0;
    for _ in 0..1000 {
        let ratings = fit(4, [[0, 1], [0, 2], [0, 3], [1, 2], [2, 3]].into_iter().map(&mut play));
        covered +=
            iter::zip(ratings, truth).filter(|(rating, truth)| (rating.elo - truth).abs() < rating.error).count();
    }
    println!("ratings covered: {covered} of 4000");
    assert!((3740..3860).contains(&covered));
}
