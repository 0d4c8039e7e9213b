use super::*;
use crate::rules::Ruleset;
use crate::rules::testing::{position, random_positions};
use crate::rules::{Game, Variant};

fn evaluator(variant: impl Into<Ruleset>) -> Evaluator {
    Evaluator::new(default_network(variant.into()))
}

fn fresh_score(position: &Position) -> i32 {
    with_board!(&position.board, board => board.evaluate(&mut evaluator(position.ruleset())))
}

#[test]
fn updated_accumulators_score_as_fresh_ones() {
    for &variant in Variant::ALL {
        let mut used = evaluator(variant);
        assert!(
            built_in::network(&Layout::of(variant.into())).is_some_and(|own| own.layout == Layout::of(variant.into()))
        );
        for position in random_positions(variant, 500).iter().filter(|position| view(position).is_some()) {
            assert_eq!(
                with_board!(&position.board, board => board.evaluate(&mut used)),
                fresh_score(position),
                "{position:?}"
            );
            assert_eq!(used.score_view(&view(position).unwrap()), fresh_score(position), "{position:?}");
        }
    }
}

#[test]
fn mirror_images_and_exchanged_colours_look_alike() {
    let views = ["pp1pp/2*2/4P/P4/P1pPP w n", "pp1pp/2*2/P4/4P/PPp1P w n", "p1Ppp/p4/4p/2*2/PP1PP b n"]
        .map(|fen| view(&position("neutron", fen)).or(view(&position("bobail", fen))).unwrap());
    assert_eq!([views[0], views[0]], [views[1], views[2]]);
}

#[test]
fn a_rook_is_worth_more_than_a_pawn() {
    let without = |board: &str| fresh_score(&position("neutralking", &format!("{board}/7k/8/PPPP4/RBNP4/RBNP4 w - -")));
    let [nothing, pawn, rook] = ["rbnp4/rbnp4/pppp4", "rbnp4/rbnp4/p1pp4", "1bnp4/rbnp4/pppp4"].map(without);
    assert!(nothing < pawn && pawn < rook, "{nothing} {pawn} {rook}");
}

#[test]
fn a_spoilt_network_file_is_refused_with_its_cause() {
    let sound = include_bytes!("networks/neutron.nnue");
    let newer = [&sound[..8], &[4], &sound[9..]].concat();
    for (bytes, cause) in
        [(&sound[1..], "not a network"), (&sound[..sound.len() - 1], "another size"), (&newer, "version 4")]
    {
        assert!(Network::parse(bytes).err().unwrap().to_string().contains(cause));
    }
}

#[test]
fn a_guess_is_the_score_itself_unless_the_mirror_is_in_doubt() {
    for variant in [Variant::Neutron7, Variant::Neutron45, Variant::Neutron5x7] {
        let (mut evaluator, mut compared) = (evaluator(variant), 0);
        for position in random_positions(variant, 200).iter().filter(|position| position.outcome().is_none()) {
            with_board!(&position.board, board => {
                let mut slides = Steps::new();
                board.candidates(&mut slides);
                for half in slides.iter().map(|&slide| board.play(slide)).filter(|half| half.halfway()) {
                    let (mut steps, mut guesses) = (Steps::new(), Vec::new());
                    half.candidates(&mut steps);
                    half.guess_each(&steps, &mut evaluator, |index, guess| guesses.push((steps[index], guess)));
                    assert_eq!(guesses.len(), steps.len());
                    if 2 * usize::from(half.neutral().file()) + 1 != half.layout().files {
                        for (step, guess) in guesses.into_iter().filter(|&(step, _)| half.play(step).verdict().is_none()) {
                            assert_eq!(guess, half.score_after(step, &mut evaluator), "{position:?}");
                            compared += 1;
                        }
                    }
                }
            });
        }
        assert!(compared > 1000);
    }
}
