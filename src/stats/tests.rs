use std::array;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::sprt::{Distribution, moments};
use super::*;

fn sprt(words: &str) -> Result<Sprt, String> {
    Sprt::parse(&words.split(' ').map(String::from).collect::<Vec<_>>())
}

/// The expected figures here and in the next test are those of fastchess's own tests for the same pairs.
#[test]
fn elo_agrees_with_fastchess() {
    for (pairs, expected) in [
        ([34, 54, 63, 64, 75], [55.58, 27.65, 57.94, 28.28, 100.0]),
        ([332, 433, 498, 333, 334], [-8.64, 10.33, -9.17, 10.96, 5.05]),
        ([7895, 8757, 5685, 568, 9999], [-21.04, 2.95, -19.01, 2.65, 0.0]),
    ] {
        let found = Estimate::new(pairs);
        let found = [found.elo, found.error(), found.nelo, found.nelo_error, found.los * 100.0];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.006), "{found:?}");
    }
}

#[test]
fn llr_agrees_with_fastchess() {
    for (test, pairs, expected) in [
        ("elo0=0 elo1=2", [365, 16618, 36229, 16974, 390], 2.25),
        ("elo0=-1.75 elo1=0.25", [127, 4883, 10712, 5150, 104], 3.01),
        ("elo0=0 elo1=5", [0, 0, 0, 0, 5550], 111.82),
        ("elo0=0.5 elo1=2.5 model=logistic", [223, 9863, 21279, 10037, 246], -3.07),
        ("elo0=0 elo1=2 model=logistic", [871, 26175, 55983, 26678, 821], -4.98),
    ] {
        let llr = sprt(test).unwrap().llr(pairs);
        assert!((llr - expected).abs() < f64::max(0.006, expected * 3e-4), "{test}: {llr}");
    }
    assert_eq!(sprt("alpha=0.05").unwrap().bounds().map(|bound| (bound * 100.0).round()), [-294.0, 294.0]);
}

#[test]
fn too_few_pairs_claim_nothing() {
    assert!(Estimate::new([0; 5]).elo.is_nan());
    let level = Estimate::new([0, 0, 9, 0, 0]);
    assert!(level.elo == 0.0 && level.error().is_nan());
    assert_eq!(Estimate::new([0, 0, 0, 0, 3]).elo, f64::INFINITY);
    assert_eq!(Estimate::new([0, 0, 1, 0, 3]).high, f64::INFINITY);
    for bad in ["elo0=5", "elo1=nan", "elo1=201", "alpha=0", "alpha=0.5 beta=0.5", "model=bayesian", "elo=3"] {
        assert!(sprt(bad).is_err(), "{bad}");
    }
}

#[test]
fn every_fit_has_the_elo_asked_for() {
    for pattern in 1..243 {
        let counts: [f64; 5] = array::from_fn(|i| [1e-3, 1.0, 500.0][pattern / 3usize.pow(i as u32) % 3]);
        let observed = counts.map(|count| count / counts.iter().sum::<f64>());
        for target in [-200.0, -5.0, 0.0, 50.0, 200.0] {
            let (mean, deviation) = moments(sprt("model=normalized").unwrap().fit(observed, target));
            let found = (mean - 0.5) / deviation * NELO_SCALE;
            assert!((found - target).abs() < 0.1, "{counts:?} {target}: {found}");
            let (mean, _) = moments(sprt("model=logistic").unwrap().fit(observed, target));
            assert!((elo(mean) - target).abs() < 0.1, "{counts:?} {target}");
        }
    }
}

const EQUAL: Distribution = [0.1, 0.2, 0.4, 0.2, 0.1];
const STRONGER: Distribution = [0.08, 0.17, 0.39, 0.23, 0.13];

fn play_pair(truth: Distribution, pairs: &mut Pentanomial, rng: &mut Xoshiro256PlusPlus) {
    let draw: f64 = rng.random();
    pairs[(1..5).filter(|&n| draw >= truth[..n].iter().sum()).count()] += 1;
}

#[test]
fn the_interval_holds_the_truth_19_times_in_20() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let truth = elo(moments(STRONGER).0);
    for length in [10, 30, 200] {
        let covered = (0..10_000).filter(|_| {
            let mut pairs = [0; 5];
            (0..length).for_each(|_| play_pair(STRONGER, &mut pairs, &mut rng));
            let estimate = Estimate::new(pairs);
            (estimate.low..estimate.high).contains(&truth)
        });
        let covered = covered.count();
        println!("covered with {length} pairs: {covered} of 10000");
        assert!((9400..9600).contains(&covered));
    }
}

/// The lead is √3 standard errors. With 3 degrees of freedom its chance is ¾ + 1/2π, and the 95% point is 3.182.
#[test]
fn a_few_pairs_follow_students_t() {
    let Estimate { los, low, .. } = Estimate::new([0, 0, 2, 0, 2]);
    assert!((los - 0.9092).abs() < 1e-4, "{los}");
    assert!((low - elo(0.75 - 3.182 * 0.25 / 3f64.sqrt())).abs() < 0.1, "{low}");
}

#[test]
fn the_test_errs_as_often_as_alpha_and_beta_allow() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mean, deviation) = moments(STRONGER);
    let nelo = (mean - 0.5) / deviation * NELO_SCALE;
    for (words, runs) in [(format!("elo1={nelo}"), 400), (format!("elo1={} model=logistic", elo(mean)), 1000)] {
        let sprt = sprt(&words).unwrap();
        for (truth, wrong) in [(EQUAL, Hypothesis::H1), (STRONGER, Hypothesis::H0)] {
            let errors = (0..runs).filter(|_| {
                let mut pairs = [0; 5];
                while sprt.accepted(sprt.llr(pairs)).is_none() {
                    play_pair(truth, &mut pairs, &mut rng);
                }
                sprt.accepted(sprt.llr(pairs)) == Some(wrong)
            });
            let rate = errors.count() as f64 / f64::from(runs);
            println!("{words}: wrongly {wrong:?} in {rate} of {runs}");
            assert!((0.025..0.075).contains(&rate));
        }
    }
}
