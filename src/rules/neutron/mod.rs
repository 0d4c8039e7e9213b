//! The Neutron family: one board for every [`Shape`].

mod fen;
mod shape;
#[cfg(test)]
mod tests;
mod threats;

pub use shape::{Bobail, Five, FortyFive, RunTime, Seven, Shape};

use super::keys::PawnMove;
use super::step::add;
use super::terrain::Terrain;
use super::zobrist::{BLACK_KEY, KeyPair};
use super::{Color, Game, Square, Step, Steps, geometry, squares};

/// A kind of piece that a player owns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Hopper,
    Castle,
    Knight,
    Pawn,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Hopper, Self::Castle, Self::Knight, Self::Pawn];

    pub fn letter(self) -> char {
        ['h', 'c', 'n', 'p'][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Board<S> {
    /// The pieces of the side to move.
    pub ours: u64,
    pub theirs: u64,
    /// Both sides' Hoppers, Castles and Knights. Any other piece is a pawn.
    fairies: [u64; 3],
    keys: KeyPair,
    neutron: Square,
    side: Color,
    neutron_due: bool,
    shape: S,
}

const NEUTRON_DUE_KEY: KeyPair = KeyPair::both(0x3c6e_f372_fe94_f82b);

impl<S: Shape> Board<S> {
    /// A board with only pawns, on which White is to move the neutron. Nothing is validated.
    #[inline(always)]
    pub fn of_pawns(shape: S, white: u64, black: u64, neutron: Square) -> Self {
        let (fairies, keys) = ([0; 3], KeyPair::both(0));
        let board =
            Self { ours: white, theirs: black, fairies, keys, neutron, side: Color::White, neutron_due: true, shape };
        Self { keys: board.keys_from_scratch(), ..board }
    }

    #[inline(always)]
    pub fn terrain(&self) -> &'static Terrain {
        self.shape.terrain()
    }

    #[inline(always)]
    pub fn empty(&self) -> u64 {
        self.terrain().squares & !(self.ours | self.theirs | self.neutron.bit())
    }

    /// Both sides' pieces of one kind.
    #[inline(always)]
    pub fn all(&self, kind: Kind) -> u64 {
        let [hoppers, castles, knights] = if self.terrain().fairies { self.fairies } else { [0; 3] };
        match kind {
            Kind::Hopper => hoppers,
            Kind::Castle => castles,
            Kind::Knight => knights,
            Kind::Pawn => (self.ours | self.theirs) & !(hoppers | castles | knights),
        }
    }

    #[inline(always)]
    pub fn kind_at(&self, square: Square) -> Kind {
        let fairies = [Kind::Hopper, Kind::Castle, Kind::Knight];
        fairies.into_iter().find(|&kind| self.all(kind) & square.bit() != 0).unwrap_or(Kind::Pawn)
    }

    /// Where the neutron can go, whether or not a piece move could follow.
    #[inline(always)]
    pub fn neutron_stops(&self) -> u64 {
        self.terrain().neutron_targets(self.neutron, self.empty())
    }

    /// Calls `visit` with each of the mover's pieces among `movers`, and its targets.
    #[inline(always)]
    fn for_each_piece(&self, movers: u64, mut visit: impl FnMut(Square, u64)) {
        let (terrain, empty) = (self.terrain(), self.empty());
        let landings = |from| terrain.landings(self.side, from);
        for from in squares(movers & self.all(Kind::Pawn)) {
            visit(from, terrain.pawn_targets(self.side, from, empty));
        }
        for from in squares(movers & self.all(Kind::Hopper)) {
            visit(from, geometry::hops(from, empty) & terrain.sight(from) & landings(from));
        }
        for from in squares(movers & self.all(Kind::Knight)) {
            visit(from, geometry::JUMPS[from.index()] & empty & landings(from));
        }
        for from in squares(movers & self.all(Kind::Castle)) {
            visit(from, self.castle_targets(from));
        }
    }

    #[inline(always)]
    fn castle_targets(&self, from: Square) -> u64 {
        let (terrain, pieces) = (self.terrain(), self.ours | self.theirs | self.neutron.bit());
        geometry::rams(from, pieces & terrain.sight(from)) & terrain.landings(self.side, from)
    }

    /// The mover's pawns, if they slide and may land anywhere. Their moves can be counted all at once.
    #[inline(always)]
    fn plain_sliders(&self) -> u64 {
        let terrain = self.terrain();
        if terrain.pawn == PawnMove::Slides && !terrain.restricted { self.ours & self.all(Kind::Pawn) } else { 0 }
    }

    #[inline(always)]
    fn count_piece_moves(&self) -> u32 {
        let sliders = self.plain_sliders();
        let mut count = geometry::count_slides(sliders, self.empty());
        self.for_each_piece(
            self.ours & !sliders,
            #[inline(always)]
            |_, targets| count += targets.count_ones(),
        );
        count
    }

    /// With a piece to move: whether one can.
    #[inline(always)]
    fn has_piece_move(&self) -> bool {
        self.pawn_room(self.side) > 0 || (self.terrain().fairies || self.terrain().restricted) && self.can_move()
    }

    /// A count of empty squares, each of which is enough to give a pawn of `owner`'s a move.
    #[inline(always)]
    fn pawn_room(&self, owner: Color) -> u32 {
        let pieces = if owner == self.side { self.ours } else { self.theirs };
        (self.terrain().room_of(owner, pieces & self.all(Kind::Pawn)) & self.empty()).count_ones()
    }

    /// The neutron's stops off the home ranks that leave the mover a piece move.
    #[inline(always)]
    pub fn playable_stops(&self) -> u64 {
        let stops = self.neutron_stops() & !self.terrain().homes;
        // The neutron takes only one square from the pawns.
        if self.pawn_room(self.side) > 1 { stops } else { self.leaving_a_piece_move(stops) }
    }

    #[cold]
    fn leaving_a_piece_move(&self, stops: u64) -> u64 {
        squares(stops).filter(|&to| self.with_neutron_on(to).has_piece_move()).map(Square::bit).sum()
    }

    /// The position once the neutron has moved, even to a home rank, with the same side to move.
    #[inline(always)]
    pub fn with_neutron_on(&self, to: Square) -> Self {
        let mut next = *self;
        next.move_neutron(to);
        next.neutron_due = false;
        next.keys ^= NEUTRON_DUE_KEY;
        next
    }

    #[inline(always)]
    fn move_neutron(&mut self, to: Square) {
        self.keys ^= self.neutron_key(self.neutron) ^ self.neutron_key(to);
        self.neutron = to;
    }

    /// Moves a piece of either side and returns its kind.
    #[inline(always)]
    fn move_piece(&mut self, owner: Color, from: Square, to: Square) -> Kind {
        let (kind, path) = (self.kind_at(from), from.bit() | to.bit());
        *if owner == self.side { &mut self.ours } else { &mut self.theirs } ^= path;
        if kind != Kind::Pawn {
            self.fairies[kind as usize] ^= path;
        }
        self.keys ^= self.piece_key(owner, kind, from) ^ self.piece_key(owner, kind, to);
        kind
    }

    /// Puts the piece that stopped a Castle on the square behind it.
    #[inline(always)]
    fn displace(&mut self, castle: Step) {
        let (ahead, behind) = geometry::either_side(castle.from(), castle.to());
        if ahead == self.neutron {
            self.move_neutron(behind);
        } else {
            self.move_piece(if self.ours & ahead.bit() != 0 { self.side } else { !self.side }, ahead, behind);
        }
    }

    #[inline(always)]
    fn end_turn(&mut self) {
        (self.ours, self.theirs) = (self.theirs, self.ours);
        self.side = !self.side;
        self.neutron_due = true;
        self.keys ^= BLACK_KEY ^ NEUTRON_DUE_KEY;
    }

    /// The position if the mover could pass.
    #[inline(always)]
    pub fn passed(&self) -> Self {
        let mut next = self.with_neutron_on(self.neutron);
        next.end_turn();
        next
    }

    /// The player on whose home rank the neutron stands.
    #[inline(always)]
    fn neutron_home(&self) -> Option<Color> {
        let white = self.neutron.rank() == 0;
        (self.neutron.bit() & self.terrain().homes != 0).then_some(if white { Color::White } else { Color::Black })
    }

    #[inline(always)]
    fn piece_key(&self, owner: Color, kind: Kind, square: Square) -> KeyPair {
        self.terrain().keys[owner as usize * 4 + kind as usize][square.index()]
    }

    #[inline(always)]
    fn neutron_key(&self, square: Square) -> KeyPair {
        self.terrain().keys[8][square.index()]
    }

    #[inline(always)]
    fn keys_from_scratch(&self) -> KeyPair {
        let owned = [(self.side, self.ours), (!self.side, self.theirs)];
        let pieces = owned.into_iter().flat_map(|(owner, set)| squares(set).map(move |square| (owner, square)));
        let state = self.neutron_key(self.neutron)
            ^ if self.side == Color::Black { BLACK_KEY } else { KeyPair::both(0) }
            ^ if self.neutron_due { NEUTRON_DUE_KEY } else { KeyPair::both(0) };
        pieces.fold(state, |key, (owner, square)| key ^ self.piece_key(owner, self.kind_at(square), square))
    }
}

impl<S: Shape> Game for Board<S> {
    #[inline(always)]
    fn side(&self) -> Color {
        self.side
    }

    #[inline(always)]
    fn neutral(&self) -> Square {
        self.neutron
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.keys.own
    }

    #[inline(always)]
    fn legal_steps(&self, steps: &mut Steps) {
        if self.neutron_home().is_some() {
            return;
        }
        if self.neutron_due {
            add(steps, self.neutron, self.playable_stops() | self.neutron_stops() & self.terrain().homes);
        } else {
            self.for_each_piece(
                self.ours,
                #[inline(always)]
                |from, targets| add(steps, from, targets),
            );
        }
    }

    #[inline(always)]
    fn count_turns(&self) -> u32 {
        if self.neutron_home().is_some() {
            return 0;
        }
        if !self.neutron_due {
            return self.count_piece_moves();
        }
        let stops = self.neutron_stops();
        let mut count = (stops & self.terrain().homes).count_ones();
        for to in squares(stops & !self.terrain().homes) {
            count += self.with_neutron_on(to).count_piece_moves();
        }
        count
    }

    #[inline(always)]
    fn play(&self, step: Step) -> Self {
        let mut next = *self;
        if self.neutron_due {
            next = self.with_neutron_on(step.to());
            if next.neutron_home().is_none() {
                return next;
            }
        } else if next.move_piece(self.side, step.from(), step.to()) == Kind::Castle {
            next.displace(step);
        }
        next.end_turn();
        next
    }
}
