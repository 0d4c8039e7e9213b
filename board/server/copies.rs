//! Copies of the page's saved games in the user's data folder, since a browser may clear its own.
//!
//! None is ever sent back: the server has no login, so other users of the computer could read them.

use std::fs;
use std::io::{self, Write};

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::routing::get;
use neutron::system::data_folder;
use neutron::system::output::{OutputFile, Replace};
use sha2::{Digest, Sha256};
use tokio::sync::Mutex;

/// More than a browser stores for one address.
const MAX_LENGTH: usize = 16 << 20;

pub fn routes() -> Router {
    let socket = |upgrade: WebSocketUpgrade| async { upgrade.max_message_size(MAX_LENGTH).on_upgrade(serve) };
    Router::new().route("/copies", get(socket))
}

async fn serve(mut socket: WebSocket) {
    // Two tabs may send the same game.
    static WRITING: Mutex<()> = Mutex::const_new(());
    let mut has_warned = false;
    while let Some(Ok(message)) = socket.recv().await {
        let Message::Text(text) = message else { continue };
        let _alone = WRITING.lock().await;
        if let Ok(Err(error)) = tokio::task::spawn_blocking(move || obey(&text)).await
            && !std::mem::replace(&mut has_warned, true)
        {
            writeln!(io::stderr(), "warning: a game has no copy outside the browser: {error:#}").unwrap_or_default();
        }
    }
}

/// The first line names a game. The rest is its file, or nothing if the game has been removed.
fn obey(message: &str) -> Result<()> {
    let (name, content) = message.split_once('\n').unwrap_or((message, ""));
    let folder = data_folder("board").context("the system has no data folder for this user")?;
    let mut private = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
    private.recursive(true).create(&folder).with_context(|| folder.display().to_string())?;
    let path = folder.join(format!("{:.16x}.json", Sha256::digest(name)));
    if fs::read(&path).unwrap_or_default() != content.as_bytes() {
        let file = OutputFile::claim(&path, Replace::Anything)?;
        if content.is_empty() { file.remove() } else { file.write(content.as_bytes()) }?;
    }
    Ok(())
}
