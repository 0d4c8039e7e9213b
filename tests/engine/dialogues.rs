//! Replays the dialogues of protocol.md.

use std::collections::BTreeSet;

use neutron::engine::jobs::Request;

use crate::process::Process;

/// `…` stands for any text.
fn matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once('…') {
        None => pattern == line,
        Some((head, tail)) => line.strip_prefix(head).is_some_and(|rest| {
            (0..=rest.len()).any(|skipped| rest.get(skipped..).is_some_and(|rest| matches(tail, rest)))
        }),
    }
}

#[test]
fn the_reference_lists_every_job() {
    let reference = include_str!("../../protocol.md").split("\n## Jobs").nth(1).unwrap().split("\n## ").next().unwrap();
    let listed = reference.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    assert_eq!(listed.collect::<BTreeSet<_>>(), Request::names().collect());
}

#[test]
fn the_dialogues_of_the_reference_are_true() {
    let blocks = include_str!("../../protocol.md").split("```dialogue").skip(1);
    let dialogues: Vec<&str> = blocks.map(|block| block.split("```").next().unwrap().trim()).collect();
    assert!(dialogues.len() >= 8);
    for dialogue in dialogues {
        let mut engine = Process::engine();
        let mut may_skip = false;
        for line in dialogue.lines() {
            match line.split_at(2) {
                ("> ", command) => engine.send(format!("{command}\n")),
                ("< ", "…") => may_skip = true,
                ("< ", pattern) => {
                    let printed = || engine.line().unwrap_or_else(|| panic!("no '{pattern}' in\n{dialogue}"));
                    let answer =
                        std::iter::repeat_with(printed).find(|line| !may_skip || matches(pattern, line)).unwrap();
                    assert!(matches(pattern, &answer), "'{answer}' is not '{pattern}' in\n{dialogue}");
                    may_skip = false;
                }
                _ => panic!("'{line}' is neither sent nor received"),
            }
        }
        assert_eq!(engine.finish().lines, [""; 0], "after\n{dialogue}");
    }
}
