//! The settings in which the search differs between games.

use super::clock::TimeUse;
use crate::eval::{Evaluate, Hints};
use crate::rules::neutron::{self, Shape};
use crate::rules::{Variant, neutral_king, neutreeko};

/// All that a search asks of a game.
pub trait Searchable: Evaluate + Hints + Tuned + TimeUse {}

impl<G: Evaluate + Hints + Tuned + TimeUse> Searchable for G {}

pub trait Tuned {
    const TUNING: Tuning;

    /// `TUNING`. A build for tuning overrides it once, for the first game that the process searches.
    #[inline(always)]
    fn tuning() -> &'static Tuning {
        #[cfg(feature = "tune")]
        {
            static GIVEN: std::sync::OnceLock<Tuning> = std::sync::OnceLock::new();
            GIVEN.get_or_init(|| Self::TUNING.overridden())
        }
        #[cfg(not(feature = "tune"))]
        &Self::TUNING
    }
}

/// A depth that no search reaches.
const NEVER: i32 = i32::MAX;

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $plain:expr,)*) => {
        #[derive(Clone, Copy)]
        pub struct Tuning {
            $($(#[$doc])* pub $name: i32,)*
        }

        /// For the games that have not been tuned.
        const PLAIN: Tuning = Tuning { $($name: $plain,)* };

        #[cfg(feature = "tune")]
        impl Tuning {
            /// With the values that `NEUTRON_TUNING=NAME=VALUE,…` gives.
            fn overridden(mut self) -> Self {
                for setting in std::env::var("NEUTRON_TUNING").unwrap_or_default().split_terminator(',') {
                    match setting.split_once('=').map(|(name, value)| (name, value.parse())) {
                        $(Some((stringify!($name), Ok(value))) => self.$name = value,)*
                        _ => panic!("NEUTRON_TUNING: '{setting}' is not a constant's name and a whole number"),
                    }
                }
                self
            }
        }
    };
}

constants! {
    /// From this depth up, steps are ordered by what they leave the opponent.
    mobility_depth: 3,
    /// What a reply counts for there, on the scale of the histories.
    mobility_weight: super::ordering::REPLY,
    /// From this depth up, a piece's steps are also ordered by a guess at the score after them.
    guess_depth: NEVER,
    /// What a centipawn counts for there.
    guess_weight: 0,
    /// The margin of reverse futility, in centipawns, and its growth with each turn of depth.
    reverse_futility_base: 0,
    reverse_futility: 80,
    /// The margin of ProbCut, or 0 for none.
    probcut: 0,
    /// Up to this depth, steps are pruned by their guesses, with a margin that grows from depth 1.
    futility_depth: 0,
    futility_base: 0,
    futility: 0,
    /// The steps that are tried near the leaves, in sixteenths, or 0 for all. They grow with the depth's square.
    late_move_base: 32,
    late_move: 16,
    /// How reductions grow with depth and lateness, in sixteenths: of a turn's last step, its first, and a root turn.
    reduction: 16,
    reduction_neutral: 0,
    reduction_root: 16,
    /// What is added to a reduction, in 64ths of a turn: off the principal variation, on it, and without a table step.
    reduction_base: 16,
    reduction_pv: -16,
    reduction_no_table_step: 0,
    /// The same for 256 centipawns by which the guess is below alpha.
    reduction_shortfall: 0,
    /// How far above alpha a guess still counts in a step's favour.
    widest_surplus: 0,
    /// What a full history takes off a reduction.
    reduction_history: 0,
}

/// By SPSA on 7×7. They pass on 5×5 too, and on boards that are not compiled in.
const PAWNS: Tuning = Tuning {
    mobility_depth: 4,
    mobility_weight: 891,
    guess_depth: 1,
    guess_weight: 51,
    reverse_futility_base: 33,
    reverse_futility: 122,
    probcut: 182,
    futility_depth: 4,
    futility_base: 36,
    futility: 124,
    late_move_base: 81,
    late_move: 11,
    reduction: 25,
    reduction_neutral: 15,
    reduction_root: 21,
    reduction_base: 17,
    reduction_pv: 5,
    reduction_no_table_step: 20,
    reduction_shortfall: 77,
    widest_surplus: 90,
    reduction_history: 34,
};

/// By SPSA.
const FORTY_FIVE: Tuning = Tuning {
    mobility_depth: 5,
    mobility_weight: 1194,
    guess_depth: 1,
    guess_weight: 71,
    reverse_futility_base: 69,
    reverse_futility: 122,
    probcut: 138,
    futility_depth: 3,
    futility_base: 30,
    futility: 94,
    late_move_base: 67,
    late_move: 14,
    reduction: 25,
    reduction_neutral: 17,
    reduction_root: 18,
    reduction_base: 23,
    reduction_pv: 7,
    reduction_no_table_step: 6,
    reduction_shortfall: 66,
    widest_surplus: 160,
    reduction_history: 8,
};

/// By SPSA. Counting a chess position's moves takes more time than it saves.
const CHESS: Tuning = Tuning {
    mobility_depth: NEVER,
    reverse_futility_base: 30,
    reverse_futility: 45,
    probcut: 120,
    late_move_base: 52,
    late_move: 9,
    reduction: 17,
    reduction_root: 13,
    reduction_base: 24,
    reduction_pv: 10,
    ..PLAIN
};

impl<S: Shape> Tuned for neutron::Board<S> {
    const TUNING: Tuning = match S::COMPILED_FOR {
        Some(Variant::Neutron45) => FORTY_FIVE,
        _ => PAWNS,
    };
}

impl<S: Shape> TimeUse for neutron::Board<S> {
    const BY_STABILITY: bool = !matches!(S::COMPILED_FOR, Some(Variant::Neutron));
    const MOVES_AHEAD: u32 = 24;
}

impl Tuned for neutral_king::Board {
    const TUNING: Tuning = CHESS;
}

impl TimeUse for neutral_king::Board {
    const BY_STABILITY: bool = false;
    const MOVES_AHEAD: u32 = 30;
}

impl Tuned for neutreeko::Board {
    /// Few steps are safe, so none is skipped.
    const TUNING: Tuning = Tuning { late_move_base: 0, ..PLAIN };
}

impl TimeUse for neutreeko::Board {
    const BY_STABILITY: bool = false;
    const MOVES_AHEAD: u32 = 24;
}
