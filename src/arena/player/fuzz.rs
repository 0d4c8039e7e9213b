//! What must hold of any answer from an engine, and any settings for one.

use std::time::Duration;

use super::reply::{BestMove, Info, Reply, ReplyParser};
use super::spec::EngineSpec;

/// What an engine says can add no command and no control character, and a score keeps its sign.
pub fn replies(bytes: &[u8]) {
    let mut parser = ReplyParser::default();
    for reply in String::from_utf8_lossy(bytes).lines().filter_map(|line| parser.hear(line)) {
        match reply {
            Reply::Option(option) => {
                assert!(option.command("5").ok().flatten().is_none_or(|line| line.lines().count() == 1))
            }
            Reply::Complaint(cause) => assert!(!cause.contains(char::is_control)),
            Reply::BestMove(BestMove { info: Info { score: Some(score), .. }, .. }) => {
                assert_eq!(score.to_string().starts_with('-'), score.centipawns() < 0);
            }
            _ => {}
        }
    }
}

/// Settings that are accepted give a clock that runs, and fit on a line.
pub fn settings(bytes: &[u8]) {
    let words = String::from_utf8_lossy(bytes).split_terminator(' ').map(String::from).collect();
    for engine in EngineSpec::roster(&EngineSpec::default(), &[words]).unwrap_or_default() {
        engine.limits.clock().iter_mut().for_each(|clock| clock.charge(Duration::from_secs(1)));
        assert!(!engine.describe().contains(char::is_control));
    }
}
