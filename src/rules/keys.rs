//! What defines a game, and the keys with which it is written down.

use std::fmt::Write;

use super::Variant;

/// One game as data. The built-in ones are listed in `variant.rs`, and a variants file fills the same fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rules {
    pub family: Family,
    /// A FEN. It also gives the board, and the most pieces of each kind that a position may hold.
    pub start: &'static str,
    pub switches: Switches,
}

/// Games that share their pieces and their way of winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Both players move the neutron, and want it on a home rank.
    Neutron,
    /// There is no neutral piece, and three in a row win.
    Neutreeko,
    /// Chess with one king that belongs to neither side.
    NeutralKing,
}

impl Family {
    /// The built-in variant that has every key at its default.
    pub(super) const fn parent(self) -> Variant {
        match self {
            Self::Neutron => Variant::Neutron,
            Self::Neutreeko => Variant::Neutreeko,
            Self::NeutralKing => Variant::NeutralKing,
        }
    }
}

/// The rules that variants of one family differ in. Those that a family does not heed stay at their defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Switches {
    /// Whether the neutron goes one square, instead of as far as it can.
    pub neutron_steps: bool,
    pub neutron_lines: Lines,
    pub pawn: PawnMove,
    /// Whether a player wants the neutron on the opponent's home rank.
    pub far_goal: bool,
    pub landing: Landing,
    /// Whether the king may not be moved straight back.
    pub ko: bool,
    pub double_step: bool,
}

impl Switches {
    pub const DEFAULT: Self = Self {
        neutron_steps: false,
        neutron_lines: Lines::All,
        pawn: PawnMove::Slides,
        far_goal: false,
        landing: Landing::Anywhere,
        ko: false,
        double_step: true,
    };
}

/// The lines along which the neutron moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lines {
    All,
    Orthogonal,
    Diagonal,
}

/// How far a pawn goes along its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PawnMove {
    /// As far as it can.
    Slides,
    /// One square.
    Steps,
    /// Any number of free squares.
    Ranges,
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

/// How one of the [`Switches`] is written.
pub struct RuleKey {
    pub name: &'static str,
    pub families: &'static [Family],
    pub words: &'static [&'static str],
    /// Sets the switch to the value of the word with this index.
    pub set: fn(&mut Switches, usize),
}

/// Lists each key's name, its field, the families that have it, and each word with its value.
macro_rules! keys {
    ($($name:literal: $field:ident in [$($family:ident),+] { $($word:literal => $value:expr),+ })+) => {
        &[$(RuleKey {
            name: $name,
            families: &[$(Family::$family),+],
            words: &[$($word),+],
            set: |switches, index| switches.$field = [$($value),+][index],
        }),+]
    };
}

/// Stored identities follow this order, so the keys that are here must keep it among themselves.
pub const KEYS: &[RuleKey] = keys! {
    "neutron": neutron_steps in [Neutron] { "slides" => false, "steps" => true }
    "neutron-lines": neutron_lines in [Neutron] {
        "all" => Lines::All,
        "orthogonal" => Lines::Orthogonal,
        "diagonal" => Lines::Diagonal
    }
    "pawn": pawn in [Neutron, Neutreeko] {
        "slides" => PawnMove::Slides,
        "steps" => PawnMove::Steps,
        "ranges" => PawnMove::Ranges
    }
    "goal": far_goal in [Neutron] { "home" => false, "far" => true }
    "landing": landing in [Neutron, Neutreeko] {
        "anywhere" => Landing::Anywhere,
        "restricted" => Landing::Restricted,
        "double-restricted" => Landing::DoubleRestricted
    }
    "ko": ko in [NeutralKing] { "false" => false, "true" => true }
    "double-step": double_step in [NeutralKing] { "false" => false, "true" => true }
};

impl RuleKey {
    pub fn named(name: &str) -> Option<&'static Self> {
        KEYS.iter().find(|key| key.name == name)
    }

    /// The word for this key's switch.
    fn word(&self, switches: Switches) -> &'static str {
        let changes_nothing = |&index: &usize| {
            let mut changed = switches;
            (self.set)(&mut changed, index);
            changed == switches
        };
        self.words[(0..self.words.len()).find(changes_nothing).expect("every value has a word")]
    }
}

impl Switches {
    /// An inline TOML table with the base, the start, and the keys that differ from the base's. It has no double
    /// quote, so a PGN tag holds it as it is.
    pub fn written_against(self, base: Variant, start: &str) -> String {
        let mut text = format!("{{ base = '{base}', start = '{start}'");
        for key in KEYS.iter().filter(|key| key.word(self) != key.word(base.rules().switches)) {
            let word = key.word(self);
            let quote = if word.parse::<bool>().is_ok() { "" } else { "'" };
            write!(text, ", {} = {quote}{word}{quote}", key.name).expect("a String takes any text");
        }
        text + " }"
    }

    /// The base, start and switches of a definition as version 0.2 stored it: `neutron 10100 ppp/3/1*1/3/PPP w p 1`.
    pub fn read_digits(text: &str) -> Option<(Variant, &str, Switches)> {
        let [base, digits, start] = text.splitn(3, ' ').collect::<Vec<_>>()[..] else { return None };
        let base = base.parse::<Variant>().ok()?;
        let digits = <[u8; 5]>::try_from(digits.as_bytes()).ok()?.map(|digit| usize::from(digit ^ b'0'));
        let mut switches = Switches::DEFAULT;
        for (name, digit) in ["neutron", "goal", "landing", "ko", "double-step"].into_iter().zip(digits) {
            let key = RuleKey::named(name).filter(|key| digit < key.words.len())?;
            if key.families.contains(&base.rules().family) {
                (key.set)(&mut switches, digit);
            }
        }
        Some((base, start, switches))
    }
}
