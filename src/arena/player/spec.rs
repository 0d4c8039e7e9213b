//! How an engine is started, and what it is allowed.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::limits::{EngineLimits, TimeControl, TimeLimit, seconds};
use super::reply::Protocol;
use crate::arena::key_value::KeyValue;

/// An engine in a match. The default has no program and no limit.
#[derive(Clone, Debug, Default)]
pub struct EngineSpec {
    /// In the results and the records.
    pub name: String,
    /// A path, or a bare name for the system to look up.
    pub program: PathBuf,
    /// The program's arguments.
    pub args: Vec<String>,
    /// Its working folder.
    pub dir: Option<PathBuf>,
    /// Found out before the first game if not given.
    pub protocol: Option<Protocol>,
    /// The names and values of its options.
    pub options: Vec<(String, String)>,
    /// What it may spend on a move.
    pub limits: EngineLimits,
    /// `tc=inf` was given, so the default clock does not apply.
    pub unclocked: bool,
    /// How far it may overstep its time.
    pub margin: Duration,
    /// Whether it thinks on the opponent's time.
    pub ponder: bool,
    /// Whether every game gets a new process.
    pub restart: bool,
}

impl EngineSpec {
    /// The engines of a match: `base` with each list of words applied, under distinct names.
    pub fn roster(base: &Self, engines: &[Vec<String>]) -> Result<Vec<Self>, String> {
        let mut roster = engines.iter().map(|words| base.with(words)).collect::<Result<Vec<_>, _>>()?;
        for index in 0..roster.len() {
            let taken = |name: &str| roster.iter().enumerate().any(|(i, other)| i != index && other.name == name);
            let mut name = roster[index].name.clone();
            if name.is_empty() {
                let stem = roster[index].program.file_stem().unwrap_or_default().to_string_lossy();
                let stem = stem.replace(char::is_control, " ");
                name.clone_from(&stem);
                for suffix in 2.. {
                    if !taken(&name) {
                        break;
                    }
                    name = format!("{stem}-{suffix}");
                }
            } else if taken(&name) {
                return Err(format!("two engines are named \"{name}\""));
            }
            roster[index].name = name;
            if roster[index].limits == EngineLimits::default() {
                if roster[index].unclocked {
                    return Err(format!("with tc=inf, {} needs nodes, depth or movetime", roster[index].name));
                }
                roster[index].limits.time = Some(TimeLimit::Clock(TimeControl::DEFAULT));
            }
        }
        Ok(roster)
    }

    /// The same engine with some `KEY=VALUE` words applied, as `--engine` takes them.
    pub fn with(&self, words: &[String]) -> Result<Self, String> {
        let mut spec = self.clone();
        words.iter().try_for_each(|word| spec.apply(KeyValue::new(word)))?;
        Ok(spec)
    }

    fn apply(&mut self, setting: KeyValue) -> Result<(), String> {
        const POSITIVE: &str = "a whole number above 0";
        let KeyValue { key, value, word } = setting;
        // A line break would smuggle a command to the engine.
        if word.contains(char::is_control) {
            return Err(format!("the setting {word:?} holds a control character"));
        }
        if let Some(name) = key.strip_prefix("option.") {
            self.options.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
            self.options.push((name.to_owned(), value.to_owned()));
            return Ok(());
        }
        let millis = |ms: u32| Duration::from_millis(ms.into());
        match key {
            "cmd" | "name" | "dir" if value.is_empty() => return Err(setting.expected("followed by a value")),
            "cmd" => self.program = value.into(),
            "name" => self.name = value.into(),
            "dir" => self.dir = Some(value.into()),
            "args" => self.args = split_arguments(value).ok_or_else(|| setting.expected("words with closed quotes"))?,
            "proto" => self.protocol = Some(setting.parse("ugi or uci")?),
            "tc" if matches!(value, "inf" | "infinite") => {
                self.limits.time.take_if(|time| matches!(time, TimeLimit::Clock(_)));
                self.unclocked = true;
            }
            "tc" => self.limits.time = Some(TimeLimit::Clock(value.parse().map_err(|why| format!("{word}: {why}"))?)),
            "movetime" => self.set_movetime(millis(setting.parse::<NonZeroU32>(POSITIVE)?.get())),
            "st" => match seconds(value) {
                Ok(time) if time >= millis(1) => self.set_movetime(time),
                _ => return Err(setting.expected("seconds, at least 0.001")),
            },
            "nodes" => self.limits.nodes = Some(setting.parse::<NonZeroU64>(POSITIVE)?.get()),
            "depth" | "plies" => self.limits.depth = Some(setting.parse::<NonZeroU32>(POSITIVE)?.get()),
            "timemargin" => self.margin = millis(setting.parse("whole milliseconds")?),
            "ponder" => self.ponder = setting.switch()?,
            "restart" => self.restart = setting.switch()?,
            _ => {
                return Err(setting.unknown(
                    "cmd, name, args, dir, proto, option.NAME, tc, movetime, st, nodes, depth, timemargin, ponder, restart",
                ));
            }
        }
        Ok(())
    }

    fn set_movetime(&mut self, time: Duration) {
        self.limits.time = Some(TimeLimit::PerMove(time));
    }

    /// The program, unless it is a bare name for the system to look up.
    pub(crate) fn file(&self) -> Option<&Path> {
        (self.program.components().count() > 1).then_some(&self.program)
    }

    pub(crate) fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|option| option.0.eq_ignore_ascii_case(name)).map(|option| option.1.as_str())
    }

    /// How many threads it searches with, as far as its options say.
    pub(crate) fn threads(&self) -> usize {
        self.option("Threads").and_then(|value| value.parse().ok()).unwrap_or(1)
    }

    /// The settings that bear on strength, as they are recorded with each game.
    pub(crate) fn describe(&self) -> String {
        let mut words = Vec::from_iter(self.limits.time.map(|time| match time {
            TimeLimit::Clock(control) => format!("tc={control}"),
            TimeLimit::PerMove(time) => format!("movetime={}", time.as_millis()),
        }));
        words.extend(self.limits.nodes.map(|nodes| format!("nodes={nodes}")));
        words.extend(self.limits.depth.map(|depth| format!("depth={depth}")));
        if self.ponder {
            words.push("ponder=on".into());
        }
        let mut options: Vec<_> = self.options.iter().map(|(name, value)| format!("option.{name}={value}")).collect();
        options.sort();
        [words, options].concat().join(" ")
    }
}

/// Splits as a shell does, but keeps the backslashes of a Windows path. Only on Unix does one escape anything, and
/// there only a space or a quote.
fn split_arguments(text: &str) -> Option<Vec<String>> {
    // No setting holds a control character, so one can stand in for a backslash.
    const KEPT: &str = "\0";
    let mut text = text.replace('\\', KEPT);
    if cfg!(unix) {
        for escaped in [' ', '"', '\''] {
            text = text.replace(&format!("{KEPT}{escaped}"), &format!("\\{escaped}"));
        }
    }
    Some(shlex::split(&text)?.iter().map(|word| word.replace(KEPT, "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roster(each: &str, engines: &[&str]) -> Result<Vec<EngineSpec>, String> {
        let words = |text: &str| text.split_terminator(' ').map(String::from).collect::<Vec<_>>();
        let engines: Vec<_> = engines.iter().map(|text| words(text)).collect();
        EngineSpec::roster(&EngineSpec::default().with(&words(each))?, &engines)
    }

    #[test]
    fn an_engine_overrides_the_shared_settings() {
        let engines = roster("tc=2 option.Hash=8", &["st=0.05 option.hash=1 ponder", "depth=3"]).unwrap();
        assert_eq!(engines[0].describe(), "movetime=50 ponder=on option.hash=1");
        assert_eq!(engines[1].describe(), "tc=2+0 depth=3 option.Hash=8");
        assert_eq!(roster("", &[""]).unwrap()[0].describe(), "tc=1+0.01");
    }

    #[test]
    fn an_infinite_time_control_takes_the_clock_away() {
        let engines = roster("tc=2", &["tc=inf nodes=9", "st=1 tc=infinite", "tc=inf tc=3"]).unwrap();
        assert_eq!(Vec::from_iter(engines.iter().map(EngineSpec::describe)), ["nodes=9", "movetime=1000", "tc=3+0"]);
        assert!(roster("tc=inf", &["name=a"]).unwrap_err().contains("a needs nodes"));
    }

    #[test]
    fn arguments_keep_the_backslashes_of_a_path() {
        let arguments = |text: &str| EngineSpec::default().with(&[format!("args={text}")]).unwrap().args;
        assert_eq!(
            arguments(r#"C:\bots\new.py "D:\My Nets\a.bin" '\\host\share' \\host\b\"#),
            [r"C:\bots\new.py", r"D:\My Nets\a.bin", r"\\host\share", r"\\host\b\"]
        );
        #[cfg(unix)]
        assert_eq!(arguments(r#"my\ bot "a\"b" it\'s"#), ["my bot", "a\"b", "it's"]);
    }

    #[test]
    fn names_are_distinct() {
        let engines = roster("", &["cmd=a/x", "cmd=b/x.exe", "name=x-2"]).unwrap();
        assert_eq!(engines.iter().map(|spec| spec.name.as_str()).collect::<Vec<_>>(), ["x", "x-3", "x-2"]);
        assert!(roster("", &["name=a", "name=a"]).unwrap_err().contains("two engines"));
    }

    #[test]
    fn bad_settings_are_named() {
        for word in ["./engine", "cmd=", "nodes=0", "depth=x", "st=0", "tc=fast", "ponder=2", "proto=xboard", "args='"]
        {
            assert!(roster("", &[word]).unwrap_err().contains(word), "{word}");
        }
        assert!(roster("", &["option.Hash=1\nquit"]).unwrap_err().contains("control character"));
    }
}
