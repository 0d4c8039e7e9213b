//! One variant's TOML table, read and written.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::rules::keys::{KEYS, RuleKey};
use crate::rules::{Ruleset, Unplayable, Variant};
use crate::system::text::excerpt;

/// Every key that a table may have.
fn key_names() -> impl Iterator<Item = &'static str> {
    ["base", "start"].into_iter().chain(KEYS.iter().map(|key| key.name))
}

/// What is wrong, and at which byte of the text.
pub struct Refusal {
    pub at: usize,
    pub cause: String,
}

/// A key in its usual spelling, and its value.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    key: &'static str,
    value: &'a Spanned<DeValue<'a>>,
}

/// A table whose keys are all known.
pub struct Section<'a> {
    pub name: &'a str,
    pub at: usize,
    entries: Vec<Entry<'a>>,
}

impl From<toml::de::Error> for Refusal {
    fn from(error: toml::de::Error) -> Self {
        Self { at: error.span().map_or(0, |span| span.start), cause: error.message().to_owned() }
    }
}

impl<'a> Section<'a> {
    pub fn new(name: &'a str, at: usize, table: &'a DeTable<'a>) -> Result<Self, Refusal> {
        let mut written: Vec<_> = table.iter().collect();
        written.sort_by_key(|(key, _)| key.span().start);
        let mut entries: Vec<Entry> = Vec::new();
        for (key, value) in written {
            let (word, refuse) = (plain(key.get_ref()), |cause| Err(Refusal { at: key.span().start, cause }));
            match key_names().find(|&known| known == word) {
                Some(key) if entries.iter().any(|entry| entry.key == key) => {
                    return refuse(format!("{key} is given twice"));
                }
                Some(key) => entries.push(Entry { key, value }),
                None => return refuse(unknown_key(&excerpt(&word))),
            }
        }
        Ok(Self { name, at, entries })
    }

    pub fn entry(&self, key: &str) -> Option<Entry<'a>> {
        self.entries.iter().copied().find(|entry| entry.key == key)
    }

    /// The variant that has these keys, and otherwise `base`'s.
    pub fn derive(&self, base: Ruleset) -> Result<Ruleset, Refusal> {
        let mut switches = base.switches();
        for (entry, key) in self.entries.iter().filter_map(|entry| Some((entry, RuleKey::named(entry.key)?))) {
            if !key.families.contains(&base.family()) {
                return Err(entry.refuse(format!("{} has no meaning in a variant of {base}", key.name)));
            }
            (key.set)(&mut switches, entry.choice(key.words)?);
        }
        let start = self.entry("start").map_or(Ok(base.0.rules.start), Entry::text)?;
        Ruleset::define(self.name, base.base(), start, switches).map_err(|problem| match self.entry("start") {
            Some(entry) if !matches!(problem, Unplayable::Name | Unplayable::TooMany) => {
                entry.refuse(problem.to_string())
            }
            _ => Refusal { at: self.at, cause: problem.to_string() },
        })
    }
}

impl<'a> Entry<'a> {
    pub fn refuse(self, cause: String) -> Refusal {
        Refusal { at: self.value.span().start, cause }
    }

    pub fn text(self) -> Result<&'a str, Refusal> {
        self.value.get_ref().as_str().ok_or_else(|| self.refuse(format!("{} must be text in quotes", self.key)))
    }

    /// The index of the value among `words`.
    fn choice(self, words: &[&str]) -> Result<usize, Refusal> {
        let value = self.value.get_ref();
        let word = value.as_str().map(plain).or(value.as_bool().map(|switch| switch.to_string()));
        words.iter().position(|&known| Some(known) == word.as_deref()).ok_or_else(|| {
            let found = word.map_or(String::new(), |word| format!(", not '{}'", excerpt(&word)));
            self.refuse(format!("{} must be {}{found}", self.key, words.join(" or ")))
        })
    }
}

fn unknown_key(word: &str) -> String {
    let distance = |known: &&str| strsim::osa_distance(known, word);
    match key_names().min_by_key(distance).filter(|nearest| distance(nearest) <= 2) {
        Some(nearest) => format!("unknown key '{word}'; the nearest is '{nearest}'"),
        None => {
            let keys = Vec::from_iter(key_names()).join(", ");
            format!("unknown key '{word}'; the keys are {keys}, and start gives the board and pieces")
        }
    }
}

fn plain(word: &str) -> String {
    word.trim().to_lowercase().replace(['_', ' '], "-")
}

/// A variant as one inline table that needs no other: its built-in base, its start, and the keys that differ from the
/// base's.
pub fn definition(ruleset: Ruleset) -> String {
    ruleset.switches().written_against(ruleset.base(), ruleset.0.rules.start)
}

/// The same, unless the variant's name says it all.
pub fn own_definition(ruleset: Ruleset) -> Option<String> {
    (!ruleset.is_built_in()).then(|| definition(ruleset))
}

/// Reads an inline table, whose base is a built-in variant.
pub fn parse_definition(name: &str, text: &str) -> Result<Ruleset, String> {
    let parse = || {
        let value = DeValue::parse(text.trim())?;
        let cause = "a definition is a table in braces, such as { neutron = 'steps' }".to_owned();
        let table = Section::new(name, 0, value.get_ref().as_table().ok_or(Refusal { at: 0, cause })?)?;
        let named = |entry: Entry| entry.text()?.parse::<Variant>().map_err(|error| entry.refuse(error.to_string()));
        table.derive(table.entry("base").map(named).transpose()?.unwrap_or_default().into())
    };
    parse().map_err(|refusal| format!("bad definition of {}: {}", excerpt(name), refusal.cause))
}
