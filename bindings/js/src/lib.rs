//! The WebAssembly build's exports. web/ has the JavaScript around them, and docs/javascript.md is the manual.

mod board;
mod session;
