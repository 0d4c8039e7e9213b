//! What both formats of table need: checksums, and reading a file in place.
//!
//! Files are read rather than mapped: one that shrinks or a disk that fails is then an error, not a signal.

use std::fs::File;
use std::io;
use std::path::Path;

use super::error::Problem;

pub const CHECKSUM: usize = size_of::<u32>();

/// Appends the checksum of the bytes from `start`. A `seed` ties them to their place in the file.
pub fn seal(bytes: &mut Vec<u8>, start: usize, seed: u32) {
    bytes.extend(checksum(&bytes[start..], seed));
}

/// The bytes before the checksum, if it is right.
pub fn unseal(bytes: &[u8], seed: u32) -> Option<&[u8]> {
    bytes.split_last_chunk().filter(|&(body, &sum)| sum == checksum(body, seed)).map(|(body, _)| body)
}

fn checksum(bytes: &[u8], seed: u32) -> [u8; CHECKSUM] {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

/// Takes the next field from bytes that are known to hold it.
pub fn field<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let (field, rest) = bytes.split_first_chunk().expect("the length was checked");
    *bytes = rest;
    *field
}

/// `None` if there is no such file.
pub fn open(path: &Path) -> Result<Option<File>, Problem> {
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        // Opening a named pipe would wait for a writer.
        Ok(metadata) if !metadata.is_file() => Err(Problem::Foreign),
        _ => Ok(Some(File::open(path)?)),
    }
}

/// The first `N` bytes, which must begin with the magic and the version, and end with their checksum.
pub fn read_start<const N: usize>(file: &File, magic: &[u8; 8], version: u32) -> Result<[u8; N], Problem> {
    let (mut bytes, present) = ([0; N], file.metadata()?.len().min(N as u64) as usize);
    read_at(file, &mut bytes[..present], 0)?;
    let mut rest = &bytes[..];
    if !field::<8>(&mut rest).starts_with(&magic[..present.min(magic.len())]) {
        return Err(Problem::Foreign);
    }
    match u32::from_le_bytes(field(&mut rest)) {
        _ if present < N => Err(Problem::Truncated),
        // A later version may keep its checksum elsewhere.
        found if found != version => Err(Problem::Version { found, known: version }),
        _ => unseal(&bytes, 0).map(|_| bytes).ok_or(Problem::Damaged("the checksum of its header is wrong")),
    }
}

#[cfg(unix)]
pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(windows)]
pub fn read_at(file: &File, mut bytes: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !bytes.is_empty() {
        let read = std::os::windows::fs::FileExt::seek_read(file, bytes, offset)?;
        if read == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        bytes = &mut bytes[read..];
        offset += read as u64;
    }
    Ok(())
}

#[cfg(not(any(unix, windows)))]
pub fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
