//! The built-in variants, one row each.

use std::fmt;
use std::str::FromStr;

use super::keys::{Family, Landing, Rules, Switches};
use super::terrain::Outline;
use super::{Position, Ruleset};
use crate::system::text::{excerpt, shortened};

/// Declares [`Variant`] from a list of names, titles and rules.
macro_rules! variants {
    ($($(#[$about:meta])* $case:ident($name:literal, $title:literal) = $rules:expr;)*) => {
        /// A built-in game. It is parsed from, and shown as, its protocol name.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Variant {
            $($(#[$about])* $case,)*
        }

        impl Variant {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$case),*];

            /// The name in the protocol and on the command line.
            pub const fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub(super) const fn title(self) -> &'static str {
                [$($title),*][self as usize]
            }

            pub(super) const fn rules(self) -> Rules {
                [$($rules),*][self as usize]
            }
        }
    };
}

const NEUTRON: Rules =
    Rules { family: Family::Neutron, start: "ppppp/5/2*2/5/PPPPP w p 1", switches: Switches::DEFAULT };
const NEUTRON_FULL: Rules = Rules { start: "ppppp/5/2*2/5/PPPPP w n 1", ..NEUTRON };
const NEUTRAL_KING: Rules =
    Rules { family: Family::NeutralKing, start: "rbnp4/rbnp4/pppp4/7k/8/PPPP4/RBNP4/RBNP4 w - - 0 1", ..NEUTRON };

variants! {
    /// `neutron`: 5×5, and White's first turn is a pawn move alone.
    #[default]
    Neutron("neutron", "Neutron") = NEUTRON;
    /// `neutron-full`: 5×5 with a full first turn.
    NeutronFull("neutron-full", "Neutron, full first turn") = NEUTRON_FULL;
    /// `neutron7`: Neutron on 7×7.
    Neutron7("neutron7", "Neutron 7×7") = Rules { start: "ppppppp/7/7/3*3/7/7/PPPPPPP w p 1", ..NEUTRON };
    /// `bobail`: the neutron steps one square.
    Bobail("bobail", "Bobail") = Rules { switches: Switches { neutron_steps: true, ..Switches::DEFAULT }, ..NEUTRON };
    /// `coneutron`: the goal is the far rank.
    CoNeutron("coneutron", "CoNeutron") =
        Rules { switches: Switches { far_goal: true, ..Switches::DEFAULT }, ..NEUTRON_FULL };
    /// `neutron45`: 7×7 without corners, with Hoppers, Castles and a Knight.
    Neutron45("neutron45", "Neutron 45") = Rules { start: "xppnppx/c1hhh1c/7/3*3/7/C1HHH1C/xPPNPPx w p 1", ..NEUTRON };
    /// `neutralking`: chess with one king that belongs to neither side.
    NeutralKing("neutralking", "Neutral King Chess") = NEUTRAL_KING;
    /// `neutralking-ko`: the same, and the king may not be moved straight back.
    NeutralKingKo("neutralking-ko", "Neutral King Chess, ko") =
        Rules { switches: Switches { ko: true, ..Switches::DEFAULT }, ..NEUTRAL_KING };
    /// `neutron5x7`: five files and seven ranks.
    Neutron5x7("neutron5x7", "Neutron 5×7") = Rules { start: "ppppp/5/5/2*2/5/5/PPPPP w p 1", ..NEUTRON };
    /// `neutron7x5`: seven files and five ranks.
    Neutron7x5("neutron7x5", "Neutron 7×5") = Rules { start: "ppppppp/7/3*3/7/PPPPPPP w p 1", ..NEUTRON };
    /// `neutron-restricted`: 5×5, and no pawn may land on the opponent's home rank.
    NeutronRestricted("neutron-restricted", "Neutron, restricted") =
        Rules { switches: Switches { landing: Landing::Restricted, ..Switches::DEFAULT }, ..NEUTRON };
    /// `neutron-double-restricted`: the same, and no pawn may come back to its own.
    NeutronDoubleRestricted("neutron-double-restricted", "Neutron, double restricted") =
        Rules { switches: Switches { landing: Landing::DoubleRestricted, ..Switches::DEFAULT }, ..NEUTRON };
    /// `neutreeko`: no neutral piece, and three in a row win.
    Neutreeko("neutreeko", "Neutreeko") =
        Rules { family: Family::Neutreeko, start: "1p1p1/2P2/5/2p2/1P1P1 b p 1", ..NEUTRON };
}

impl Variant {
    /// The width of the board.
    pub const fn files(self) -> u8 {
        Outline::of(self.rules().start).files
    }

    /// The height of the board.
    pub const fn ranks(self) -> u8 {
        Outline::of(self.rules().start).ranks
    }

    /// The position in which a game begins.
    pub fn start(self) -> Position {
        Ruleset::from(self).start()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no variant's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown variant '{name}'; the variants are {known}")]
pub struct UnknownVariant {
    name: String,
    known: String,
}

impl Ruleset {
    /// The one of `choices` that has this name, in any letter case.
    pub(crate) fn named(name: &str, choices: impl Iterator<Item = Self> + Clone) -> Result<Self, UnknownVariant> {
        choices.clone().find(|choice| choice.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let known: Vec<_> = choices.map(Self::name).collect();
            UnknownVariant { name: excerpt(name), known: shortened(&known.join(", "), 600) }
        })
    }
}

impl FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(name: &str) -> Result<Self, UnknownVariant> {
        Ruleset::named(name, Ruleset::built_in()).map(Ruleset::base)
    }
}
