//! Writing to standard output and error when they may be closed or full.

use std::fmt::Display;
use std::io::{self, Write};

use clap::error::ErrorKind;
use indicatif::{ProgressBar, ProgressStyle};

use neutron::protocol::Output;

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(line: impl Display) {
    writeln!(io::stderr(), "{line}").unwrap_or_default();
}

/// Shows its latest message on a terminal. A long one wraps, since its end often says the most.
pub fn status_line() -> ProgressBar {
    ProgressBar::no_length().with_style(ProgressStyle::with_template("{msg}").expect("the template is valid"))
}

/// For a command with work to finish beside its output: a reader that has seen enough must not cut that short.
pub fn even_if_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// For a protocol session, or a command that answers as one does.
pub fn standard_output() -> Output {
    Output::new(|lines| io::stdout().write_all(lines.as_bytes()))
}

/// Ends as clap does, for what it cannot check.
pub fn bad_usage(problem: String) -> ! {
    clap::Error::raw(ErrorKind::ValueValidation, problem + "\n").exit()
}
