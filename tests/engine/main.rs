//! The real binary, driven as harnesses and people drive it.

mod dialogues;
mod faults;
mod process;
mod protocol;
mod shell;
mod solved;
mod training;
