//! The variants file: TOML, with a table for each variant.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use toml::de::DeTable;

use super::Catalog;
use super::definition::{Refusal, Section};
use crate::rules::{Ruleset, Unplayable, Variant};
use crate::system::text::{excerpt, shortened};

const MAX_BYTES: usize = 1 << 20;

/// A variants file that cannot be used. Its text names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
#[non_exhaustive]
pub struct VariantsFileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: VariantsError,
}

/// What is wrong with a variants file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VariantsError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is past the limit.
    #[error("a variants file may have {} MiB at most", MAX_BYTES >> 20)]
    TooLong,
    /// It has no table.
    #[error("it defines no variant; each begins with its [name]")]
    Empty,
    /// It is not TOML, or defines no game that can be played.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// From 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
}

impl Catalog {
    /// The built-in variants and the file's.
    pub fn read(path: &Path) -> Result<Self, VariantsFileError> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            if bytes.len() > MAX_BYTES {
                return Err(VariantsError::TooLong);
            }
            Ok(Self { path: Some(std::path::absolute(path)?), ..Self::parse(&encoding_rs::UTF_8.decode(&bytes).0)? })
        };
        read().map_err(|problem| VariantsFileError { path: path.to_owned(), problem })
    }

    /// The same from the file's text.
    pub fn parse(text: &str) -> Result<Self, VariantsError> {
        let catalog = define_all(text).map_err(|Refusal { at, cause }| {
            let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
            VariantsError::Invalid { line, cause: shortened(&cause, 800) }
        })?;
        if catalog.defined.is_empty() { Err(VariantsError::Empty) } else { Ok(catalog) }
    }
}

fn define_all(text: &str) -> Result<Catalog, Refusal> {
    let document = DeTable::parse(text).map_err(|error| explain(text, error))?;
    let mut written: Vec<_> = document.get_ref().iter().collect();
    written.sort_by_key(|(name, _)| name.span().start);
    let tables = written.into_iter().map(|(name, value)| {
        let (at, name) = (name.span().start, name.get_ref());
        let stray = || Refusal {
            at,
            cause: format!("'{}' is not a variant's table, and stands under no [name]", excerpt(name)),
        };
        Section::new(name, at, value.get_ref().as_table().ok_or_else(stray)?)
    });
    let tables = tables.collect::<Result<Vec<_>, _>>()?;

    let mut catalog = Catalog::default();
    for table in &tables {
        let refuse = |cause| Refusal { at: table.at, cause };
        if catalog.defined.iter().any(|earlier| earlier.name().eq_ignore_ascii_case(table.name)) {
            return Err(refuse(format!("the name '{}' is taken by an earlier table", excerpt(table.name))));
        }
        catalog.add(table.derive(base_of(table, &catalog, &tables)?)?).map_err(refuse)?;
    }
    Ok(catalog)
}

/// The slips that are usual here, in plainer words than the parser's.
fn explain(text: &str, error: toml::de::Error) -> Refusal {
    let span = error.span().unwrap_or_default();
    let (before, after) = text.split_at_checked(span.start).unwrap_or_default();
    let (word, rest_of_line) = (text.get(span).unwrap_or_default(), after.lines().next().unwrap_or_default());
    let cause = if error.message() == "duplicate key" {
        format!("'{}' is given twice; the name is taken", excerpt(word))
    } else if error.message().starts_with("unclosed table") && rest_of_line.contains(']') {
        Unplayable::Name.to_string()
    } else if ["true", "false"].iter().any(|switch| word.eq_ignore_ascii_case(switch)) {
        format!("write {} in lower case", word.to_lowercase())
    } else if before.trim_end().ends_with('=') && word.starts_with(|c: char| c.is_alphanumeric() || "“‘".contains(c))
    {
        "the value must be quoted, with plain \" marks".to_owned()
    } else {
        error.message().to_owned()
    };
    Refusal { cause, ..error.into() }
}

fn base_of(table: &Section, earlier: &Catalog, all: &[Section]) -> Result<Ruleset, Refusal> {
    let Some(entry) = table.entry("base") else { return Ok(Variant::default().into()) };
    let name = entry.text()?;
    earlier.find(name).map_err(|unknown| {
        let base = |table: &Section| {
            let name = table.entry("base")?.text().ok()?;
            all.iter().find(|other| other.name.eq_ignore_ascii_case(name.trim()))
        };
        let chain: Vec<&Section> = std::iter::successors(base(table), |table| base(table)).take(100).collect();
        entry.refuse(match chain.iter().position(|link| link.at == table.at) {
            Some(end) => {
                let names: Vec<_> = chain[..=end].iter().map(|link| link.name).collect();
                format!("the bases go in a circle: {} -> {}", table.name, names.join(" -> "))
            }
            None if chain.is_empty() => format!("base: {unknown}"),
            None => format!("the base '{}' comes later in the file; put its table first", excerpt(name)),
        })
    })
}
