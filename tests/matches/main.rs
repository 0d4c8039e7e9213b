//! `neutron match`, `results` and `book`, through the real program.

mod books;
#[cfg(unix)]
mod misbehaviour;
mod play;
mod results;
mod resume;
#[cfg(unix)]
mod system;
mod tournaments;

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const NEUTRON: &str = env!("CARGO_BIN_EXE_neutron");

/// Quick, repeatable games that no load on the machine can lose.
const QUICK: &str = "match --depth 1 --each option.Hash=1";

/// What every match of this program against itself begins by saying.
const NOTE: &str = "note: tables and built-in proofs are off for neutron, neutron-2; --use-tables switches them on\n";

/// A scratch folder to run the program in.
struct Folder(TempDir);

struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, arguments: &str) -> Command {
        self.program(NEUTRON, arguments)
    }

    /// Runs a script in which `neutron` is the program.
    #[cfg(unix)]
    fn shell(&self, script: &str) -> Run {
        let script = format!("neutron() {{ \"$0\" \"$@\"; }}; {script}");
        self.program("sh", "-c").args([&script, NEUTRON]).output().unwrap().into()
    }

    fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0);
        // Solved tables in the user's data folder would change the games.
        command.envs(["HOME", "XDG_DATA_HOME"].map(|name| (name, self.0.path())));
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// The summary of a run that must succeed.
    fn json(&self, arguments: &str) -> Value {
        let run = self.run(&format!("{arguments} --json"));
        assert_eq!(run.code, Some(0), "{}", run.stderr);
        run.json()
    }

    /// Checks that a run prints no result, and names the cause.
    fn refuses(&self, arguments: &str, code: i32, cause: &str) {
        let run = self.run(arguments);
        assert!(run.stderr.contains(cause), "{arguments}: {}", run.stderr);
        assert_eq!((run.code, run.stdout.as_str()), (Some(code), ""), "{arguments}");
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

/// The values of one tag, game by game.
fn tags<'a>(pgn: &'a str, name: &str) -> Vec<&'a str> {
    pgn.lines().filter_map(|line| line.strip_prefix(&format!("[{name} \""))?.strip_suffix("\"]")).collect()
}

/// Waits for what another process is about to do.
#[cfg(unix)]
fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("waited in vain until {what}");
}

#[cfg(unix)]
fn signal(child: &std::process::Child, name: &str) {
    assert!(Command::new("sh").arg("-c").arg(format!("kill -s {name} {}", child.id())).status().unwrap().success());
}
