//! The live file of a match, for the page that follows it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;

/// Far more than the standings and the current games of any match.
const MAX_SIZE: u64 = 16 << 20;

pub fn routes(file: PathBuf) -> Router {
    Router::new().route("/live.json", get(move || std::future::ready(answer(&file))))
}

/// The match replaces the file as a whole, so it is opened by name each time.
fn answer(path: &Path) -> Response {
    match read(path) {
        Ok(bytes) => ([(CONTENT_TYPE, "application/json")], bytes).into_response(),
        // The match has not begun.
        Err(error) if error.kind() == ErrorKind::NotFound => StatusCode::NO_CONTENT.into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{}: {error}", path.display())).into_response(),
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_SIZE {
        return Err(io::Error::other(format!("it is over {} MiB, and so is no live file", MAX_SIZE >> 20)));
    }
    let mut bytes = Vec::new();
    file.take(MAX_SIZE).read_to_end(&mut bytes)?;
    Ok(bytes)
}
