//! The games by name.

use std::fmt;
use std::str::FromStr;

use super::Position;
use crate::text::excerpt;

/// A game that the engine plays. It is parsed from, and shown as, its protocol name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// `neutron`: 5×5, and White's first turn is a pawn move alone.
    #[default]
    Neutron,
    /// `neutron-full`: 5×5 with a full first turn.
    NeutronFull,
    /// `neutron7`: Neutron on 7×7.
    Neutron7,
    /// `bobail`: the neutron steps one square.
    Bobail,
    /// `coneutron`: the goal is the far rank.
    CoNeutron,
    /// `neutron45`: 7×7 without corners, with Hoppers, Castles and a Knight.
    Neutron45,
    /// `neutralking`: chess with one king that belongs to neither side.
    NeutralKing,
    /// `neutralking-ko`: the same, and the king may not be moved straight back.
    NeutralKingKo,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Self] = &[
        Self::Neutron,
        Self::NeutronFull,
        Self::Neutron7,
        Self::Bobail,
        Self::CoNeutron,
        Self::Neutron45,
        Self::NeutralKing,
        Self::NeutralKingKo,
    ];

    /// The name in the protocol and on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Neutron => "neutron",
            Self::NeutronFull => "neutron-full",
            Self::Neutron7 => "neutron7",
            Self::Bobail => "bobail",
            Self::CoNeutron => "coneutron",
            Self::Neutron45 => "neutron45",
            Self::NeutralKing => "neutralking",
            Self::NeutralKingKo => "neutralking-ko",
        }
    }

    /// The number of files, and of ranks.
    pub const fn size(self) -> u8 {
        match self {
            Self::Neutron | Self::NeutronFull | Self::Bobail | Self::CoNeutron => 5,
            Self::Neutron7 | Self::Neutron45 => 7,
            Self::NeutralKing | Self::NeutralKingKo => 8,
        }
    }

    /// The position in which a game begins.
    pub fn start(self) -> Position {
        Position::from_fen(self, self.start_fen()).expect("the start positions are valid")
    }

    pub(crate) fn fen_fields(self) -> usize {
        self.start_fen().split(' ').count()
    }

    const fn start_fen(self) -> &'static str {
        match self {
            Self::Neutron | Self::Bobail => "ppppp/5/2*2/5/PPPPP w p 1",
            Self::NeutronFull | Self::CoNeutron => "ppppp/5/2*2/5/PPPPP w n 1",
            Self::Neutron7 => "ppppppp/7/7/3*3/7/7/PPPPPPP w p 1",
            Self::Neutron45 => "xppnppx/c1hhh1c/7/3*3/7/C1HHH1C/xPPNPPx w p 1",
            Self::NeutralKing | Self::NeutralKingKo => "rbnp4/rbnp4/pppp4/7k/8/PPPP4/RBNP4/RBNP4 w - - 0 1",
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no [`Variant`]'s.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown variant '{0}'; the variants are {names}", names = Variant::ALL.iter().map(|v| v.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownVariant(String);

impl FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(name: &str) -> Result<Self, UnknownVariant> {
        let found = Self::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| UnknownVariant(excerpt(name)))
    }
}
