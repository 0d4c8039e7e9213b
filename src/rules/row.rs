//! What defines a variant. The built-in ones are listed in `variant.rs`, and a variants file fills the same fields.

/// One variant as data.
#[derive(Clone, Copy)]
pub struct Row {
    /// In the protocol, on the command line and in records.
    pub name: &'static str,
    pub title: &'static str,
    /// A FEN. It also gives the board, and the most pieces of each kind that a position may hold.
    pub start: &'static str,
    pub switches: Switches,
    pub backend: Backend,
    /// The file of an abridged proof of the start.
    pub proof: Option<&'static [u8]>,
    /// How deep `neutron bench` searches, and the position that it searches beside the start.
    pub bench: (u32, Option<&'static str>),
}

/// The type of board that plays a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Five,
    Bobail,
    Seven,
    FortyFive,
    /// Any game of the Neutron family. The four above are the same code, compiled for one board each.
    RunTime,
    Neutreeko,
    NeutralKing,
}

/// Games that share their pieces and their way of winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Neutron,
    Neutreeko,
    NeutralKing,
}

impl Backend {
    pub const fn family(self) -> Family {
        match self {
            Self::Five | Self::Bobail | Self::Seven | Self::FortyFive | Self::RunTime => Family::Neutron,
            Self::Neutreeko => Family::Neutreeko,
            Self::NeutralKing => Family::NeutralKing,
        }
    }

    /// The backend that plays every game of the same family.
    pub const fn general(self) -> Self {
        if matches!(self.family(), Family::Neutron) { Self::RunTime } else { self }
    }
}

/// The rules that variants of one family differ in. Each family heeds only some.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Switches {
    /// Whether the neutron goes one square, instead of as far as it can.
    pub neutron_steps: bool,
    /// Whether a player wants the neutron on the opponent's home rank.
    pub far_goal: bool,
    pub landing: Landing,
    /// Whether the king may not be moved straight back.
    pub ko: bool,
    pub double_step: bool,
}

/// Where a player's own pieces may end their moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Landing {
    Anywhere,
    /// Not on the opponent's home rank.
    Restricted,
    /// Nor on the player's own, unless the move begins there.
    DoubleRestricted,
}

impl Switches {
    pub const USUAL: Self =
        Self { neutron_steps: false, far_goal: false, landing: Landing::Anywhere, ko: false, double_step: true };
}
