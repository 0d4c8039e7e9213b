//! A variant ready for play, whether built in or defined at run time.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use super::keys::{Family, Rules, Switches};
use super::position::BoardCode;
use super::terrain::Terrain;
use super::{Color, Position, Square, Variant, fen};

/// The rules of one variant: a built-in one, from a [`Variant`], or one from a variants file. Equal definitions give
/// equal rulesets.
#[derive(Clone, Copy)]
pub struct Ruleset(pub(super) &'static Entry);

/// A variant's name and rules, and what follows from the rules.
pub(super) struct Entry {
    name: &'static str,
    base: Variant,
    pub rules: Rules,
    terrain: Terrain,
    pub code: BoardCode,
}

static BUILT_IN: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    Variant::ALL.iter().map(|&variant| Entry::new(variant.name(), variant, variant.rules())).collect()
});

impl Entry {
    pub fn new(name: &'static str, base: Variant, rules: Rules) -> Self {
        let terrain = Terrain::of(&rules);
        Self { name, base, rules, code: BoardCode::best_for(&rules, &terrain), terrain }
    }
}

impl Ruleset {
    /// One for each [`Variant`].
    pub fn built_in() -> impl Iterator<Item = Self> + Clone {
        BUILT_IN.iter().map(Self)
    }

    /// The name that options, flags and records use.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The name for people.
    pub fn title(self) -> &'static str {
        if self.is_built_in() { self.base().title() } else { self.name() }
    }

    /// A text that is equal for variants with the same rules and start, whatever their names and bases. It is the same
    /// in every release, since it leaves out the keys that are at their defaults.
    ///
    /// ```
    /// let bobail = neutron::Ruleset::from(neutron::Variant::Bobail);
    /// assert_eq!(bobail.identity(), "{ base = 'neutron', start = 'ppppp/5/2*2/5/PPPPP w p 1', neutron = 'steps' }");
    /// ```
    pub fn identity(self) -> String {
        self.identity_with(self.0.rules.start)
    }

    /// The same with other text for the start.
    pub(crate) fn identity_with(self, start: &str) -> String {
        self.switches().written_against(self.family().parent(), start)
    }

    /// Whether the two have the same [`Ruleset::identity`].
    pub fn has_rules_of(self, other: Self) -> bool {
        self.0.rules == other.0.rules
    }

    /// The built-in variant that has the same rules and start: for a built-in one, itself.
    pub fn restates(self) -> Option<Variant> {
        Variant::ALL.iter().copied().find(|variant| variant.rules() == self.0.rules)
    }

    /// Whether a player wants the neutron on the opponent's home rank.
    pub fn has_far_goal(self) -> bool {
        self.switches().far_goal
    }

    pub(crate) fn switches(self) -> Switches {
        self.0.rules.switches
    }

    /// How many pieces with one of these letters a player has at the start.
    pub(crate) fn at_start(self, letters: &str, owner: Color) -> u32 {
        fen::count(self.0.rules.start, letters, owner)
    }

    /// The board's width.
    pub fn files(self) -> u8 {
        self.0.terrain.files
    }

    /// The board's height.
    pub fn ranks(self) -> u8 {
        self.0.terrain.ranks
    }

    /// Whether the board has this square: it is within the edges, and no hole.
    pub fn has_square(self, square: Square) -> bool {
        square.file() < self.files() && square.rank() < self.ranks() && self.0.terrain.holes & square.bit() == 0
    }

    /// The games that this one shares its pieces and its way of winning with.
    pub fn family(self) -> Family {
        self.0.rules.family
    }

    pub(crate) fn terrain(self) -> &'static Terrain {
        &self.0.terrain
    }

    /// The built-in variant that this is, or that it was derived from.
    pub fn base(self) -> Variant {
        self.0.base
    }

    /// Whether this is one of [`Variant::ALL`], under its own name.
    pub fn is_built_in(self) -> bool {
        self == self.base().into()
    }

    /// The position in which a game begins.
    pub fn start(self) -> Position {
        self.position(self.0.rules.start).expect("a ruleset's start is valid")
    }

    pub(crate) fn fen_fields(self) -> usize {
        self.0.rules.start.split(' ').count()
    }

    /// For a message: how this differs from the ruleset that is `wanted`.
    pub fn unlike(self, wanted: Self) -> String {
        match self.name() == wanted.name() {
            true => format!("{self} with other rules than it has now"),
            false => format!("{self}, not {wanted}"),
        }
    }

    /// Maps a player to the board's colour, and back. The board's White always wants the neutron on rank 1, so games
    /// like CoNeutron, where it must reach the opponent's rank, reuse the same code with the two colours swapped.
    pub(crate) fn recolor(self, color: Color) -> Color {
        if self.has_far_goal() { !color } else { color }
    }
}

impl From<Variant> for Ruleset {
    fn from(variant: Variant) -> Self {
        Self(&BUILT_IN[variant as usize])
    }
}

impl PartialEq for Ruleset {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Ruleset {}

impl Hash for Ruleset {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
