//! One variant's TOML table, read and written.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::rules::{Family, Landing, Ruleset, Switches, Unplayable, Variant};
use crate::system::text::excerpt;

const KEYS: [&str; 7] = ["base", "start", "neutron", "goal", "landing", "ko", "double-step"];
const NEUTRON: [(&str, bool); 2] = [("slides", false), ("steps", true)];
const GOAL: [(&str, bool); 2] = [("home", false), ("far", true)];
const LANDING: [(&str, Landing); 3] = [
    ("anywhere", Landing::Anywhere),
    ("restricted", Landing::Restricted),
    ("double-restricted", Landing::DoubleRestricted),
];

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
            match KEYS.into_iter().find(|&known| known == word) {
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
        let (mut start, mut switches) = (base.row().start, base.row().switches);
        for &entry in &self.entries {
            match entry.key {
                key if !applies(key, base.family()) => {
                    return Err(entry.refuse(format!("{key} has no meaning in a variant of {base}")));
                }
                "start" => start = entry.text()?,
                "neutron" => switches.neutron_steps = entry.choice(&NEUTRON)?,
                "goal" => switches.far_goal = entry.choice(&GOAL)?,
                "landing" => switches.landing = entry.choice(&LANDING)?,
                "ko" => switches.ko = entry.switch()?,
                "double-step" => switches.double_step = entry.switch()?,
                _ => {}
            }
        }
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

    fn switch(self) -> Result<bool, Refusal> {
        self.value.get_ref().as_bool().map_or_else(|| self.choice(&[("true", true), ("false", false)]), Ok)
    }

    fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T, Refusal> {
        let word = self.value.get_ref().as_str().map(plain);
        choices.iter().find(|choice| Some(choice.0) == word.as_deref()).map(|choice| choice.1).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            let found = word.map_or(String::new(), |word| format!(", not '{}'", excerpt(&word)));
            self.refuse(format!("{} must be {}{found}", self.key, names.join(" or ")))
        })
    }
}

fn unknown_key(word: &str) -> String {
    let distance = |known: &&str| strsim::osa_distance(known, word);
    match KEYS.into_iter().min_by_key(distance).filter(|nearest| distance(nearest) <= 2) {
        Some(nearest) => format!("unknown key '{word}'; the nearest is '{nearest}'"),
        None => format!("unknown key '{word}'; the keys are {}, and start gives the board and pieces", KEYS.join(", ")),
    }
}

fn plain(word: &str) -> String {
    word.trim().to_lowercase().replace(['_', ' '], "-")
}

fn applies(key: &str, family: Family) -> bool {
    match key {
        "neutron" | "goal" => family == Family::Neutron,
        "landing" => family != Family::NeutralKing,
        "ko" | "double-step" => family == Family::NeutralKing,
        _ => true,
    }
}

/// A variant as one inline table that needs no other. It has no double quote, so a PGN tag holds it as it is.
pub fn definition(ruleset: Ruleset) -> String {
    fn word<T: PartialEq>(choices: &[(&str, T)], value: T) -> String {
        choices.iter().filter(|choice| choice.1 == value).map(|choice| format!("'{}'", choice.0)).collect()
    }
    let Switches { neutron_steps, far_goal, landing, ko, double_step } = ruleset.row().switches;
    let values = [
        format!("'{}'", ruleset.base()),
        format!("'{}'", ruleset.row().start),
        word(&NEUTRON, neutron_steps),
        word(&GOAL, far_goal),
        word(&LANDING, landing),
        ko.to_string(),
        double_step.to_string(),
    ];
    let given = KEYS.into_iter().zip(values).filter(|(key, _)| applies(key, ruleset.family()));
    format!("{{ {} }}", given.map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", "))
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
