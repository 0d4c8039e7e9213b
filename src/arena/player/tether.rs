//! Ties a child, and all that it starts, to this process, so that they end with it even if it is killed outright.
//! Dropping the tether ends them too. They get no Ctrl-C from the terminal, which would look like a crash.

use std::io;
use std::process::{Child, Command};

/// A shell that leads the child's process group and reads a pipe that only we hold. However we end, the system closes
/// the pipe, and the shell kills its group. Unlike Linux's parent-death signal this works on every Unix, and reaches
/// an engine behind a wrapper script.
#[cfg(unix)]
pub struct Tether(Child);

#[cfg(unix)]
impl Tether {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]).process_group(0);
        let tether = Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        Ok((command.process_group(tether.0.id().cast_signed()).spawn()?, tether))
    }
}

#[cfg(unix)]
impl Drop for Tether {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.0.wait();
    }
}

/// A job object that kills its processes when its last handle closes.
#[cfg(windows)]
pub struct Tether {
    _job: win32job::Job,
}

#[cfg(windows)]
impl Tether {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;

        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close()).map_err(io::Error::other)?;
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        if let Err(error) = job.assign_process(child.as_raw_handle() as isize) {
            child.kill()?;
            return Err(io::Error::other(error));
        }
        Ok((child, Self { _job: job }))
    }
}
