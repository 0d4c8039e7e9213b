//! The checker against proofs that are spoilt on purpose, and the file against damage.

use super::*;
use crate::Score;
use crate::rules::Symmetry;
use crate::rules::testing::{known_values, position};
use crate::solve::prover::{Goal, Prover, UNLIMITED, extract};
use crate::solve::trusted::TrustedFiles;

fn prove(position: Position, goal: Goal) -> Proof {
    let game = History::new(position);
    let mut prover = Prover::new(4, 1).unwrap();
    prover.begin(&game, crate::eval::default_network(position.ruleset()));
    let turns = prover.work(&position, goal, 100_000, &|| false).status.turns().unwrap();
    extract(&game, goal.winner, turns, &mut |position, within| prover.winning_turn(position, within, &|| false))
        .unwrap()
}

/// White's win from the start of 5×5 Neutron.
fn sound() -> Proof {
    prove(crate::Variant::Neutron.start(), Goal { winner: Color::White, within: UNLIMITED })
}

#[test]
fn a_win_cannot_be_claimed_one_turn_too_soon() {
    let mut lengths = std::collections::BTreeSet::new();
    for (position, truth, _) in known_values() {
        let (winner, turns) = match truth {
            Score::Win(turns @ ..=5) => (position.side_to_move(), turns),
            Score::Loss(turns @ ..=5) => (!position.side_to_move(), turns),
            _ => continue,
        };
        let mut proof = prove(position, Goal { winner, within: turns as u8 });
        proof.check().unwrap();
        proof.turns -= 1;
        assert!(proof.check().is_err(), "{position}");
        // The lie moves down to the first claims, and then to the next.
        for depth in 0..3 {
            proof.claims.iter_mut().filter(|claim| claim.depth == depth).for_each(|claim| claim.turns -= 1);
            assert!(proof.check().is_err(), "{position}");
        }
        lengths.insert(turns);
    }
    assert_eq!(lengths.len(), 5);
}

#[test]
fn a_claim_covers_its_mirror_image() {
    let symmetric = position("neutron", "ppppp/PP1PP/2*2/5/2P2 b n");
    let proof = prove(symmetric, Goal { winner: Color::White, within: 4 });
    let claimed: Vec<_> = proof.essential_claims().unwrap().into_iter().map(|(position, _)| position).collect();
    assert!(claimed.iter().any(|at| !claimed.contains(&Symmetry::Mirror.position(at).unwrap())));
    proof.check().unwrap();
}

#[test]
fn of_several_claims_on_one_position_the_shortest_is_exported() {
    let mut proof = sound();
    let (once, first) = (proof.essential_claims().unwrap(), proof.claims[0]);
    let longer = Claim { turns: first.turns + 2, ..first };
    proof.claims = [&[longer], &proof.claims[..], &[longer]].concat();
    proof.check().unwrap();
    assert_eq!(proof.essential_claims().unwrap(), once);
}

#[test]
fn a_missing_reply_is_found_wherever_it_is() {
    let sound = sound();
    sound.check().unwrap();
    let claims: Vec<_> = sound.walk().map(Result::unwrap).collect();
    let is_leaf = |&at: &usize| claims.get(at + 1).is_none_or(|next| next.1.depth <= claims[at].1.depth);
    let essential: Vec<_> = sound.essential_claims().unwrap().into_iter().map(|(position, _)| position).collect();
    let leaves: Vec<_> = (0..claims.len()).filter(is_leaf).filter(|&at| essential.contains(&claims[at].0)).collect();
    assert!(leaves.len() > 20);
    for at in leaves.into_iter().step_by(7) {
        let mut spoilt = sound.clone();
        spoilt.claims.remove(at);
        assert!(matches!(spoilt.check(), Err(Flaw::Missing(_))), "claim {at}");
    }
}

#[test]
fn an_illegal_turn_a_wrong_winner_and_too_few_turns_are_found() {
    let spoil = |change: fn(&mut Proof)| {
        let mut proof = sound();
        change(&mut proof);
        proof.check().unwrap_err()
    };
    assert!(matches!(spoil(|proof| proof.claims[1].turn = proof.claims[0].turn), Flaw::Illegal { .. }));
    assert!(matches!(spoil(|proof| proof.claims[1].reply = Some(proof.claims[0].turn)), Flaw::Illegal { .. }));
    assert!(matches!(spoil(|proof| proof.claims[1].depth = 3), Flaw::Astray));
    assert!(matches!(spoil(|proof| proof.winner = Color::Black), Flaw::Astray));
    assert!(matches!(spoil(|proof| proof.turns = 9), Flaw::TooLong { .. }));
    assert!(matches!(spoil(|proof| proof.claims[0].turns = 9), Flaw::TooLong { .. }));
    assert!(matches!(spoil(|proof| proof.claims.clear()), Flaw::Missing(_)));
}

/// Each side has one pawn that can only go to and fro, so every reply has its claim, and yet nobody ever wins.
#[test]
fn a_cycle_is_no_proof() {
    let ruleset =
        crate::rules::variants::parse_definition("corridors", "{ base = 'neutreeko', start = 'p2/xxx/P2 w p' }")
            .unwrap();
    let start = ruleset.start();
    let only = |position: Position| {
        let [turn] = position.legal_moves()[..] else { panic!("{position} has a choice") };
        (turn, position.play(turn))
    };
    let (out, reply) = (only(start), only(only(start).1));
    for turns in [[9, 9], [9, 7], [7, 9]] {
        let first = Claim { depth: 0, reply: None, turn: out.0, turns: turns[0] };
        let second = Claim { depth: 1, reply: Some(reply.0), turn: only(reply.1).0, turns: turns[1] };
        let proof = Proof {
            game: History::new(start),
            winner: Color::White,
            turns: 9,
            abridged: false,
            claims: vec![first, second],
        };
        assert!(matches!(proof.check(), Err(Flaw::TooLong { .. })), "{turns:?}");
    }
}

#[test]
fn a_stalemate_is_not_a_win() {
    let game = History::new(position("neutralking", "1R6/1R6/8/8/8/8/8/k7 b - -"));
    let proof = Proof { game, winner: Color::White, turns: 9, abridged: false, claims: Vec::new() };
    assert!(matches!(proof.check(), Err(Flaw::NotWon(_))));
}

#[test]
fn a_shorter_proof_in_the_file_is_kept_only_if_it_holds() {
    let (dir, sound) = (tempfile::tempdir().unwrap(), sound());
    let (path, trusted) = (dir.path().join("old.proof"), &TrustedFiles::in_folder(None));
    let output = ProofOutput::claim(&path, &sound.game.position(), false).unwrap();
    let within = |turns| Proof { turns, ..sound.clone() };
    for (old, kept) in [(within(99), None), (within(97), Some(97)), (within(3), None)] {
        std::fs::write(&path, old.to_bytes()).unwrap();
        assert_eq!(output.shorter_than(&within(99), trusted).map(|proof| proof.turns), kept);
    }
}

#[test]
fn a_spoilt_file_says_what_it_is() {
    let sound = sound().to_bytes();
    let changed = |at: usize| [&sound[..at], &[sound[at] ^ 2], &sound[at + 1..]].concat();
    let cases = [
        (changed(0), "not a proof"),
        (changed(8), "version 0"),
        (changed(200), "checksum"),
        (Vec::new(), "not a proof"),
    ];
    let cut = [10, 20, 200, sound.len() - 1].map(|length| (sound[..length].to_vec(), "truncated"));
    for (bytes, cause) in cases.into_iter().chain(cut).chain([([&sound, &b"\n"[..]].concat(), "too long")]) {
        let error = Proof::from_bytes(&bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
