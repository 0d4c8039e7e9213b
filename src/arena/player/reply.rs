//! What an engine says, as far as a referee cares.

use std::fmt;
use std::str::FromStr;
use std::time::Instant;

use crate::system::text::shortened;

/// The language in which an engine is spoken to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// The Universal Game Interface.
    Ugi,
    /// The Universal Chess Interface.
    Uci,
}

#[derive(Debug)]
pub enum Reply {
    Name(String),
    Option(EngineOption),
    Greeted(Protocol),
    Ready,
    BestMove(BestMove),
    /// An `info string error` line.
    Complaint(String),
}

#[derive(Debug)]
pub struct BestMove {
    pub mv: String,
    pub ponder: Option<String>,
    pub info: Info,
    pub at: Instant,
}

/// The last score of the best line that was not a mere bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Info {
    pub score: Option<ReportedScore>,
    pub depth: Option<u32>,
}

/// From the mover's side, in the engine's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReportedScore {
    Cp(i32),
    Mate(i32),
}

#[derive(Debug, PartialEq)]
pub struct EngineOption {
    pub name: String,
    kind: OptionKind,
}

#[derive(Debug, PartialEq)]
enum OptionKind {
    Check,
    Spin { min: i64, max: i64 },
    Combo(Vec<String>),
    Button,
    Text,
}

/// Keeps `info` lines back, and hands their gist over with the move.
#[derive(Default)]
pub struct ReplyParser {
    info: Info,
}

impl ReplyParser {
    pub fn hear(&mut self, line: &str) -> Option<Reply> {
        let mut words = line.split_whitespace();
        match words.next()? {
            "ugiok" => Some(Reply::Greeted(Protocol::Ugi)),
            "uciok" => Some(Reply::Greeted(Protocol::Uci)),
            "readyok" => Some(Reply::Ready),
            "id" if words.next() == Some("name") => Some(Reply::Name(words.collect::<Vec<_>>().join(" "))),
            "option" => EngineOption::parse(&words.collect::<Vec<_>>()).map(Reply::Option),
            "bestmove" => Some(Reply::BestMove(BestMove {
                at: Instant::now(),
                mv: words.next().unwrap_or_default().to_owned(),
                ponder: words.skip_while(|&word| word != "ponder").nth(1).map(String::from),
                info: std::mem::take(&mut self.info),
            })),
            "info" => match line.strip_prefix("info string error") {
                Some(cause) => Some(Reply::Complaint(shortened(cause.trim_start_matches([':', ' ']), 300))),
                None => {
                    self.info = Info::parse(words, self.info).unwrap_or(self.info);
                    None
                }
            },
            _ => None,
        }
    }
}

impl Info {
    /// `None` unless the line gives the best line's score in full.
    fn parse<'a>(mut words: impl Iterator<Item = &'a str>, last: Self) -> Option<Self> {
        let mut info = Self { score: None, ..last };
        while let Some(word) = words.next() {
            match word {
                "string" => break,
                "lowerbound" | "upperbound" => return None,
                "multipv" if words.next() != Some("1") => return None,
                "depth" => info.depth = words.next()?.parse().ok(),
                "cp" => info.score = words.next()?.parse().ok().map(ReportedScore::Cp),
                "mate" => info.score = words.next()?.parse().ok().map(ReportedScore::Mate),
                _ => {}
            }
        }
        info.score.map(|_| info)
    }
}

impl ReportedScore {
    /// A proven result outweighs any score.
    pub fn centipawns(self) -> i64 {
        match self {
            Self::Cp(cp) => cp.into(),
            Self::Mate(1..) => i64::MAX,
            Self::Mate(_) => -i64::MAX,
        }
    }
}

impl EngineOption {
    fn parse(words: &[&str]) -> Option<Self> {
        let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
        let number = |key| rest.windows(2).find(|pair| pair[0] == key)?[1].parse().ok();
        let kind = match *rest.get(1)? {
            "check" => OptionKind::Check,
            "spin" => {
                OptionKind::Spin { min: number("min").unwrap_or(i64::MIN), max: number("max").unwrap_or(i64::MAX) }
            }
            "combo" => OptionKind::Combo(rest.split(|&word| word == "var").skip(1).map(|var| var.join(" ")).collect()),
            "button" => OptionKind::Button,
            _ => OptionKind::Text,
        };
        Some(Self { name: name.strip_prefix(&["name"])?.join(" "), kind })
    }

    /// The command that sets this option, if the engine allows the value. A button set to `false` needs none.
    pub fn command(&self, value: &str) -> Result<Option<String>, String> {
        let name = &self.name;
        let refuse = |allowed: &str| format!("option {name} takes {allowed}, not \"{value}\"");
        let spelled = |choices: &[String]| {
            let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
            choice.cloned().ok_or_else(|| refuse(&shortened(&choices.join(" or "), 300)))
        };
        let value = match &self.kind {
            OptionKind::Button if value.eq_ignore_ascii_case("false") => return Ok(None),
            OptionKind::Button => return Ok(Some(format!("setoption name {name}"))),
            OptionKind::Check => spelled(&["true".into(), "false".into()])?,
            OptionKind::Combo(choices) if !choices.is_empty() => spelled(choices)?,
            OptionKind::Spin { min, max } if !value.parse::<i64>().is_ok_and(|n| (*min..=*max).contains(&n)) => {
                return Err(refuse(&format!("a whole number from {min} to {max}")));
            }
            _ => value.to_owned(),
        };
        Ok(Some(format!("setoption name {name} value {value}")))
    }
}

impl fmt::Display for ReportedScore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Cp(cp) => write!(f, "{:+.2}", f64::from(cp) / 100.0),
            Self::Mate(n) => write!(f, "{}M{}", if n > 0 { '+' } else { '-' }, n.unsigned_abs()),
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Ugi { "ugi" } else { "uci" })
    }
}

impl FromStr for Protocol {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        [Self::Ugi, Self::Uci].into_iter().find(|protocol| protocol.to_string().eq_ignore_ascii_case(text)).ok_or(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_carries_the_last_score_of_the_best_line_and_never_a_bound() {
        let mut parser = ReplyParser::default();
        for line in [
            "info depth 3 score cp 10 pv a1a2",
            "info depth 4 seldepth 9 multipv 1 score mate -5 nodes 7 pv a1a2",
            "info depth 5 score cp 256 lowerbound pv a1a2",
            "info depth 5 score upperbound cp -900",
            "info depth 4 multipv 2 score cp 99",
            "info depth 5 currmove a1a2",
            "info string depth 9 score cp 1",
            "info depth",
            "noise",
        ] {
            assert!(parser.hear(line).is_none());
        }
        let Some(Reply::BestMove(best)) = parser.hear("bestmove a1a2\tponder b1b2 \r") else { panic!() };
        assert_eq!((best.mv.as_str(), best.ponder.as_deref()), ("a1a2", Some("b1b2")));
        assert_eq!(best.info, Info { score: Some(ReportedScore::Mate(-5)), depth: Some(4) });
        assert!(parser.hear("info depth 1 score cp 3 lowerbound").is_none());
        let Some(Reply::BestMove(best)) = parser.hear("bestmove") else { panic!() };
        assert_eq!((best.mv.as_str(), best.info), ("", Info::default()));
    }

    #[test]
    fn option_values_are_checked() {
        let set = |line: &str, value| match ReplyParser::default().hear(line) {
            Some(Reply::Option(option)) => option.command(value).map(Option::unwrap_or_default),
            other => panic!("{other:?}"),
        };
        let spin = "option name Move Overhead type spin default 5 min 0 max 9";
        assert_eq!(set(spin, "9").unwrap(), "setoption name Move Overhead value 9");
        assert!(set(spin, "10").unwrap_err().contains("from 0 to 9"));
        let combo = "option name Style type combo default Solid var Solid var All In";
        assert_eq!(set(combo, "all in").unwrap(), "setoption name Style value All In");
        assert!(set(combo, "All").unwrap_err().contains("Solid or All In"));
        assert!(set("option name Ponder type check default false", "yes").is_err());
        assert_eq!(set("option name Clear Hash type button", "").unwrap(), "setoption name Clear Hash");
        assert_eq!(set("option name Clear Hash type button", "False").unwrap(), "");
    }
}
