//! The built-in variants, one row each.

use std::fmt;
use std::str::FromStr;

use super::row::{Backend, Landing, Row, Switches};
use super::terrain::Outline;
use super::{Position, Ruleset};
use crate::system::text::{excerpt, shortened};

/// Declares [`Variant`] and [`ROWS`] from one list.
macro_rules! variants {
    ($($(#[$about:meta])* $case:ident = $row:expr;)*) => {
        /// A built-in game. It is parsed from, and shown as, its protocol name.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Variant {
            $($(#[$about])* $case,)*
        }

        impl Variant {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$case),*];
        }

        pub(super) static ROWS: [Row; Variant::ALL.len()] = [$($row),*];
    };
}

/// What a row has unless it says otherwise.
const PLAIN: Row = Row {
    name: "",
    title: "",
    start: "ppppp/5/2*2/5/PPPPP w p 1",
    switches: Switches::USUAL,
    backend: Backend::RunTime,
    proof: None,
    bench: (12, None),
};
const FULL_FIRST_TURN: &str = "ppppp/5/2*2/5/PPPPP w n 1";
const PARTON: &str = "rbnp4/rbnp4/pppp4/7k/8/PPPP4/RBNP4/RBNP4 w - - 0 1";

variants! {
    /// `neutron`: 5×5, and White's first turn is a pawn move alone.
    #[default]
    Neutron = Row {
        name: "neutron",
        title: "Neutron",
        backend: Backend::Five,
        bench: (12, Some("pPPpP/1P2P/5/4*/1pp1p b n 12")),
        ..PLAIN
    };
    /// `neutron-full`: 5×5 with a full first turn.
    NeutronFull = Row {
        name: "neutron-full",
        title: "Neutron, full first turn",
        start: FULL_FIRST_TURN,
        backend: Backend::Five,
        bench: (12, Some("pP1Pp/3p*/4P/2p1P/3pP w n 11")),
        ..PLAIN
    };
    /// `neutron7`: Neutron on 7×7.
    Neutron7 = Row {
        name: "neutron7",
        title: "Neutron 7×7",
        start: "ppppppp/7/7/3*3/7/7/PPPPPPP w p 1",
        backend: Backend::Seven,
        proof: Some(include_bytes!("../solve/proof/built-in/neutron7.proof")),
        bench: (13, Some("1pppppp/7/p6/P6/7/1*5/PPP1PPP w n 2")),
        ..PLAIN
    };
    /// `bobail`: the neutron steps one square.
    Bobail = Row {
        name: "bobail",
        title: "Bobail",
        switches: Switches { neutron_steps: true, ..Switches::USUAL },
        backend: Backend::Bobail,
        bench: (13, Some("pp1pp/p3*/P4/P4/PPP2 b n 5")),
        ..PLAIN
    };
    /// `coneutron`: the goal is the far rank.
    CoNeutron = Row {
        name: "coneutron",
        title: "CoNeutron",
        start: FULL_FIRST_TURN,
        switches: Switches { far_goal: true, ..Switches::USUAL },
        backend: Backend::Five,
        bench: (13, Some(FULL_FIRST_TURN)),
        ..PLAIN
    };
    /// `neutron45`: 7×7 without corners, with Hoppers, Castles and a Knight.
    Neutron45 = Row {
        name: "neutron45",
        title: "Neutron 45",
        start: "xppnppx/c1hhh1c/7/3*3/7/C1HHH1C/xPPNPPx w p 1",
        backend: Backend::FortyFive,
        bench: (12, Some("x1pnppx/2hhh1c/Cp5/c*5/7/2HHH1C/xPPNPPx w n 2")),
        ..PLAIN
    };
    /// `neutralking`: chess with one king that belongs to neither side.
    NeutralKing = Row {
        name: "neutralking",
        title: "Neutral King Chess",
        start: PARTON,
        backend: Backend::NeutralKing,
        bench: (11, Some("r1np4/rbbp4/ppp5/1n1p3k/3P4/PPPPN3/RB6/RBNP4 w - - 1 4")),
        ..PLAIN
    };
    /// `neutralking-ko`: the same, and the king may not be moved straight back.
    NeutralKingKo = Row {
        name: "neutralking-ko",
        title: "Neutral King Chess, ko",
        start: PARTON,
        switches: Switches { ko: true, ..Switches::USUAL },
        backend: Backend::NeutralKing,
        bench: (11, Some("r1npn3/rb1p4/pppb3k/3p4/P7/1PPP4/RBNPN3/RB1P4 w - - 2 4")),
        ..PLAIN
    };
    /// `neutron5x7`: five files and seven ranks.
    Neutron5x7 = Row {
        name: "neutron5x7",
        title: "Neutron 5×7",
        start: "ppppp/5/5/2*2/5/5/PPPPP w p 1",
        ..PLAIN
    };
    /// `neutron7x5`: seven files and five ranks.
    Neutron7x5 = Row {
        name: "neutron7x5",
        title: "Neutron 7×5",
        start: "ppppppp/7/3*3/7/PPPPPPP w p 1",
        ..PLAIN
    };
    /// `neutron-restricted`: 5×5, and no pawn may land on the opponent's home rank.
    NeutronRestricted = Row {
        name: "neutron-restricted",
        title: "Neutron, restricted",
        switches: Switches { landing: Landing::Restricted, ..Switches::USUAL },
        ..PLAIN
    };
    /// `neutron-double-restricted`: the same, and no pawn may come back to its own.
    NeutronDoubleRestricted = Row {
        name: "neutron-double-restricted",
        title: "Neutron, double restricted",
        switches: Switches { landing: Landing::DoubleRestricted, ..Switches::USUAL },
        ..PLAIN
    };
    /// `neutreeko`: no neutral piece, and three in a row win.
    Neutreeko = Row {
        name: "neutreeko",
        title: "Neutreeko",
        start: "1p1p1/2P2/5/2p2/1P1P1 b p 1",
        backend: Backend::Neutreeko,
        ..PLAIN
    };
}

impl Variant {
    /// The name in the protocol and on the command line.
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    /// The number of files or of ranks, whichever is larger.
    pub const fn size(self) -> u8 {
        if self.files() > self.ranks() { self.files() } else { self.ranks() }
    }

    /// The width of the board.
    pub const fn files(self) -> u8 {
        Outline::of(self.row().start).files
    }

    /// The height of the board.
    pub const fn ranks(self) -> u8 {
        Outline::of(self.row().start).ranks
    }

    /// The position in which a game begins.
    pub fn start(self) -> Position {
        Ruleset::from(self).start()
    }

    pub(crate) const fn row(self) -> &'static Row {
        &ROWS[self as usize]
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
