//! What a release offered and stored must keep working. `tests/data/released/` has a folder for each, whose files that
//! release's own programs made. None of them may ever change.

mod interface;
mod stored;

use std::path::{Path, PathBuf};

fn released(release: &str, file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/released").join(release).join(file)
}
