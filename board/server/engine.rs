//! Engine processes: starting one, and the lines to and from it.

use std::path::PathBuf;
use std::process::Stdio;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;

/// The longest line taken from an engine, in bytes: room for the games of a 1 MiB text as JSON.
const MAX_LINE: u64 = 32 << 20;
/// How long an engine may take to greet, or to take a line of input.
const PATIENCE: Duration = Duration::from_secs(15);

/// An engine option from the command line.
#[derive(Clone)]
pub struct Setting {
    name: String,
    value: String,
}

impl Setting {
    pub fn variant_path(file: &str) -> Result<Self, &'static str> {
        format!("Variant Path={file}").parse()
    }

    /// Whether it adds to the games that the engine knows.
    fn adds_variants(&self) -> bool {
        self.name.replace(' ', "").eq_ignore_ascii_case("VariantPath")
    }

    fn command(&self) -> String {
        format!("setoption name {} value {}", self.name, self.value)
    }
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('=') {
            _ if text.contains(char::is_control) => Err("an option is one line of text"),
            Some((name, value)) => Ok(Self { name: name.trim().into(), value: value.trim().into() }),
            None => Err("expected NAME=VALUE, such as Threads=4"),
        }
    }
}

/// What a page wants a process for. The rules have their own, so that a search never delays a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Answers `query`, and so needs no hash, threads or tables.
    Rules,
    /// Plays, or analyses and runs the long jobs. A page has one for each.
    Search,
}

/// The engine the user chose, with their options.
pub struct Launcher {
    program: PathBuf,
    settings: Vec<Setting>,
}

impl Launcher {
    pub fn new(program: PathBuf, settings: Vec<Setting>) -> Self {
        Self { program, settings }
    }

    /// Starts a process and sends the greeting, whose answer is left for the caller to read.
    pub async fn start(&self, role: Role) -> Result<Engine> {
        let mut child = Command::new(&self.program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .with_context(|| format!("cannot start the engine {}", self.program.display()))?;
        let mut input = Input(child.stdin.take().context("the engine has no input")?);
        let output = Output(BufReader::new(child.stdout.take().context("the engine has no output")?));

        // The variants come before the greeting, which lists them.
        let (variants, others): (Vec<_>, Vec<_>) = self.settings.iter().partition(|setting| setting.adds_variants());
        let mut lines: Vec<String> = variants.into_iter().map(Setting::command).chain(["ugi".to_owned()]).collect();
        if role == Role::Search {
            lines.extend(others.into_iter().map(Setting::command));
        }
        lines.push("isready".to_owned());
        // A program that has already ended shows as the end of its output, which has the better message.
        input.send(&lines.join("\n")).await.ok();
        Ok(Engine { child, input, output })
    }

    /// Tries the engine once, so that a wrong path or option is reported in the terminal.
    pub async fn check(&self) -> Result<()> {
        let mut engine = self.start(Role::Search).await.map_err(|error| {
            anyhow::anyhow!("{error:#}; install `neutron` beside this program, or name an engine with --engine")
        })?;
        let greeting = timeout(PATIENCE, engine.output.greeting()).await;
        engine.child.kill().await.ok();
        greeting
            .unwrap_or_else(|_| bail!("it did not answer `ugi` in {} s", PATIENCE.as_secs()))
            .with_context(|| format!("cannot use the engine {}", self.program.display()))
    }
}

pub struct Engine {
    pub child: Child,
    pub input: Input,
    pub output: Output,
}

pub struct Input(ChildStdin);

impl Input {
    pub async fn send(&mut self, line: &str) -> Result<()> {
        Ok(timeout(PATIENCE, self.0.write_all(format!("{line}\n").as_bytes())).await??)
    }
}

pub struct Output(BufReader<ChildStdout>);

impl Output {
    /// The next line, or `None` once the engine has closed its output.
    pub async fn line(&mut self) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        let length = (&mut self.0).take(MAX_LINE).read_until(b'\n', &mut bytes).await?;
        ensure!((length as u64) < MAX_LINE, "the engine wrote a line of {} MiB or more", MAX_LINE >> 20);
        Ok((length > 0).then(|| String::from_utf8_lossy(&bytes).trim().to_owned()))
    }

    async fn greeting(&mut self) -> Result<()> {
        let mut greeted = false;
        while let Some(line) = self.line().await? {
            if let Some(cause) = line.strip_prefix("info string error: ") {
                bail!("{cause}");
            }
            greeted |= line == "ugiok";
            if line == "readyok" {
                ensure!(greeted, "it does not speak UGI");
                return Ok(());
            }
        }
        bail!("it ended without answering `ugi`")
    }
}
