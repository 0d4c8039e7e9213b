//! One WebSocket, one engine process: a message is a line, and either one's end is the other's.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::Router;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::routing::get;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use tokio::process::Child;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::command;
use crate::engine::{Engine, Input, Launcher, Output, Role};

/// A tab needs two or three, and eight at most.
const MAX_ENGINES: usize = 48;
/// How long to wait for something that is about to happen: a process's end, or the place that it frees.
const GRACE: Duration = Duration::from_secs(1);
/// The most that a close frame's reason holds, in bytes (RFC 6455, section 5.5).
const MAX_REASON: usize = 123;

type ToPage = SplitSink<WebSocket, Message>;
type FromPage = SplitStream<WebSocket>;

struct Bridge {
    launcher: Launcher,
    places: Semaphore,
}

pub fn routes(launcher: Launcher) -> Router {
    let bridge = Arc::new(Bridge { launcher, places: Semaphore::new(MAX_ENGINES) });
    let socket = |role| {
        let bridge = Arc::clone(&bridge);
        get(move |upgrade: WebSocketUpgrade| async move {
            upgrade
                .max_frame_size(command::MAX_LENGTH)
                .max_message_size(command::MAX_LENGTH)
                .on_upgrade(move |socket| bridge.serve(socket, role))
        })
    };
    Router::new().route("/engine/rules", socket(Role::Rules)).route("/engine/search", socket(Role::Search))
}

impl Bridge {
    /// A page cannot read why an upgrade failed, so every refusal is a close frame with the reason.
    async fn serve(self: Arc<Self>, socket: WebSocket, role: Role) {
        let (mut to_page, mut from_page) = socket.split();
        if let Err(error) = self.relay(&mut to_page, &mut from_page, role).await {
            let mut reason = format!("{error:#}");
            while reason.len() > MAX_REASON {
                reason.pop();
            }
            let frame = CloseFrame { code: close_code::ERROR, reason: reason.into() };
            // Closing with input unread would reset the connection, and the reason could be lost.
            let farewell = async {
                to_page.send(Message::Close(Some(frame))).await.ok();
                while let Some(Ok(_)) = from_page.next().await {}
            };
            timeout(GRACE, farewell).await.ok();
        }
    }

    async fn relay(&self, to_page: &mut ToPage, from_page: &mut FromPage, role: Role) -> Result<()> {
        let Ok(_place) = timeout(GRACE, self.places.acquire()).await else {
            bail!("{MAX_ENGINES} engines are running already; close another tab");
        };
        let Engine { mut child, mut input, mut output } = self.launcher.start(role).await?;
        let result = tokio::select! {
            result = pass_commands(from_page, &mut input) => result,
            result = pass_answers(&mut output, &mut child, to_page) => result,
        };
        child.kill().await.ok();
        result
    }
}

/// Runs until the page leaves or says something that it may not.
async fn pass_commands(page: &mut FromPage, engine: &mut Input) -> Result<()> {
    while let Some(message) = page.next().await {
        match message.map_err(|error| anyhow::anyhow!("message refused: {error}"))? {
            Message::Text(line) => {
                command::check(&line)?;
                engine.send(&line).await.ok().context("the engine stopped reading its input")?;
            }
            Message::Binary(_) => bail!("commands are text"),
            Message::Close(_) => break,
            Message::Ping(_) | Message::Pong(_) => {}
        }
    }
    Ok(())
}

/// Runs until the engine ends, which it is never asked to.
async fn pass_answers(engine: &mut Output, child: &mut Child, page: &mut ToPage) -> Result<()> {
    while let Some(line) = engine.line().await? {
        page.send(Message::text(line)).await?;
    }
    match timeout(GRACE, child.wait()).await {
        Ok(Ok(status)) => bail!("the engine crashed ({status})"),
        _ => bail!("the engine closed its output"),
    }
}
