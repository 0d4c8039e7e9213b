//! Running the binary, with time-outs that only a hang can reach.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(300);

/// The binary with piped streams, out of reach of any tables that the user has built.
pub fn command(args: &[&str]) -> Command {
    let mut command = command_for(env!("CARGO_BIN_EXE_neutron").as_ref());
    command.args(args);
    command
}

/// An engine in this process that is out of their reach too.
pub fn own_engine() -> neutron::Engine {
    let mut engine = neutron::Engine::new().unwrap();
    engine.set_table_path(None);
    engine
}

pub fn command_for(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.envs(["HOME", "XDG_DATA_HOME"].map(|name| (name, env!("CARGO_TARGET_TMPDIR"))));
    command.env_remove("RUST_LOG").env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub struct Process {
    child: Child,
    lines: Receiver<String>,
}

/// All that a process has printed, and its exit status.
#[derive(Debug)]
pub struct Ended {
    pub lines: Vec<String>,
    pub errors: String,
    pub status: Option<i32>,
}

impl Ended {
    pub fn starting(&self, prefix: &str) -> Vec<&str> {
        self.lines.iter().map(String::as_str).filter(|line| line.starts_with(prefix)).collect()
    }

    pub fn last_info(&self) -> &str {
        self.starting("info depth").last().expect("a search has reported")
    }

    pub fn json(&self) -> Vec<serde_json::Value> {
        self.lines.iter().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Process {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || output.lines().map(Result::unwrap).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    pub fn engine() -> Self {
        Self::start(command(&[]))
    }

    pub fn send(&mut self, input: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(input.as_ref()).unwrap();
    }

    /// `None` once the output is closed.
    pub fn line(&self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "the process hangs");
        line.ok()
    }

    /// The lines up to and with the first that starts with `prefix`.
    pub fn until(&self, prefix: &str) -> Vec<String> {
        let mut lines = Vec::new();
        while !lines.last().is_some_and(|line: &String| line.starts_with(prefix)) {
            lines.push(self.line().unwrap_or_else(|| panic!("no '{prefix}' after {lines:?}")));
        }
        lines
    }

    /// Checks that the engine answers `isready`, and has made no move by then.
    pub fn assert_still_searching(&mut self) {
        thread::sleep(Duration::from_millis(100));
        self.send("isready\n");
        assert!(!self.until("readyok").iter().any(|line| line.starts_with("bestmove")));
    }

    /// Closes the input and waits for the end.
    pub fn finish(mut self) -> Ended {
        drop(self.child.stdin.take());
        let lines = std::iter::from_fn(|| self.line()).collect();
        let mut errors = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        Ended { lines, errors, status: self.child.wait().unwrap().code() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// Runs a subcommand on `input`.
pub fn run(args: &[&str], input: impl AsRef<[u8]>) -> Ended {
    let mut process = Process::start(command(args));
    process.send(input);
    process.finish()
}

/// Pipes `input` to the engine, which must end well and keep standard error clean.
pub fn talk(input: impl AsRef<[u8]>) -> Ended {
    let ended = run(&[], input);
    assert_eq!((ended.status, ended.errors.as_str()), (Some(0), ""));
    ended
}

/// The words after `key`, to the end of the line.
pub fn after<'a>(line: &'a str, key: &str) -> Vec<&'a str> {
    line.split(' ').skip_while(|word| *word != key).skip(1).collect()
}
