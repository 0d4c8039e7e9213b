//! Stopping a job by a signal.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::search::Control;
use crate::system::signals;

impl Control {
    /// A control that Ctrl-C, `kill` and a closed terminal stop. From now on those do not end the process.
    pub fn stopped_by_signals() -> io::Result<Self> {
        let (control, caught) = (Self::default(), Arc::new(AtomicBool::new(false)));
        signals::catch(&caught)?;
        control.watch(move |control| {
            if caught.load(Relaxed) {
                control.stop();
            }
        });
        Ok(control)
    }
}
