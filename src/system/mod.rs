//! What the engine needs of the machine: instruction sets, memory, files and text input.

pub(crate) mod cpu;
pub(crate) mod digest;
pub mod memory;
pub mod output;
pub(crate) mod pacer;
pub mod shard;
#[cfg(not(target_family = "wasm"))]
pub mod signals;
pub mod text;

/// WebAssembly has none. Testing this keeps the code that shares out work from a page's download.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// One of the program's folders among the user's data, if the system has a place for that. It may not exist yet.
pub fn data_folder(name: &str) -> Option<std::path::PathBuf> {
    Some(dirs::data_local_dir()?.join("neutron").join(name))
}
