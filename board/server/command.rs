//! What a page may say to an engine.

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

/// The longest command, in bytes: room for a game of 6,000 turns.
pub const MAX_LENGTH: usize = 64 << 10;

/// The jobs that a page may ask for, and the fields that it may give them.
const JOBS: [(&str, &[&str]); 4] = [
    ("search", &["depth", "movetime", "clock", "increment", "infinite", "multipv", "searchmoves"]),
    ("solve", &["movetime"]),
    ("review", &["depth", "movetime", "result", "opening"]),
    ("puzzles", &["count", "games", "seed", "theme", "difficulty"]),
];

/// Passes one line that plays or analyses. Whatever names a file or claims memory or threads stays with the person who
/// started the server.
pub fn check(line: &str) -> Result<()> {
    ensure!(line.bytes().all(|byte| matches!(byte, b' '..=b'~')), "a command is one line of printable ASCII");
    let is_allowed = match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        ["isready" | "uginewgame" | "stop"] | ["position" | "query" | "define" | "text", ..] => true,
        ["job", ..] => is_allowed_job(line).unwrap_or(false),
        ["setoption", "name", "Variant", "value", _] | ["setoption", "name", "Skill", "Level", "value", _] => true,
        ["setoption", "name", "Move", "Limit", "value", _] => true,
        ["setoption", "name", "Use", "Tables", "value", "false"] => true,
        _ => false,
    };
    ensure!(is_allowed, "the page may not send that command");
    Ok(())
}

fn is_allowed_job(line: &str) -> Option<bool> {
    let (name, request) = line.strip_prefix("job ")?.split_once(' ')?;
    let (_, allowed) = JOBS.iter().find(|job| job.0 == name)?;
    let fields: Map<String, Value> = serde_json::from_str(request).ok()?;
    Some(fields.keys().all(|field| allowed.contains(&field.as_str())))
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn passes_what_the_page_needs() {
        for line in [
            "isready",
            "position fen ppppp/5/2*2/5/PPPPP w p 1 moves b1b4 c3d2,b5a4",
            r#"job search {"movetime":100}"#,
            "query moves",
            "define small = { start = 'ppp/3/1*1/3/PPP w p 1' }",
            "setoption name Variant value neutralking-ko",
            "setoption name Skill Level value 3",
        ] {
            assert!(check(line).is_ok(), "{line}");
        }
    }

    #[test]
    fn refuses_other_options_and_second_lines() {
        for line in [
            "",
            "quit",
            "setoption name Table Path value tables",
            "setoption name Variant Path value variants.toml",
            "setoption name Hash value 1000000",
            "setoption name Variant value neutron name Table Path value tables",
            "unknown setoption name Table Path value tables",
            r#"job solve {"proof":"a.proof"}"#,
            r#"job solve {"movetime":1,"hash":1000000}"#,
            "job train {}",
            "solve hash 1000000",
            "stop\nquit",
            "stop\rquit",
            "stop\0quit",
            "stop\u{85}quit",
            "stop\u{2028}quit",
        ] {
            assert!(check(line).is_err(), "{line:?}");
        }
    }
}
