//! What a page may say to an engine.

use anyhow::{Result, bail, ensure};

/// The longest command, in bytes: room for a game of 6,000 turns.
pub const MAX_LENGTH: usize = 64 << 10;

/// Passes one line that plays or analyses. Options that name a file or claim memory or threads stay
/// with the person who started the server.
pub fn check(line: &str) -> Result<()> {
    ensure!(line.bytes().all(|byte| matches!(byte, b' '..=b'~')), "a command is one line of printable ASCII");
    match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        ["isready" | "uginewgame" | "stop"] | ["position" | "go" | "query" | "define" | "text", ..] => Ok(()),
        ["review" | "solve" | "puzzle", ..] => Ok(()),
        ["setoption", "name", "Variant" | "MultiPV", "value", _] => Ok(()),
        ["setoption", "name", "Skill", "Level", "value", _]
        | ["setoption", "name", "Use", "Tables", "value", "false"] => Ok(()),
        _ => bail!("the page may not send that command"),
    }
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn passes_what_the_page_needs() {
        for line in [
            "isready",
            "position fen ppppp/5/2*2/5/PPPPP w p 1 moves b1b4 c3d2,b5a4",
            "go movetime 100",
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
            "go\nquit",
            "go\rquit",
            "go\0quit",
            "go\u{85}quit",
            "go\u{2028}quit",
        ] {
            assert!(check(line).is_err(), "{line:?}");
        }
    }
}
