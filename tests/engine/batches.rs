//! Many games at once, against the same games played one by one.

use std::collections::BTreeSet;

use neutron::rules::variants::Catalog;
use neutron::rules::{Actions, Batch, BatchError};
use neutron::{History, Reason, Variant};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const GAMES: usize = 3;

#[test]
fn a_batch_plays_by_the_rules_of_every_variant() {
    let files = ["keys", "variants"].map(|name| format!("{}/tests/data/{name}.toml", env!("CARGO_MANIFEST_DIR")));
    let catalogs = files.map(|file| Catalog::read(file.as_ref()).unwrap());
    let (mut rng, mut reasons) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
    for ruleset in catalogs.iter().flat_map(Catalog::all) {
        let (mut fresh, actions) = (History::new(ruleset.start()), Actions::of(ruleset));
        fresh.set_move_limit(12);
        let (mut batch, mut games) = (Batch::new(fresh.start(), 12, GAMES).unwrap(), vec![fresh.clone(); GAMES]);
        for _ in 0..60 {
            let (mut masks, mut planes) = (vec![0; GAMES * actions.count()], vec![0; GAMES * ruleset.plane_cells()]);
            batch.write_masks(&mut masks);
            batch.write_planes(&mut planes);
            assert_eq!(planes, games.iter().flat_map(|game| game.position().planes()).collect::<Vec<_>>());
            let chosen: Vec<i64> = batch.choose_actions(|count| rng.random_range(0..count)).map(|a| a as i64).collect();
            let mut expected = Vec::new();
            for (index, (game, mask)) in games.iter_mut().zip(masks.chunks(actions.count())).enumerate() {
                let (position, turns) = (game.position(), game.position().legal_moves());
                let legal: BTreeSet<usize> = turns.iter().map(|&turn| actions.of_turn(&position, turn)).collect();
                assert!(
                    legal.len() == turns.len() && (0..mask.len()).filter(|&at| mask[at] == 1).eq(legal),
                    "{position:?}"
                );
                let other = rng.random_range(0..actions.count() + 9);
                assert_eq!(actions.turn(&position, other).is_some(), mask.get(other) == Some(&1));

                let turn = actions.turn(&position, chosen[index] as usize).unwrap();
                assert_eq!(actions.of_turn(&position, turn) as i64, chosen[index]);
                game.push(turn);
                if let Some(outcome) = game.outcome() {
                    expected.push((
                        index,
                        outcome.winner.map_or(0, |side| if side == position.side_to_move() { 1 } else { -1 }),
                    ));
                    reasons.push(outcome.reason);
                    *game = fresh.clone();
                }
            }
            let mut ended = Vec::new();
            batch.step(&chosen, |index, reward| ended.push((index, reward))).unwrap();
            assert_eq!((ended, batch.game(0).unwrap().position()), (expected, games[0].position()));
        }
    }
    assert!(
        [Reason::MoveLimit, Reason::NeutronHome, Reason::ThreeInARow].iter().all(|reason| reasons.contains(reason))
    );
}

#[test]
fn the_third_occurrence_draws_and_a_bad_action_changes_nothing() {
    let start = neutron::Position::from_fen(Variant::Neutreeko, "p1p1p/5/5/5/P1P1P w p 1").unwrap();
    let (mut batch, mut ended) = (Batch::new(start, 0, 2).unwrap(), Vec::new());
    for (count, text) in (1..).zip(["a1b1", "a5b5", "b1a1", "b5a5"].repeat(2)) {
        let position = batch.game(0).unwrap().position();
        let action = Actions::of(start.ruleset()).of_turn(&position, position.parse_move(text).unwrap()) as i64;
        assert!(matches!(batch.step(&[action, -1], |_, _| {}), Err(BatchError::Illegal { game: 1, .. })));
        batch.step(&[action; 2], |_, reward| ended.push((count, reward))).unwrap();
    }
    assert_eq!(ended, [(8, 0); 2]);
}

#[test]
fn the_actions_are_the_documented_ones() {
    let position = neutron::Position::from_fen(Variant::Neutron, "ppppp/1P3/2*2/5/P1PPP b n 1").unwrap();
    let actions = Actions::of(position.ruleset());
    assert_eq!(actions.of_turn(&position, position.parse_move("c3d2,b5a4").unwrap()), 3 * 8 * 25 + 21);
    assert_eq!(
        [Variant::Bobail, Variant::Neutreeko, Variant::NeutralKing].map(|v| Actions::of(v.into()).count()),
        [1800, 200, 3584]
    );
}
