//! What must hold of any record in a work folder.

use std::time::Duration;

use super::plan::Plan;
use super::work_folder::{RunSubject, WorkFolder};
use crate::eval::Layout;
use crate::rules::Variant;

/// A run can go on from any record that is accepted, at a rate that does not spoil its network.
pub fn run_record(bytes: &[u8]) {
    let (dir, layout) = (tempfile::tempdir().unwrap(), Layout::of(Variant::Neutron.into()));
    std::fs::write(dir.path().join("run.json"), bytes).unwrap();
    let subject = RunSubject { rules: "rules".into(), position: "position".into() };
    let Ok(folder) = WorkFolder::open(dir.path(), subject, layout) else { return };
    let record = folder.record().unwrap().unwrap();
    let plan = Plan::new(layout, Duration::from_secs(1), 1, record.core_seconds);
    assert!((0.0..0.01).contains(&plan.stride(0.5).rate), "after {} s", record.core_seconds);
}
