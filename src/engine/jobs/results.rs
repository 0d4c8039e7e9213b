//! The jobs `results` and `explore`: what some files of games add up to.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Job, JobError};
use crate::engine::Engine;
use crate::record::Numbering;
use crate::record::collection::{
    CollectionError, Explored, GameFiles, Notice, Results, add_up, explore, without_standard_input,
};
use crate::rules::History;
use crate::search::Control;
use crate::stats::Sprt;

/// The most warnings, and the most errors, that a result lists. The job's progress tells them all.
const MOST_NOTICES: usize = 100;

/// Adds up the games in some files, and rates their players. Games that name no variant are of the job's.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ResultsRequest {
    /// PGN, Abstract Play's JSON or typed games.
    #[serde(deserialize_with = "without_standard_input")]
    pub files: Vec<PathBuf>,
    /// A file of more variants that the games may name.
    pub variant_path: Option<PathBuf>,
    /// On which rank the games have White begin.
    pub white_rank: Numbering,
    /// A label such as `latin1`. The default is UTF-8.
    pub encoding: Option<String>,
    /// Tests whether the first of two engines is the stronger.
    pub sprt: Option<Sprt>,
}

/// Shows the turns that some files of games have in the game's last position, and how they scored.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct ExploreRequest(pub GameFiles);

/// What was found in some files, and what was wrong with them. JSON leaves out a list that is empty.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FromFiles<T> {
    /// From the games that could be read.
    #[serde(flatten)]
    pub found: T,
    /// What was assumed or left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The games that could not be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
}

impl Job for ResultsRequest {
    const NAME: &str = "results";
    type Progress = Notice;
    type Output = FromFiles<Results>;

    fn run(
        &self,
        _: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(&Notice),
    ) -> Result<Self::Output, JobError> {
        let Self { files, variant_path, white_rank, encoding, sprt } = self.clone();
        let files = GameFiles { files, variant_path, white_rank, encoding };
        with_notices(progress, |tell| add_up(&files, game.start().ruleset(), sprt, &|| control.is_stopped(), tell))
    }
}

impl Job for ExploreRequest {
    const NAME: &str = "explore";
    type Progress = Notice;
    type Output = FromFiles<Explored>;

    fn run(
        &self,
        _: &mut Engine,
        game: &History,
        control: &Control,
        progress: &mut dyn FnMut(&Notice),
    ) -> Result<Self::Output, JobError> {
        with_notices(progress, |tell| explore(&self.0, game.position(), &|| control.is_stopped(), tell))
    }
}

fn with_notices<T>(
    progress: &mut dyn FnMut(&Notice),
    work: impl FnOnce(&mut dyn FnMut(Notice)) -> Result<T, CollectionError>,
) -> Result<FromFiles<T>, JobError> {
    let (mut warnings, mut errors) = (Vec::new(), Vec::new());
    let found = work(&mut |notice| {
        progress(&notice);
        let (list, text) = match notice {
            Notice::Warning(text) => (&mut warnings, text),
            Notice::Error(text) => (&mut errors, text),
        };
        if list.len() < MOST_NOTICES {
            list.push(text);
        }
    });
    match found {
        Ok(found) => Ok(FromFiles { found, warnings, errors }),
        Err(CollectionError::Stopped) => Err(JobError::Stopped),
        Err(CollectionError::Invalid(problem)) => Err(JobError::Invalid(problem)),
        // A caller that does not follow the progress would never learn why.
        Err(error) if !errors.is_empty() => Err(JobError::failed(format!("{error} (first fault: {})", errors[0]))),
        Err(error) => Err(JobError::failed(error)),
    }
}
