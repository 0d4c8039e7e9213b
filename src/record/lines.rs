//! Numbered lines of bounded length.

use std::io::{BufRead, Read};

use super::{Fault, MAX_LINE, ReadError};

/// Yields each line without its surrounding space or byte-order mark. It carries on after a line that is too long,
/// and ends after any other fault.
pub struct Lines<R> {
    input: R,
    /// The number of the last line read, from 1.
    pub number: usize,
    /// The bytes read so far.
    pub offset: u64,
    in_long_line: bool,
    failed: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, number: 0, offset: 0, in_long_line: false, failed: false }
    }

    fn read(&mut self) -> Result<Option<String>, Fault> {
        if std::mem::take(&mut self.in_long_line) {
            self.offset += self.input.skip_until(b'\n')? as u64;
        }
        let mut bytes = Vec::new();
        if self.input.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        self.offset += bytes.len() as u64;
        if bytes.contains(&0) {
            return Err(Fault::NotText);
        }
        if bytes.len() > MAX_LINE && !bytes.ends_with(b"\n") {
            self.in_long_line = true;
            return Err(Fault::LongLine);
        }
        Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned()))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<String, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let line = self.read().transpose()?;
        self.number += 1;
        self.failed = line.is_err() && !self.in_long_line;
        Some(line.map_err(|fault| ReadError { line: self.number, fault }))
    }
}
