//! Variants that users define: in a file, in a record's tag, or by a protocol command. docs/variants.md has the format.

mod definition;
mod file;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use definition::{definition, own_definition, parse_definition};
pub use file::{VariantsError, VariantsFileError};

use crate::rules::{Ruleset, UnknownVariant};
use crate::system::text::excerpt;

/// The most variants beside the built-in ones.
const MAX_VARIANTS: usize = 1000;

/// The built-in variants and some more, by name. The default has just the built-in ones.
///
/// ```
/// let catalog = neutron::Catalog::parse("[small]\nstart = 'ppp/3/1*1/3/PPP w p 1'")?;
/// let small = catalog.find("small")?;
/// assert_eq!((small.files(), small.ranks()), (3, 5));
/// assert_eq!(small.start().perft(1), 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    defined: Arc<Vec<Ruleset>>,
    /// The file that they came from.
    path: Option<PathBuf>,
}

impl Catalog {
    /// The variants file, if they came from one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The built-in variants, then the others.
    pub fn all(&self) -> impl Iterator<Item = Ruleset> + Clone {
        Ruleset::built_in().chain(self.defined.iter().copied())
    }

    /// A variant by its name, in any letter case.
    pub fn find(&self, name: &str) -> Result<Ruleset, UnknownVariant> {
        Ruleset::named(name, self.all())
    }

    /// Also by its title, and whatever the spaces and hyphens, as a record may name it.
    pub(crate) fn find_loosely(&self, name: &str) -> Result<Ruleset, UnknownVariant> {
        let bare = |text: &str| text.to_lowercase().replace('×', "x").replace(|c: char| !c.is_alphanumeric(), "");
        let is_meant = |ruleset: &Ruleset| [ruleset.name(), ruleset.title()].map(bare).contains(&bare(name));
        self.find(name).or_else(|unknown| self.all().find(is_meant).ok_or(unknown))
    }

    /// Adds a variant, in place of a defined one of the same name.
    pub(crate) fn add(&mut self, ruleset: Ruleset) -> Result<(), String> {
        let is_namesake = |other: &Ruleset| other.name().eq_ignore_ascii_case(ruleset.name());
        if Ruleset::built_in().any(|other| is_namesake(&other)) {
            return Err(format!("the name '{}' is taken by a built-in variant", excerpt(ruleset.name())));
        }
        let defined = Arc::make_mut(&mut self.defined);
        match defined.iter().position(is_namesake) {
            Some(place) => defined[place] = ruleset,
            None if defined.len() == MAX_VARIANTS => {
                return Err(format!("there may be {MAX_VARIANTS} variants at most"));
            }
            None => defined.push(ruleset),
        }
        Ok(())
    }
}
