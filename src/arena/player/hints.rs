//! The likely cures for an engine that does not start or answer.

use std::io::{self, ErrorKind};

use super::EngineSpec;

/// Most languages hold output back when it goes to a pipe, so a bot that works in a terminal falls silent here.
pub const FLUSH: &str = "an engine must flush its output after each line (in Python: print(..., flush=True))";

/// ENOEXEC, or its like on Windows. The standard library has no kind for it.
const NOT_A_PROGRAM: i32 = if cfg!(windows) { 193 } else { 8 };
/// ENFILE and EMFILE, likewise.
const OUT_OF_FILES: &[i32] = if cfg!(windows) { &[4] } else { &[23, 24] };

/// Whether the system has run out of something, whichever engine had asked for it.
pub fn is_shortage(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::OutOfMemory)
        || error.raw_os_error().is_some_and(|code| OUT_OF_FILES.contains(&code))
}

pub fn for_failed_start(spec: &EngineSpec, error: &io::Error) -> Option<String> {
    let program = spec.program.to_string_lossy();
    let exists = spec.program.is_file();
    let interpreter = format!("name its interpreter, as in cmd=python3 args={program}");
    Some(match error.kind() {
        _ if spec.dir.as_ref().is_some_and(|dir| !dir.is_dir()) => "dir= names no folder".into(),
        _ if error.raw_os_error() == Some(NOT_A_PROGRAM) => format!("if it is a script, {interpreter}"),
        ErrorKind::PermissionDenied if exists && cfg!(unix) => format!("run chmod +x {program}, or {interpreter}"),
        ErrorKind::NotFound if exists && spec.file().is_none() => format!("for the file here, write cmd=./{program}"),
        ErrorKind::NotFound if exists => "the file is there, so check its #! line and that its lines end in LF".into(),
        ErrorKind::NotFound => {
            let (first, rest) = program.split_once(' ')?;
            format!("cmd= is the program alone, so write cmd={first} args=\"{rest}\"")
        }
        _ => return None,
    })
}
