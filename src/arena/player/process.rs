//! An engine's process: lines in, replies out, and no wait without a deadline.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use signal_hook::consts::SIGTERM;

use super::countdown::{Countdown, POLL};
use super::reply::{Reply, ReplyParser};
use super::tether::Tether;
use super::{EngineLog, EngineSpec};
use crate::system::text::{self, shortened};

/// More output than this between two commands is a flood.
const FLOOD_LINES: usize = 100_000;
const FLOOD_BYTES: usize = 16 << 20;

/// How long a process that should be ending is given to do so.
const EXIT_WAIT: Duration = Duration::from_secs(1);

/// macOS makes a pipe and marks it close-on-exec in two steps. A child that another thread started in between would
/// hold the pipe open, and so hide an engine's end or keep its tether from closing.
static SPAWNING: Mutex<()> = Mutex::new(());

/// What all the processes of a match share.
pub struct Supervision {
    pub log: Option<EngineLog>,
    /// The longest wait for an answer that no clock governs.
    pub timeout: Duration,
    /// Set to abandon the games in progress.
    pub stop: Arc<AtomicBool>,
}

#[derive(Clone, Debug)]
pub enum Failure {
    /// With what is known of the cause.
    Crash(String),
    /// With what was waited for.
    Silence(String),
    Flood,
    /// The match was stopped: no fault of the engine's.
    Stopped,
}

pub struct Process {
    child: Child,
    tether: Option<Tether>,
    replies: Receiver<Result<Reply, Failure>>,
    stderr: Option<JoinHandle<String>>,
    link: Arc<Link>,
}

/// The part of a process that its reader threads see.
struct Link {
    supervision: Arc<Supervision>,
    label: String,
    /// Output since the last command.
    lines: AtomicUsize,
    bytes: AtomicUsize,
}

impl Process {
    pub fn spawn(spec: &EngineSpec, supervision: &Arc<Supervision>) -> io::Result<Self> {
        // A relative path means the same with and without `dir`.
        let mut command = Command::new(spec.file().map_or(Ok(spec.program.clone()), std::path::absolute)?);
        command.args(&spec.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(dir) = &spec.dir {
            command.current_dir(dir);
        }
        let (mut child, tether) = {
            let _alone = SPAWNING.lock();
            Tether::spawn(&mut command)?
        };
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let label = format!("{}[{}]", spec.name, child.id());
        let link = Arc::new(Link { supervision: supervision.clone(), label, lines: 0.into(), bytes: 0.into() });
        let (sender, replies) = mpsc::channel();
        let mut process = Self { child, tether: Some(tether), replies, stderr: None, link: link.clone() };

        let (error_link, error_sender) = (link.clone(), sender.clone());
        thread::Builder::new().spawn(move || link.read_replies(stdout, &sender))?;
        process.stderr = Some(thread::Builder::new().spawn(move || error_link.read_errors(stderr, &error_sender))?);
        Ok(process)
    }

    /// Sends lines in one write. It cannot block, since the engine has answered, and so read, all that went before.
    /// A failed write shows as a crash or silence in the wait that follows.
    pub fn send(&mut self, lines: &str) {
        lines.lines().for_each(|line| self.link.log('<', line));
        self.link.lines.store(0, Relaxed);
        self.link.bytes.store(0, Relaxed);
        if let Some(stdin) = &mut self.child.stdin {
            let _ = stdin.write_all(format!("{lines}\n").as_bytes());
        }
    }

    /// The next reply, or `None` once the time is up.
    pub fn receive(&mut self, countdown: &mut Countdown) -> Result<Option<Reply>, Failure> {
        loop {
            if self.is_stopped() {
                return Err(Failure::Stopped);
            }
            let left = countdown.left();
            match self.replies.recv_timeout(left.min(POLL)) {
                Ok(Err(Failure::Crash(_))) | Err(RecvTimeoutError::Disconnected) => return Err(self.cause_of_end()),
                Ok(reply) => return reply.map(Some),
                Err(RecvTimeoutError::Timeout) if !left.is_zero() => {}
                // A child of a dead engine may still hold its output open.
                Err(RecvTimeoutError::Timeout) if self.has_exited() => return Err(self.cause_of_end()),
                Err(RecvTimeoutError::Timeout) => return Ok(None),
            }
        }
    }

    pub fn quit(mut self) {
        self.send("quit");
        self.child.stdin = None;
        wait_briefly(|| self.has_exited());
    }

    fn is_stopped(&self) -> bool {
        self.link.supervision.stop.load(Relaxed)
    }

    fn has_exited(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(Some(_)))
    }

    fn cause_of_end(&mut self) -> Failure {
        wait_briefly(|| self.has_exited());
        let status = self.child.try_wait().ok().flatten();
        // Slurm and systemd signal every process of a job, so the runner's own turn may be about to come.
        if self.is_stopped() || status.is_some_and(was_terminated) && wait_briefly(|| self.is_stopped()) {
            return Failure::Stopped;
        }
        let mut cause = status.map_or("it closed its output".into(), |status| status.to_string());
        self.kill();
        let reader = self.stderr.take().filter(|reader| wait_briefly(|| reader.is_finished()));
        if let Some(errors) = reader.and_then(|reader| reader.join().ok()).filter(|errors| !errors.is_empty()) {
            cause = format!("{cause}; it last wrote \"{errors}\"");
        }
        Failure::Crash(cause)
    }

    fn kill(&mut self) {
        let _ = self.child.kill();
        self.tether = None;
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// By SIGTERM, itself or as a shell reports it of a child.
fn was_terminated(status: ExitStatus) -> bool {
    #[cfg(unix)]
    if std::os::unix::process::ExitStatusExt::signal(&status) == Some(SIGTERM) {
        return true;
    }
    status.code() == Some(128 + SIGTERM)
}

fn wait_briefly(mut done: impl FnMut() -> bool) -> bool {
    let mut countdown = Countdown::new(EXIT_WAIT);
    while !done() {
        if countdown.left().is_zero() {
            return false;
        }
        thread::sleep(Duration::from_millis(1));
    }
    true
}

impl Link {
    fn log(&self, direction: char, line: &str) {
        if let Some(log) = &self.supervision.log {
            log.add(&self.label, direction, line);
        }
    }

    fn read_replies(&self, stdout: impl Read, sender: &Sender<Result<Reply, Failure>>) {
        let mut parser = ReplyParser::default();
        let mut stdout = BufReader::new(stdout);
        let end = self.read_lines(&mut stdout, '>', |line| {
            if let Some(reply) = parser.hear(line) {
                let _ = sender.send(Ok(reply));
            }
        });
        let _ = sender.send(Err(end.err().unwrap_or(Failure::Crash(String::new()))));
    }

    /// Returns the last few lines with words in them, which often explain a crash.
    fn read_errors(&self, stderr: impl Read, sender: &Sender<Result<Reply, Failure>>) -> String {
        let mut last = VecDeque::new();
        let mut stderr = BufReader::new(stderr);
        let end = self.read_lines(&mut stderr, '!', |line| {
            last.extend(line.contains(char::is_alphanumeric).then(|| shortened(line, 120)));
            last.drain(..last.len().saturating_sub(3));
        });
        if let Err(flood) = end {
            let _ = sender.send(Err(flood));
        }
        Vec::from(last).join(" / ")
    }

    /// Reads to the end of the stream or to a flood. The caller reports a flood before it closes the pipe, which would
    /// make the engine crash.
    fn read_lines(&self, input: &mut impl BufRead, mark: char, mut each: impl FnMut(&str)) -> Result<(), Failure> {
        while let Ok(Some(text::InputLine { text, bytes, cut })) = text::read_line(input) {
            if cut
                || self.lines.fetch_add(1, Relaxed) >= FLOOD_LINES
                || self.bytes.fetch_add(bytes, Relaxed) >= FLOOD_BYTES
            {
                return Err(Failure::Flood);
            }
            self.log(mark, &text);
            each(&text);
        }
        Ok(())
    }
}
