//! A Neutron board from FEN and back.

use super::{Board, Kind, Shape};
use crate::rules::fen::{self, FenFlaw, Reading};
use crate::rules::zobrist::KeyPair;
use crate::rules::{Color, Describe, Game, Outcome, Raw, RawPosition, Reason, Ruleset, Square};

const NEUTRON: char = '*';

/// In the order of [`Kind`].
const NAMES: [&str; 4] = ["Hoppers", "Castles", "Knights", "pawns"];

impl<S: Shape> Board<S> {
    /// Reads the phase field and validates the position.
    pub(in crate::rules) fn read(fen: &mut Reading) -> Result<Self, FenFlaw> {
        let terrain = fen.ruleset.terrain();
        let (letters, known) = if terrain.fairies { ("PpHhCcNn*", "P, H, C, N and *") } else { ("Pp*", "P, p and *") };
        fen.check_letters(letters, known)?;
        let neutron = fen::only(fen.grid.all(NEUTRON), "neutron")?;

        let mut armies = [[0; 4]; 2];
        for color in [Color::White, Color::Black] {
            for (kind, name) in Kind::ALL.into_iter().zip(NAMES) {
                armies[color as usize][kind as usize] = fen.pieces(&kind.letter().to_string(), color, name)?;
            }
        }
        let board = Self::from_raw(fen.ruleset, &RawPosition { armies, neutron: neutron.bit(), side: fen.side });
        let phase = |text: &str| ["n", "p"].contains(&text).then_some(text == "n");
        Ok(if fen.fields.read("phase", "n or p", phase)? { board } else { board.with_neutron_on(neutron) })
    }
}

impl<S: Shape> Raw for Board<S> {
    #[inline(always)]
    fn from_raw(ruleset: Ruleset, raw: &RawPosition) -> Self {
        let [ours, theirs] = [raw.side, !raw.side].map(|owner| raw.armies[owner as usize]);
        let board = Self {
            ours: ours.iter().sum(),
            theirs: theirs.iter().sum(),
            fairies: std::array::from_fn(|kind| ours[kind] | theirs[kind]),
            keys: KeyPair::both(0),
            neutron: Square::from_index(raw.neutron.trailing_zeros() as usize),
            side: ruleset.recolor(raw.side),
            neutron_due: true,
            shape: S::on(ruleset.terrain()),
        };
        Self { keys: board.keys_from_scratch(), ..board }
    }

    #[inline(always)]
    fn raw(&self, ruleset: Ruleset) -> RawPosition {
        let (side, kinds) = (ruleset.recolor(self.side), Kind::ALL.map(|kind| self.all(kind)));
        let owned = if side == Color::White { [self.ours, self.theirs] } else { [self.theirs, self.ours] };
        RawPosition { armies: owned.map(|owned| kinds.map(|kind| kind & owned)), neutron: self.neutron.bit(), side }
    }
}

impl<S: Shape> Describe for Board<S> {
    #[inline(always)]
    fn neutron_due(&self) -> bool {
        self.neutron_due
    }

    fn outcome(&self) -> Option<Outcome> {
        if let Some(winner) = self.neutron_home() {
            return Some(Outcome::win(winner, Reason::NeutronHome));
        }
        (!self.can_move()).then_some(Outcome::win(!self.side, Reason::NoLegalTurn))
    }

    fn piece_at(&self, square: Square) -> Option<(char, Option<Color>)> {
        let letter = self.kind_at(square).letter();
        match square.bit() {
            bit if bit & self.ours != 0 => Some((letter, Some(self.side))),
            bit if bit & self.theirs != 0 => Some((letter, Some(!self.side))),
            _ => (square == self.neutron).then_some((NEUTRON, None)),
        }
    }

    fn state_fields(&self) -> String {
        if self.neutron_due { "n" } else { "p" }.to_owned()
    }
}
