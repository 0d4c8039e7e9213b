//! The properties of positions, turns, records and variants.

use crate::engine::wording::texts;
use crate::record::{Listed, Numbering, PositionList, Reader, Record};
use crate::rules::variants::{Catalog, definition, parse_definition};
use crate::rules::{History, Ruleset, Variant, split_moves};

/// One of each board, and of each way to write a turn.
const SAMPLED: [Variant; 6] = [
    Variant::Neutron,
    Variant::CoNeutron,
    Variant::Neutron7,
    Variant::Neutron45,
    Variant::NeutralKingKo,
    Variant::Neutreeko,
];

/// A position that is accepted reads back as itself, and can be played on.
pub fn fen(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for position in Ruleset::built_in().filter_map(|variant| variant.position(&text).ok()) {
        assert_eq!(position.ruleset().position(&position.to_string()), Ok(position));
        let mut game = History::new(position);
        for turn in position.legal_moves().into_iter().step_by(7) {
            game.push(turn);
            assert!(game.outcome().is_some() || !game.position().legal_moves().is_empty());
            game.pop();
        }
    }
}

/// Only legal turns are accepted, and none is refused in its plain form.
pub fn turns(bytes: &[u8]) {
    let written = split_moves(&String::from_utf8_lossy(bytes));
    for mut position in SAMPLED.map(Variant::start) {
        for text in &written {
            let legal = position.legal_moves();
            let Ok(turn) = position.parse_move(text) else {
                assert!(!texts(&legal).contains(text), "{text:?} in {position:?}");
                break;
            };
            assert!(legal.contains(&turn), "{text:?} in {position:?}");
            position = position.play(turn);
        }
    }
}

/// A game that is read, and written, reads again as the same.
pub fn records(bytes: &[u8]) {
    let read = |bytes: &[u8]| -> Vec<_> {
        Reader::new(bytes, Variant::NeutronFull.into(), &Catalog::default(), Numbering::Either).collect()
    };
    let essence = |game: &Record| (game.start, game.history().moves().to_vec(), game.result);
    for game in read(bytes).iter().flatten() {
        let again: Vec<_> = read(game.to_string().as_bytes())
            .iter()
            .map(|again| again.as_ref().map(essence).map_err(ToString::to_string))
            .collect();
        assert_eq!(again, [Ok(essence(game))], "{game}");
    }
}

/// A line of a position list that is read has legal tests, and its plain form leads to the same position.
pub fn epd(bytes: &[u8]) {
    let lines = bytes.split(|&byte| byte == b'\n').count();
    for variant in SAMPLED.map(Ruleset::from) {
        for Listed { line, game, best, avoid, .. } in PositionList::new(bytes, variant).flatten() {
            let plain = format!("{} {}", game.start(), texts(game.moves()).join(" "));
            let again = PositionList::new(plain.as_bytes(), variant).flatten().next();
            assert_eq!(again.map(|again| again.game.position()), Some(game.position()), "{plain}");
            assert!(line <= lines && best.iter().chain(&avoid).all(|&turn| game.position().is_legal(turn)));
        }
    }
}

/// A variant that is accepted, from a file or a definition, can be played and is the one that its definition gives.
pub fn variants(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let catalog = Catalog::parse(&text).unwrap_or_default();
    for ruleset in catalog.all().filter(|ruleset| !ruleset.is_built_in()).chain(parse_definition("inline", &text)) {
        assert_eq!(parse_definition(ruleset.name(), &definition(ruleset)), Ok(ruleset));
        assert_eq!(Ruleset::from_signature(&ruleset.signature()), Some(ruleset));
        assert!(ruleset.start().perft(1) > 0 && !ruleset.rules().is_empty());
    }
}
