//! Text files as numbered lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Fault, ReadError};
use crate::system::text::{self, InputLine};

/// Opens a text file, or standard input for `-`. Unless an encoding or a byte-order mark says otherwise it is UTF-8.
pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<impl BufRead + Send + use<>> {
    let bytes: Box<dyn Read + Send> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).build(bytes)))
}

/// Yields each line, and ends after a fault.
pub struct Lines<R> {
    input: R,
    /// The number of the last line read, from 1.
    pub number: usize,
    /// The bytes read so far.
    pub offset: u64,
    failed: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, number: 0, offset: 0, failed: false }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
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
