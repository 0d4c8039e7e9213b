//! Keeps a command from writing over a file that it also reads, or writes under another name.

use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{LOCK, PARTIAL, is_special, resolve, with_suffix};

/// What the user calls a file, such as a flag, and the file if it was given.
pub type Named<'a> = (&'a str, Option<&'a Path>);

/// Two names of one file, which is to be written under at least one of them.
#[derive(Debug, thiserror::Error)]
#[error("{0} and {1} are the same file")]
pub struct SameFile(String, String);

/// A regular file. Devices, terminals and pipes have no identity here, since sharing one overwrites nothing.
#[derive(PartialEq)]
enum Identity {
    Open(Handle),
    /// Where a file is that cannot be opened, or where it will be.
    Place(PathBuf),
}

/// Fails if an output, or a helper file of one, is also an input or another output. Call it before opening any.
///
/// The input `-` is standard input. Standard output and standard error are always outputs, and may share a file.
pub fn keep_apart(inputs: &[Named], outputs: &[Named]) -> Result<(), SameFile> {
    let stream = |name: &str, handle| Some((name.to_owned(), Identity::of_stream(handle)?));
    let file = |&(flag, path): &Named| Some((format!("{flag} {}", path?.display()), Identity::of_path(path?)?));
    let helper = |&(flag, path): &Named, suffix| {
        let helper = with_suffix(&resolve(path.filter(|path| !is_special(path))?).ok()?, suffix);
        Some((format!("the helper file of {flag} {}", path?.display()), Identity::of_path(&helper)?))
    };
    let refuse_among = |(name, identity): &(String, Identity), others: &[(String, Identity)]| {
        let same = others.iter().find(|(_, other)| other == identity);
        same.map_or(Ok(()), |(other, _)| Err(SameFile(name.clone(), other.clone())))
    };

    let streams = [stream("standard output", Handle::stdout()), stream("standard error", Handle::stderr())];
    let mut written: Vec<_> = streams.into_iter().flatten().collect();
    for output in outputs.iter().flat_map(|named| [file(named), helper(named, LOCK), helper(named, PARTIAL)]).flatten()
    {
        refuse_among(&output, &written)?;
        written.push(output);
    }
    // One at a time, since there may be more inputs than a process can hold open.
    let input = |named: &Named| match named.1 == Some(Path::new("-")) {
        true => stream("standard input", Handle::stdin()),
        false => file(named),
    };
    inputs.iter().filter_map(input).try_for_each(|input| refuse_among(&input, &written))
}

impl Identity {
    fn of_stream(handle: io::Result<Handle>) -> Option<Self> {
        handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|data| data.is_file())).map(Self::Open)
    }

    fn of_path(path: &Path) -> Option<Self> {
        // Before opening it, which waits for a writer if it is a named pipe.
        if is_special(path) {
            return None;
        }
        let Ok(handle) = Handle::from_path(path) else {
            let (place, ignores_case) = (resolve(path).ok()?, cfg!(any(windows, target_os = "macos")));
            return Some(Self::Place(if ignores_case { place.as_os_str().to_ascii_lowercase().into() } else { place }));
        };
        Self::of_stream(Ok(handle))
    }
}
