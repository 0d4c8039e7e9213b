//! Text files as numbered lines, among which JSON objects may stand.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Fault, MAX_GAME, ReadError};
use crate::system::text::{self, InputLine};

/// How far the start of a JSON object may be spread out.
const MAX_LOOKAHEAD: usize = 4096;

/// Opens a text file, or standard input for `-`. Unless an encoding or a byte-order mark says otherwise it is UTF-8.
pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<impl BufRead + Send + use<>> {
    let bytes: Box<dyn Read + Send> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).build(bytes)))
}

/// Yields each line, and ends after a fault.
pub(crate) struct LineReader<R> {
    input: Lookahead<R>,
    /// The number of the last line read, from 1.
    pub number: usize,
    /// The bytes of the lines read so far.
    pub offset: u64,
    in_json_array: bool,
    failed: bool,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(input: R) -> Self {
        let input = Lookahead { seen: VecDeque::new(), rest: input };
        Self { input, number: 0, offset: 0, in_json_array: false, failed: false }
    }

    /// The next JSON object with its first line, if one comes next, alone or in an array. An array is never held whole,
    /// so it may be of any length and on one line.
    pub(super) fn json_object(&mut self) -> Result<Option<(usize, Box<RawValue>)>, Fault> {
        if self.in_json_array {
            self.in_json_array = match self.skip_space()? {
                Some(b',') => true,
                Some(b']') => false,
                _ => return Err(self.bad_json(0, "a comma or ] must follow each game")),
            };
            self.input.consume(1);
        }
        if !self.in_json_array {
            let Some(start) = self.json_start()? else { return Ok(None) };
            self.input.consume(start);
            self.in_json_array = self.input.peek(0)? == Some(b'[');
            self.input.consume(self.in_json_array.into());
        }
        self.skip_space()?;
        let mut limited = (&mut self.input).take(MAX_GAME as u64);
        match Box::<RawValue>::deserialize(&mut serde_json::Deserializer::from_reader(&mut limited)) {
            Ok(object) => {
                let line = self.number + 1;
                self.number += object.get().matches('\n').count();
                Ok(Some((line, object)))
            }
            Err(_) if limited.limit() == 0 => Err(Fault::LongGame),
            Err(error) => {
                let place = format!(" at line {} column {}", error.line(), error.column());
                Err(self.bad_json(error.line().saturating_sub(1), error.to_string().trim_end_matches(&place)))
            }
        }
    }

    /// Where on this line `{"name":` or `[{"name":` begins, with any space between its parts. No tag looks like that.
    fn json_start(&mut self) -> io::Result<Option<usize>> {
        const INDENT: &[u8] = " \t\u{feff}".as_bytes();
        const SPACE: &[u8] = b" \t\r\n";
        let start = self.input.skip(0, |byte| INDENT.contains(&byte))?;
        let mut at = start;
        if self.input.peek(at)? == Some(b'[') {
            at = self.input.skip(at + 1, |byte| SPACE.contains(&byte))?;
        }
        for (index, mark) in b"{\"\":".iter().enumerate() {
            if self.input.peek(at)? != Some(*mark) {
                return Ok(None);
            }
            at = self
                .input
                .skip(at + 1, |byte| if index == 1 { !b"\"\n".contains(&byte) } else { SPACE.contains(&byte) })?;
        }
        Ok(Some(start))
    }

    /// Returns the next byte that is no space, and leaves it to be read.
    fn skip_space(&mut self) -> io::Result<Option<u8>> {
        while let Some(space) = self.input.peek(0)?.filter(u8::is_ascii_whitespace) {
            self.number += usize::from(space == b'\n');
            self.input.consume(1);
        }
        self.input.peek(0)
    }

    fn bad_json(&mut self, lines_ahead: usize, cause: &str) -> Fault {
        self.number += lines_ahead + 1;
        Fault::BadJson(cause.to_owned())
    }
}

impl<R: BufRead> Iterator for LineReader<R> {
    type Item = Result<String, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let line = match text::read_line(&mut self.input).transpose()? {
            Ok(InputLine { text, .. }) if text.contains('\r') => Err(Fault::BareReturn),
            Ok(InputLine { cut: true, .. }) => Err(Fault::LongLine),
            Ok(InputLine { text, bytes, .. }) => {
                self.offset += bytes as u64;
                Ok(text)
            }
            Err(error) => Err(error.into()),
        };
        (self.number, self.failed) = (self.number + 1, line.is_err());
        Some(line.map_err(|fault| ReadError { line: self.number, fault }))
    }
}

/// An input whose next bytes can be looked at before they are read.
struct Lookahead<R> {
    seen: VecDeque<u8>,
    rest: R,
}

impl<R: BufRead> Lookahead<R> {
    fn peek(&mut self, index: usize) -> io::Result<Option<u8>> {
        while self.seen.len() <= index {
            let Some(byte) = (&mut self.rest).bytes().next().transpose()? else { return Ok(None) };
            self.seen.push_back(byte);
        }
        Ok(Some(self.seen[index]))
    }

    /// The index of the first byte from `index` on that is not to be skipped.
    fn skip(&mut self, mut index: usize, is_skipped: impl Fn(u8) -> bool) -> io::Result<usize> {
        while index < MAX_LOOKAHEAD && self.peek(index)?.is_some_and(&is_skipped) {
            index += 1;
        }
        Ok(index)
    }
}

impl<R: BufRead> Read for Lookahead<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.seen.is_empty() { self.rest.read(buffer) } else { self.seen.read(buffer) }
    }
}

impl<R: BufRead> BufRead for Lookahead<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.seen.is_empty() { self.rest.fill_buf() } else { self.seen.fill_buf() }
    }

    fn consume(&mut self, count: usize) {
        if self.seen.is_empty() { self.rest.consume(count) } else { self.seen.consume(count) }
    }
}
