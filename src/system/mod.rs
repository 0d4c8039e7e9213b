//! What the engine needs of the machine: instruction sets, memory, files and text input.
#![allow(missing_docs)]

pub(crate) mod cpu;
pub mod memory;
pub mod output;
pub mod pacer;
pub mod shard;
pub mod staged;
pub mod text;
