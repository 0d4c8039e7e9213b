//! The WebAssembly build's exports. ../engine has the JavaScript around them, and docs/javascript.md is the manual.

mod board;
mod data;
mod session;
