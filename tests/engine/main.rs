//! The real binary, driven as harnesses and people drive it.

mod chaos;
mod dialogues;
mod faults;
mod outputs;
mod process;
mod promises;
mod protocol;
mod shell;
mod solved;
mod solving;
mod study;
mod teaching;
mod training;
mod variants;
