//! What must hold of any protocol lines.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::command::{Command, Input, parse};
use super::dialect::Dialect;
use super::options::{self, Setting};
use super::pending::Pending;
use super::{Defaults, Output, Session};
use crate::rules::Color;

/// Each query gets one response. Searches, and options that take memory, threads or files, are only parsed.
pub fn protocol(bytes: &[u8]) {
    let (responses, defaults) = (Arc::new(AtomicUsize::new(0)), Defaults { hash: 1, ..Defaults::default() });
    let counted = Arc::clone(&responses);
    let out = Output::new(move |text| {
        counted.fetch_add(text.lines().filter(|line| line.starts_with("response")).count(), Relaxed);
        Ok(())
    });
    let mut session = Session::new(defaults.clone(), out).unwrap();
    for input in String::from_utf8_lossy(bytes).lines().flat_map(parse) {
        let Input::Command(command) = input else { continue };
        let is_query = match &command {
            Command::Go(Ok(go)) => {
                let limits = go.limits(Color::Black, Dialect::Uci);
                let limited = limits.clock.or(limits.move_time).is_some() || limits.depth.or(limits.mate).is_some();
                assert_eq!(go.is_finite(), !go.infinite && (limited || limits.nodes.is_some()));
                continue;
            }
            Command::Perft(_) | Command::Job(Ok(_)) => continue,
            Command::SetOption { name, value } => match options::parse(&defaults, name, value) {
                Ok(Setting::Variant(_) | Setting::MoveLimit(_)) | Err(_) => false,
                Ok(_) => continue,
            },
            Command::Query(_) | Command::Job(_) | Command::ReadGames | Command::ReadTurns | Command::WritePgn => true,
            _ => false,
        };
        session.obey(Pending::new(command)).unwrap();
        assert_eq!(responses.swap(0, Relaxed), usize::from(is_query));
    }
}
