//! The signals that ask a program to end.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};

/// From now on Ctrl-C, `kill` and a closed terminal set the flag, and no longer end the process.
pub fn catch(flag: &Arc<AtomicBool>) -> io::Result<()> {
    let mut signals = [SIGINT, SIGTERM].into_iter().chain(hang_up());
    signals.try_for_each(|signal| signal_hook::flag::register(signal, Arc::clone(flag)).map(drop))
}

/// The signal of a closed terminal, unless it is ignored. Under `nohup` the work must go on.
#[cfg(unix)]
#[allow(unsafe_code)]
fn hang_up() -> Option<c_int> {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills in the current one.
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action);
        action
    };
    (action.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<c_int> {
    None
}
