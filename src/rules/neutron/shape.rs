//! Where a Neutron board gets its terrain: from a constant, which the compiler folds into the code, or from a pointer.

use crate::rules::keys::Rules;
use crate::rules::terrain::Terrain;
use crate::rules::{Color, Variant, fen};

pub trait Shape: Copy + Eq + Send + Sync + 'static {
    /// The variant that the board is compiled for.
    const COMPILED_FOR: Option<Variant>;

    /// The shape that has this terrain.
    fn on(terrain: &'static Terrain) -> Self;

    fn terrain(self) -> &'static Terrain;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Compiled<const VARIANT: usize>;

pub type Five = Compiled<{ Variant::Neutron as usize }>;
pub type Bobail = Compiled<{ Variant::Bobail as usize }>;
pub type Seven = Compiled<{ Variant::Neutron7 as usize }>;
pub type FortyFive = Compiled<{ Variant::Neutron45 as usize }>;

impl<const VARIANT: usize> Compiled<VARIANT> {
    const TERRAIN: &'static Terrain = &Terrain::of(&Variant::ALL[VARIANT].rules());

    /// Whether a game has this one's board, moves and pieces, so that its network and search settings suit it too.
    pub fn suits(rules: &Rules, terrain: &Terrain) -> bool {
        let own = Variant::ALL[VARIANT].rules();
        let has_same = |letter| {
            let count = |rules: &Rules| [Color::White, Color::Black].map(|side| fen::count(rules.start, letter, side));
            count(rules) == count(&own)
        };
        terrain.fingerprint == Self::TERRAIN.fingerprint && ["p", "h", "c", "n"].into_iter().all(has_same)
    }
}

impl<const VARIANT: usize> Shape for Compiled<VARIANT> {
    const COMPILED_FOR: Option<Variant> = Some(Variant::ALL[VARIANT]);

    fn on(terrain: &'static Terrain) -> Self {
        assert_eq!(terrain.fingerprint, Self::TERRAIN.fingerprint, "the code is compiled for another board");
        Self
    }

    #[inline(always)]
    fn terrain(self) -> &'static Terrain {
        Self::TERRAIN
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RunTime(&'static Terrain);

impl Shape for RunTime {
    const COMPILED_FOR: Option<Variant> = None;

    fn on(terrain: &'static Terrain) -> Self {
        Self(terrain)
    }

    #[inline(always)]
    fn terrain(self) -> &'static Terrain {
        self.0
    }
}
