//! Other people's text: reading it in bounded lines, and quoting it in messages.

use std::io::{self, BufRead, Read};

/// The most bytes in one line of any input.
pub const MAX_LINE: usize = 1 << 20;

/// The error for a line of more than [`MAX_LINE`] bytes.
#[derive(Debug, thiserror::Error)]
#[error("the line is longer than {} MiB", MAX_LINE >> 20)]
pub struct LongLine;

/// One line of input.
pub struct InputLine {
    /// Without surrounding space or a byte-order mark.
    pub text: String,
    /// How much of the input it took.
    pub bytes: usize,
    /// Whether it goes on past [`MAX_LINE`]. The rest is then still to be read.
    pub cut: bool,
}

/// `None` at the end of the input.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<InputLine>> {
    let mut raw = Vec::new();
    let bytes = input.take(MAX_LINE as u64 + 1).read_until(b'\n', &mut raw)?;
    let text = String::from_utf8_lossy(&raw).trim_start_matches('\u{feff}').trim().to_owned();
    Ok((bytes > 0).then(|| InputLine { text, bytes, cut: bytes > MAX_LINE && !raw.ends_with(b"\n") }))
}

/// The start of a text, fit to be quoted in a one-line message.
pub fn excerpt(text: &str) -> String {
    shortened(text, 40)
}

/// The same, with at most so many characters.
pub fn shortened(text: &str, most: usize) -> String {
    text.chars().take(most).map(printable).chain(text.chars().nth(most).map(|_| '…')).collect()
}

/// A space in place of a control character.
pub fn printable(c: char) -> char {
    if c.is_control() { ' ' } else { c }
}
