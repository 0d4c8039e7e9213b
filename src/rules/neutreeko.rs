//! Neutreeko: pawns that slide as in Neutron, no neutral piece, and three in a row win.

use super::fen::{FenFlaw, Reading};
use super::neutron::Kind;
use super::square::{FILE_A, FILE_H};
use super::step::add;
use super::terrain::Terrain;
use super::zobrist::{BLACK_KEY, KeyPair};
use super::{
    Army, Color, Describe, Game, Outcome, Raw, RawPosition, Reason, Ruleset, Square, Step, Steps, TableKey, Tactics,
    Verdict, squares,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Board {
    /// The pawns of the side to move.
    pub ours: u64,
    pub theirs: u64,
    pub terrain: &'static Terrain,
    keys: KeyPair,
    side: Color,
}

/// Whether three of the squares lie side by side on a rank, a file or a diagonal.
#[inline(always)]
pub fn has_row(pawns: u64) -> bool {
    let middles = |stride: u32| pawns & pawns << stride & pawns >> stride;
    (middles(1) | middles(7) | middles(9)) & !(FILE_A | FILE_H) | middles(8) != 0
}

impl Board {
    pub(super) fn read(fen: &mut Reading) -> Result<Self, FenFlaw> {
        fen.check_letters("Pp", "P and p")?;
        let side = fen.side;
        let (ours, theirs) = (fen.pieces("p", side, "pawns")?, fen.pieces("p", !side, "pawns")?);
        if has_row(ours) && has_row(theirs) {
            return Err(FenFlaw::TwoRows);
        }
        fen.fields.read("phase", "p", |text| (text == "p").then_some(()))?;
        let pawns = if side == Color::White { [ours, theirs] } else { [theirs, ours] };
        Ok(Self::from_raw(fen.ruleset, &RawPosition { armies: pawns.map(of_pawns), neutron: 0, side }))
    }

    #[inline(always)]
    fn pawn_key(&self, owner: Color, square: Square) -> KeyPair {
        self.terrain.keys[owner as usize][square.index()]
    }

    #[inline(always)]
    fn targets(&self, from: Square) -> u64 {
        let empty = self.terrain.squares & !(self.ours | self.theirs);
        self.terrain.pawn_targets(self.side, from, empty)
    }

    /// The pawns that may move: none once somebody has a row.
    #[inline(always)]
    fn movers(&self) -> u64 {
        if self.verdict().is_some() { 0 } else { self.ours }
    }
}

fn of_pawns(pawns: u64) -> Army {
    Kind::ALL.map(|kind| if kind == Kind::Pawn { pawns } else { 0 })
}

impl Raw for Board {
    fn from_raw(ruleset: Ruleset, &RawPosition { armies, side, .. }: &RawPosition) -> Self {
        let [ours, theirs] = [side, !side].map(|owner| armies[owner as usize][Kind::Pawn as usize]);
        let keys = if side == Color::Black { BLACK_KEY } else { KeyPair::both(0) };
        let mut board = Self { ours, theirs, terrain: ruleset.terrain(), keys, side };
        for (owner, pawns) in [(side, ours), (!side, theirs)] {
            squares(pawns).for_each(|square| board.keys ^= board.pawn_key(owner, square));
        }
        board
    }

    fn raw(&self, _: Ruleset) -> RawPosition {
        let pawns = if self.side == Color::White { [self.ours, self.theirs] } else { [self.theirs, self.ours] };
        RawPosition { armies: pawns.map(of_pawns), neutron: 0, side: self.side }
    }
}

impl Game for Board {
    #[inline(always)]
    fn side(&self) -> Color {
        self.side
    }

    #[inline(always)]
    fn neutral(&self) -> Square {
        Square::new(0, 0)
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.keys.own
    }

    fn legal_steps(&self, steps: &mut Steps) {
        squares(self.movers()).for_each(|from| add(steps, from, self.targets(from)));
    }

    fn count_turns(&self) -> u32 {
        squares(self.movers()).map(|from| self.targets(from).count_ones()).sum()
    }

    #[inline(always)]
    fn play(&self, step: Step) -> Self {
        let keys = self.keys ^ BLACK_KEY ^ self.pawn_key(self.side, step.from()) ^ self.pawn_key(self.side, step.to());
        let theirs = self.ours ^ step.from().bit() ^ step.to().bit();
        Self { ours: self.theirs, theirs, keys, side: !self.side, ..*self }
    }
}

impl Tactics for Board {
    const SELF_DEFEAT: bool = false;

    #[inline(always)]
    fn verdict(&self) -> Option<Verdict> {
        if has_row(self.theirs) { Some(Verdict::Loss(0)) } else { has_row(self.ours).then_some(Verdict::Win(0)) }
    }

    fn candidates(&self, steps: &mut Steps) {
        self.legal_steps(steps);
    }

    fn forced_result(&self) -> Verdict {
        Verdict::Loss(0)
    }

    fn may_win_within(&self, turns: i32) -> bool {
        turns > 0
    }

    fn may_lose_within(&self, turns: i32) -> bool {
        turns > 1 || self.terrain.room_of(self.side, self.ours) & self.terrain.squares & !(self.ours | self.theirs) == 0
    }

    #[inline(always)]
    fn table_key(&self) -> TableKey {
        self.terrain.table_key(self.keys)
    }

    fn second_key(&self) -> u64 {
        self.terrain.second_key(self.keys)
    }
}

impl Describe for Board {
    fn outcome(&self) -> Option<Outcome> {
        match self.verdict() {
            Some(Verdict::Win(_)) => Some(Outcome::win(self.side, Reason::ThreeInARow)),
            Some(_) => Some(Outcome::win(!self.side, Reason::ThreeInARow)),
            None => (!self.can_move()).then_some(Outcome::win(!self.side, Reason::NoLegalTurn)),
        }
    }

    fn piece_at(&self, square: Square) -> Option<(char, Option<Color>)> {
        let owner = if self.ours & square.bit() != 0 { self.side } else { !self.side };
        ((self.ours | self.theirs) & square.bit() != 0).then_some(('p', Some(owner)))
    }

    fn state_fields(&self) -> String {
        "p".to_owned()
    }
}
