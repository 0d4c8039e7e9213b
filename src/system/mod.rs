//! What the engine needs of the machine: instruction sets, threads, memory, files and text input.

pub(crate) mod cpu;
pub(crate) mod digest;
pub mod memory;
pub mod output;
pub(crate) mod pacer;
pub(crate) mod pool;
pub mod shard;
#[cfg(not(target_family = "wasm"))]
pub mod signals;
pub mod text;

/// One of the program's folders among the user's data, if the system has a place for that. It may not exist yet.
pub fn data_folder(name: &str) -> Option<std::path::PathBuf> {
    Some(dirs::data_local_dir()?.join("neutron").join(name))
}
