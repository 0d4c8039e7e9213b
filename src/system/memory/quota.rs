//! The limits that Linux puts on this process's memory: its control groups' and its own.
//!
//! sysinfo reads only the root group, which has no limit under Slurm or systemd, and panics there without /proc.

use std::fs;
use std::path::Path;

use rlimit::Resource;

/// The files of one version of control groups.
struct Hierarchy {
    /// How `/proc/self/cgroup` names it, and its folder in `/sys/fs/cgroup`.
    controller: &'static str,
    limit: &'static str,
    /// The entries of `memory.stat` that count as used. The page cache does not, since it gives way.
    used: [&'static str; 2],
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy { controller: "memory", limit: "memory.limit_in_bytes", used: ["total_rss", "total_shmem"] },
    Hierarchy { controller: "", limit: "memory.max", used: ["anon", "shmem"] },
];

/// The bytes left under the tightest limit, if there is one.
pub fn left() -> Option<u64> {
    let status = read("/proc/self/status");
    // `ulimit -v` and `ulimit -d`.
    let own = [(Resource::AS, "VmSize:"), (Resource::DATA, "VmData:")].into_iter().filter_map(|(resource, used)| {
        let limit = resource.get_soft().ok().filter(|&limit| limit != rlimit::INFINITY)?;
        Some(limit.saturating_sub(1024 * entry(&status, used)))
    });
    own.chain(left_in_groups(Path::new("/sys/fs/cgroup"), &read("/proc/self/cgroup"))).min()
}

/// A group is bound by all those above it. The walk up also ends well in a container that is told its group's full path
/// but has that group mounted as the root.
fn left_in_groups(mount: &Path, memberships: &str) -> Option<u64> {
    let left = HIERARCHIES.iter().flat_map(|hierarchy| {
        let own = Path::new(hierarchy.group(memberships).unwrap_or_default());
        own.ancestors().filter_map(|group| hierarchy.left(&mount.join(hierarchy.controller).join(group)))
    });
    left.min()
}

impl Hierarchy {
    /// From lines of the form `ID:CONTROLLER,CONTROLLER:/PATH`.
    fn group<'a>(&self, memberships: &'a str) -> Option<&'a str> {
        memberships.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|name| name == self.controller).then_some(path)
        })
    }

    /// `None` where the limit is missing or reads `max`.
    fn left(&self, folder: &Path) -> Option<u64> {
        let limit: u64 = read(folder.join(self.limit)).trim().parse().ok()?;
        let stat = read(folder.join("memory.stat"));
        Some(limit.saturating_sub(self.used.iter().map(|name| entry(&stat, name)).sum()))
    }
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The number after `name` in a table of one name a line, or 0.
fn entry(table: &str, name: &str) -> u64 {
    let mut words = table.split_whitespace().skip_while(|&word| word != name);
    words.nth(1).and_then(|number| number.parse().ok()).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_with(memberships: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        left_in_groups(mount.path(), memberships)
    }

    #[test]
    fn the_tightest_group_above_the_process_binds_it() {
        let files = [
            ("slurm/memory.max", "9000\n"),
            ("slurm/job/memory.max", "1000\n"),
            ("slurm/job/memory.stat", "anon_thp 7\nanon 300\nfile 600\nshmem 50\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("other/memory.max", "5\n"),
        ];
        assert_eq!(left_with("0::/slurm/job/step\n", &files), Some(650));
        assert_eq!(left_with("0::/user\n", &files), None);
    }

    #[test]
    fn version_one_has_its_own_names() {
        let files = [
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/job/memory.limit_in_bytes", "1000\n"),
            ("memory/job/memory.stat", "rss 1\ntotal_cache 500\ntotal_rss 200\n"),
        ];
        assert_eq!(left_with("5:cpu:/other\n4:blkio,memory:/job\n0::/\n", &files), Some(800));
    }

    #[test]
    fn a_container_is_bound_by_its_root_even_without_proc() {
        assert_eq!(left_with("4:memory:/docker/1f\n", &[("memory/memory.limit_in_bytes", "70\n")]), Some(70));
        assert_eq!(left_with("", &[("memory.max", "70\n"), ("memory.stat", "anon 90\n")]), Some(0));
    }
}
