//! A Neutron board from FEN and back.

use super::{Board, Kind, Shape};
use crate::rules::fen::{self, Flaw, Reading};
use crate::rules::zobrist::KeyPair;
use crate::rules::{Color, Describe, Game, Outcome, Reason, Square};

const NEUTRON: char = '*';

/// Letter and name, in the order of [`Kind`].
const KINDS: [(char, &str); 4] = [('h', "Hoppers"), ('c', "Castles"), ('n', "Knights"), ('p', "pawns")];

impl<S: Shape> Board<S> {
    /// Reads the phase field and validates the position.
    pub(in crate::rules) fn read(fen: &mut Reading) -> Result<Self, Flaw> {
        let terrain = fen.ruleset.terrain();
        let (letters, known) = if terrain.fairies { ("PpHhCcNn*", "P, H, C, N and *") } else { ("Pp*", "P, p and *") };
        fen.check_letters(letters, known)?;
        let neutron = fen::only(fen.grid.all(NEUTRON), "neutron")?;

        let (mut owned, mut kinds) = ([0; 2], [0; 4]);
        for color in [Color::White, Color::Black] {
            for (kind, &(letter, name)) in KINDS.iter().enumerate() {
                let set = fen.pieces(letter.encode_utf8(&mut [0; 4]), color, name)?;
                owned[color as usize] |= set;
                kinds[kind] |= set;
            }
        }

        let phase = |text: &str| ["n", "p"].contains(&text).then_some(text == "n");
        let mut board = Self {
            ours: owned[fen.side as usize],
            theirs: owned[!fen.side as usize],
            fairies: [Kind::Hopper, Kind::Castle, Kind::Knight].map(|kind| kinds[kind as usize]),
            keys: KeyPair::both(0),
            neutron,
            side: fen.ruleset.recolor(fen.side),
            neutron_due: fen.fields.read("phase", "n or p", phase)?,
            shape: S::on(terrain),
        };
        board.keys = board.keys_from_scratch();
        Ok(board)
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
        let letter = KINDS[self.kind_at(square) as usize].0;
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
