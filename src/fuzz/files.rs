//! The properties of networks, training data, proofs and the solver's checkpoints. A checksum is made right, or the
//! reader would seldom get past it.

use std::sync::Arc;

use crate::eval::general::General;
use crate::eval::{self, Evaluator, Header, MAX_SCORE, Network, features};
use crate::learn::DataFile;
use crate::rules::{Color, History, Ruleset, Variant};
use crate::solve::proof::Proof;
use crate::solve::prover::{Checkpoint, ProofIndex, Prover, Run};
use crate::solve::trusted::TrustedFiles;
use crate::system::cpu::BLOCK;

/// A network that is accepted scores within the range. All but the smallest are too long to be an input, so the body is
/// also repeated to the length that the header asks for.
pub fn network(bytes: &[u8]) {
    let stretched = bytes.split_at_checked(24).and_then(|(start, body)| {
        let Header { layout, neurons, .. } = Header::read(start.last_chunk()?).ok().filter(|_| !body.is_empty())?;
        let length = layout.anchors() * ((layout.inputs() + 4) * neurons.min(256) + 2);
        Some([start, &body.repeat(length.div_ceil(body.len()))[..length]].concat())
    });
    let whole = stretched.map(|bytes| Network::parse(&bytes).ok());
    for network in Network::parse(bytes).into_iter().chain(whole.flatten()) {
        assert!(Network::parse(&network.to_bytes()).is_ok_and(|again| again == network));
        if let Some(ruleset) = network.layout.built_in_game() {
            assert_scores_in_range(network, ruleset);
        }
    }
}

/// General weights that are accepted give a network that can be stored, and that scores within the range. The input is
/// repeated as above.
pub fn general(bytes: &[u8]) {
    let stretched = bytes.split_at_checked(9).map(|(magic, body)| {
        magic.iter().chain(body.iter().cycle().take(features::COUNT * BLOCK)).copied().collect::<Vec<_>>()
    });
    for general in [bytes].into_iter().chain(stretched.as_deref()).flat_map(General::parse) {
        let network = general.network_for(Variant::Neutron.into()).unwrap();
        assert!(Network::parse(&network.to_bytes()).is_ok_and(|again| again == network));
        assert_scores_in_range(network, Variant::Neutron.into());
    }
}

fn assert_scores_in_range(network: Network, ruleset: Ruleset) {
    let (start, mut evaluator) = (ruleset.start(), Evaluator::new(Arc::new(network)));
    for turn in start.legal_moves() {
        assert!(eval::score(&start.play(turn), &mut evaluator).is_none_or(|score| score.abs() <= MAX_SCORE));
    }
}

/// Training data that is accepted can be scored.
pub fn data(bytes: &[u8]) {
    let Some(DataFile { layout, samples, .. }) = DataFile::parse(bytes) else { return };
    let Some(mut evaluator) = layout.built_in_game().map(eval::default_network).map(Evaluator::new) else { return };
    assert!(samples.iter().all(|sample| evaluator.score_view(&sample.view).abs() <= MAX_SCORE));
}

/// A short proof that the checker accepts is true by the bare rules, and any can be refused or indexed.
pub fn proof(bytes: &[u8]) {
    let Ok(proof) = Proof::from_bytes(&sealed(bytes)) else { return };
    let is_indexed = ProofIndex::of(&proof).is_ok();
    if proof.check().is_ok() {
        let is_short = proof.turns <= 3 && proof.game.start().ruleset() == Ruleset::from(Variant::Neutron);
        assert!(is_indexed && (!is_short || wins_within(&proof.game.position(), proof.winner, proof.turns)));
    }
}

fn wins_within(position: &crate::Position, winner: Color, turns: u8) -> bool {
    if let Some(outcome) = position.outcome() {
        return outcome.winner == Some(winner);
    }
    let mut wins = position.legal_moves().into_iter().map(|turn| wins_within(&position.play(turn), winner, turns - 1));
    turns > 0 && if position.side_to_move() == winner { wins.any(|wins| wins) } else { wins.all(|wins| wins) }
}

/// The solver can go on from any checkpoint that it accepts, believes none of its wins, and names only legal turns.
pub fn checkpoint(bytes: &[u8]) {
    let (dir, game) = (tempfile::tempdir().unwrap(), History::new(Variant::Neutron.start()));
    let path = dir.path().join("checkpoint");
    std::fs::write(&path, sealed(bytes)).unwrap();
    let mut prover = Prover::new(1, 1).unwrap();
    prover.begin(&game, eval::default_network(Variant::Neutron.into()));
    if Checkpoint::open(&path, &game, &TrustedFiles::in_folder(None), &mut prover).is_ok() {
        let mut run = Run::new(&mut prover, &game, &[Color::White, Color::Black]);
        if run.is_open() {
            run.advance(&mut prover, 20, &|| false);
        }
        assert!(run.win.is_none_or(|win| win.winner == Color::White && win.turns >= 11));
        let turns = [run.win.and_then(|win| win.best_move), run.progress(&mut prover).and_then(|it| it.best_move)];
        assert!(turns.into_iter().flatten().all(|turn| game.position().is_legal(turn)));
    }
}

/// The bytes, with the last four made the checksum of the rest.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}
