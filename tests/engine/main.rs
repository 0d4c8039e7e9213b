//! The real binary, driven as harnesses and people drive it.

mod assess;
mod batches;
mod chaos;
mod coaching;
mod data_files;
mod dialogues;
mod faults;
mod outputs;
mod process;
mod promises;
mod proof_files;
mod protocol;
mod records;
mod shell;
mod solve_values;
mod solved;
mod solving;
mod stock;
mod study;
mod teaching;
mod training;
mod variants;
