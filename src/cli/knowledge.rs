//! What the engine is given beside its search: tables, a proof and a network.

use std::path::PathBuf;
use std::sync::{Mutex, Once};

use super::common::EngineArgs;
use super::files::Named;
use super::streams::note;
use neutron::engine::Engine;
use neutron::eval::NetworkSource;
use neutron::rules::{Position, Ruleset};
use neutron::search::Score;
use neutron::solve::tables::{Neutreeko, Table, TableKind};

#[derive(Clone, clap::Args)]
pub struct KnowledgeArgs {
    /// The folder of the solved tables [default: where `neutron tables build` puts them]
    #[arg(long, value_name = "DIR")]
    table_path: Option<PathBuf>,
    /// Search even where a table, a built-in proof or a built-in value has the answer
    #[arg(long, conflicts_with = "table_path")]
    no_tables: bool,
    /// Play and analyse from this proof wherever it has the position
    #[arg(long, value_name = "FILE")]
    pub proof_file: Option<PathBuf>,
    /// Evaluate with this network instead of the engine's own
    #[arg(long, value_name = "FILE")]
    eval_file: Option<PathBuf>,
}

impl KnowledgeArgs {
    pub fn engine(&self, resources: EngineArgs) -> anyhow::Result<Engine> {
        let dir =
            Engine::table_folder(self.table_path.clone()).map_err(|error| anyhow::anyhow!("--table-path {error}"))?;
        let mut engine = Engine::new()?;
        engine.set_hash(resources.hash)?;
        engine.set_threads(resources.threads)?;
        engine.set_eval_file(self.eval_file.as_deref())?;
        engine.set_proof_file(self.proof_file.as_deref())?;
        engine.warm_up();
        engine.set_table_path(dir);
        engine.set_use_tables(!self.no_tables);
        Ok(engine)
    }

    pub fn files(&self) -> [Named<'_>; 2] {
        [("--eval-file", self.eval_file.as_deref()), ("--proof-file", self.proof_file.as_deref())]
    }

    /// Gets the engine ready for a game, and says once for each which network plays it, and whether a file or folder
    /// that was named has nothing for it.
    pub fn prepare(&self, engine: &mut Engine, variant: Ruleset) {
        static CHECKED: Mutex<Vec<Ruleset>> = Mutex::new(Vec::new());
        engine.prepare(variant);
        let mut checked = CHECKED.lock().expect("no holder of the lock can panic");
        if checked.contains(&variant) {
            return;
        }
        checked.push(variant);
        let folder = self.table_path.clone().or_else(Engine::default_table_path).filter(|_| !self.no_tables);
        let has_table = folder.and_then(|dir| Table::path_in(&dir, variant)).is_some_and(|path| path.exists());
        if let Some(dir) = self.table_path.as_ref().filter(|_| !has_table && !Neutreeko::solves(variant)) {
            note(format_args!("warning: there is no table for {variant} in {}", dir.display()));
        }
        if let Some(own) = engine.proof_ruleset().filter(|&own| own != variant) {
            note(format_args!("warning: --proof-file is of {}", own.unlike(variant)));
        }
        if let Some(own) = engine.network_mismatch(variant) {
            note(format_args!("warning: --eval-file is for {own}, and is not used in {variant}"));
        }
        if let Some(complaint) = engine.network_complaint(variant) {
            note(format_args!("warning: {complaint}"));
        }
        match engine.network_source(variant) {
            NetworkSource::General if !has_table => note(format_args!(
                "note: playing {variant} with the general evaluation; \
                 `neutron train --variant-path FILE --variant {variant} --time 60` makes it stronger"
            )),
            trained @ NetworkSource::Trained(_) => note(format_args!("note: playing {variant} with {trained}")),
            _ => {}
        }
    }

    /// Says, once, how to get exact values where only a table is missing.
    pub fn suggest_table(&self, position: &Position, score: Score, exact: bool) {
        static SUGGESTED: Once = Once::new();
        let undecided = matches!(score, Score::Centipawns(_)) && !exact;
        if let Some(command) = self.build_command(position).filter(|_| undecided && !self.no_tables) {
            SUGGESTED.call_once(|| note(format_args!("note: for exact values in this game, run `{command}` once")));
        }
    }

    /// The error of `--exact` for a position whose values are not.
    pub fn not_exact(&self, position: &Position) -> String {
        let cause = match self.build_command(position) {
            Some(command) => format!("run `{command}` once"),
            None if TableKind::covering(position).is_none() && !Neutreeko::solves(position.ruleset()) => {
                "no table covers it".to_owned()
            }
            None => "a position that has stood twice may change its table's values, or the table is damaged".to_owned(),
        };
        format!("no exact value for {position}: {cause}")
    }

    /// The command that builds the position's table, if that is missing.
    fn build_command(&self, position: &Position) -> Option<String> {
        let kind = TableKind::covering(position)?;
        let dir = self.table_path.clone().or_else(Engine::default_table_path);
        let path = self.table_path.as_ref().map_or(String::new(), |dir| format!(" --path {dir:?}"));
        let is_built =
            dir.is_some_and(|dir| Table::open_full(&dir, position.ruleset()).is_ok_and(|table| table.is_some()));
        (!is_built).then(|| format!("neutron tables build --variant {kind}{path}"))
    }
}
