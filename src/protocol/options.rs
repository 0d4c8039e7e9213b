//! The options: one list from which they are both declared and parsed.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use super::dialect::Dialect;
use crate::engine::Engine;
use crate::rules::variants::Catalog;
use crate::rules::{History, Ruleset, Variant};
use crate::system::text::{excerpt, printable};

/// The options that the command line can set. They become the listed defaults.
#[derive(Clone)]
pub struct Defaults {
    /// The game that a session begins with.
    pub variant: Ruleset,
    /// The games that it can choose from.
    pub catalog: Catalog,
    /// The threads that search.
    pub threads: usize,
    /// Megabytes for the transposition table.
    pub hash: usize,
}

impl Default for Defaults {
    fn default() -> Self {
        Self { variant: Variant::default().into(), catalog: Catalog::default(), threads: 1, hash: Engine::DEFAULT_HASH }
    }
}

impl Defaults {
    /// A default from a file goes when that file does.
    pub fn variant_in(&self, catalog: &Catalog) -> Ruleset {
        catalog.find(self.variant.name()).unwrap_or(Variant::default().into())
    }
}

/// An option with a value of its type and range. A path of `None` restores the default.
pub enum Setting {
    Variant(String),
    VariantPath(Option<PathBuf>),
    Hash(usize),
    Threads(usize),
    MultiPv(usize),
    Ponder(bool),
    MoveOverhead(Duration),
    MoveLimit(u32),
    SkillLevel(u8),
    Seed(u64),
    EvalFile(Option<PathBuf>),
    TablePath(Option<PathBuf>),
    UseTables(bool),
    ProofFile(Option<PathBuf>),
    UseProver(bool),
    /// Whether the button is pressed.
    ClearHash(bool),
}

/// How UCI writes an empty string.
const EMPTY: &str = "<empty>";

enum Kind {
    Variant,
    Spin(usize, RangeInclusive<usize>, fn(usize) -> Setting),
    Check(bool, fn(bool) -> Setting),
    Path(Option<PathBuf>, fn(Option<PathBuf>) -> Setting),
    Button(fn(bool) -> Setting),
}

fn options(defaults: &Defaults, dialect: Dialect) -> Vec<(&'static str, Kind)> {
    let overhead = Engine::DEFAULT_MOVE_OVERHEAD.as_millis() as usize;
    let full_skill = Engine::MAX_SKILL_LEVEL.into();
    let move_limit = History::DEFAULT_MOVE_LIMIT as usize;
    let overhead_of = |time| Setting::MoveOverhead(Duration::from_millis(time as u64));
    let most_threads = if cfg!(target_family = "wasm") { 1 } else { Engine::MAX_THREADS };
    vec![
        (dialect.variant_option(), Kind::Variant),
        ("Hash", Kind::Spin(defaults.hash, 1..=Engine::MAX_HASH, Setting::Hash)),
        ("Threads", Kind::Spin(defaults.threads, 1..=most_threads, Setting::Threads)),
        ("MultiPV", Kind::Spin(1, 1..=Engine::MAX_MULTI_PV, Setting::MultiPv)),
        ("Ponder", Kind::Check(false, Setting::Ponder)),
        ("Move Overhead", Kind::Spin(overhead, 0..=10_000, overhead_of)),
        ("Move Limit", Kind::Spin(move_limit, 0..=1_000_000, |limit| Setting::MoveLimit(limit as u32))),
        ("Skill Level", Kind::Spin(full_skill, 0..=full_skill, |level| Setting::SkillLevel(level as u8))),
        ("Seed", Kind::Spin(0, 0..=i32::MAX as usize, |seed| Setting::Seed(seed as u64))),
        ("Variant Path", Kind::Path(defaults.catalog.path().map(PathBuf::from), Setting::VariantPath)),
        ("Eval File", Kind::Path(None, Setting::EvalFile)),
        ("Table Path", Kind::Path(None, Setting::TablePath)),
        ("Use Tables", Kind::Check(true, Setting::UseTables)),
        ("Proof File", Kind::Path(None, Setting::ProofFile)),
        ("Use Prover", Kind::Check(true, Setting::UseProver)),
        ("Clear Hash", Kind::Button(Setting::ClearHash)),
    ]
}

/// The `option` lines of the greeting.
pub fn list(defaults: &Defaults, catalog: &Catalog, dialect: Dialect) -> impl Iterator<Item = String> {
    options(defaults, dialect).into_iter().map(|(name, kind)| {
        let details = match kind {
            Kind::Variant => {
                let choices: String = catalog.all().flat_map(|variant| [" var ", variant.name()]).collect();
                format!("combo default {}{choices}", defaults.variant_in(catalog))
            }
            Kind::Spin(default, range, _) => {
                format!("spin default {default} min {} max {}", range.start(), range.end())
            }
            Kind::Check(default, _) => format!("check default {default}"),
            Kind::Path(None, _) => format!("string default {EMPTY}"),
            Kind::Path(Some(path), _) => {
                "string default ".chars().chain(path.to_string_lossy().chars().map(printable)).collect()
            }
            Kind::Button(_) => "button".to_owned(),
        };
        format!("option name {name} type {details}")
    })
}

/// The names of either dialect are taken, in any case and with or without their spaces.
pub fn parse(defaults: &Defaults, name: &str, value: &str) -> Result<Setting, String> {
    let mut known = [Dialect::Ugi, Dialect::Uci].into_iter().flat_map(|dialect| options(defaults, dialect));
    let found = known.find(|option| option.0.replace(' ', "").eq_ignore_ascii_case(&name.replace(' ', "")));
    let (name, kind) = found.ok_or_else(|| format!("unknown option '{}'", excerpt(name)))?;
    let refused = |expected: String| format!("{name} must be {expected}, not '{}'", excerpt(value));
    let switch = || value.to_ascii_lowercase().parse::<bool>().map_err(|_| refused("true or false".to_owned()));
    let is_empty = ["", EMPTY].contains(&value);
    Ok(match kind {
        Kind::Variant => Setting::Variant(value.to_owned()),
        Kind::Spin(_, range, setting) => {
            let number = value.parse().ok().filter(|number| range.contains(number));
            setting(number.ok_or_else(|| refused(format!("from {} to {}", range.start(), range.end())))?)
        }
        Kind::Check(_, setting) => setting(switch()?),
        Kind::Path(_, setting) => setting((!is_empty).then(|| value.into())),
        // A button takes no value, but some GUIs send it one as if it were a check box.
        Kind::Button(setting) => setting(switch() != Ok(false)),
    })
}
