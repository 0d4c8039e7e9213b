//! The keywords of `Engine` and `configure`.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::{invalid, keywords, whole};
use neutron::{Engine, EngineError};

const OPTIONS: &[&str] =
    &["threads", "hash", "skill_level", "seed", "table_path", "use_tables", "eval_file", "proof_file"];

pub type Setting = Box<dyn FnOnce(&mut Engine) -> Result<(), EngineError> + Send>;

pub fn settings(options: &Bound<PyDict>) -> PyResult<Vec<Setting>> {
    keywords(options, OPTIONS)?.iter().map(|(name, value)| setting(name, value)).collect()
}

fn setting(name: &str, value: &Bound<PyAny>) -> PyResult<Setting> {
    fn with<T: Send + 'static>(value: T, set: fn(&mut Engine, T) -> Result<(), EngineError>) -> Setting {
        Box::new(move |engine| set(engine, value))
    }
    fn surely<T: Send + 'static>(value: T, set: fn(&mut Engine, T)) -> Setting {
        Box::new(move |engine| {
            set(engine, value);
            Ok(())
        })
    }
    let path = || value.extract::<Option<PathBuf>>();
    Ok(match name {
        "threads" => with(whole(name, value, 1..=Engine::MAX_THREADS as u64)? as usize, Engine::set_threads),
        "hash" => with(whole(name, value, 1..=Engine::MAX_HASH as u64)? as usize, Engine::set_hash),
        "skill_level" => surely(whole(name, value, 0..=Engine::MAX_SKILL_LEVEL.into())? as u8, Engine::set_skill_level),
        "seed" => surely(whole(name, value, 0..=u64::MAX)?, Engine::set_seed),
        "use_tables" => surely(value.extract()?, Engine::set_use_tables),
        "eval_file" => with(path()?, |engine, path| engine.set_eval_file(path.as_deref())),
        "proof_file" => with(path()?, |engine, path| engine.set_proof_file(path.as_deref())),
        "table_path" => {
            let dir = Engine::table_folder(path()?).map_err(|error| invalid(format!("table_path {error}")))?;
            surely(dir, Engine::set_table_path)
        }
        _ => unreachable!("{name} is a known keyword"),
    })
}
