//! What differs between UGI and UCI, and reports as lines.

use crate::engine::wording::texts;
use crate::search::{Report, Score};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Ugi,
    Uci,
}

impl Dialect {
    pub fn ok(self) -> &'static str {
        if self == Self::Ugi { "ugiok" } else { "uciok" }
    }

    pub fn variant_option(self) -> &'static str {
        if self == Self::Ugi { "Variant" } else { "UCI_Variant" }
    }

    /// The turns in the `N` of `go mate N`.
    pub fn mate_turns(self, count: u32) -> u32 {
        if self == Self::Ugi { count } else { count.saturating_mul(2) }
    }

    fn mate_count(self, turns: u32) -> i64 {
        if self == Self::Ugi { turns } else { turns.div_ceil(2) }.into()
    }

    /// `mate 0` means that the mover has lost, so a win that has already happened is `mate 1`.
    pub fn score(self, score: Score) -> String {
        match score {
            Score::Centipawns(value) => format!("cp {value}"),
            Score::Win(turns) => format!("mate {}", self.mate_count(turns.max(1))),
            Score::Loss(turns) => format!("mate {}", -self.mate_count(turns)),
        }
    }

    pub fn no_win(self, turns: u32) -> String {
        let (count, unit) = if self == Self::Ugi { (turns, "turn") } else { (turns / 2, "move") };
        format!("info string no win within {count} {unit}{}", if count == 1 { "" } else { "s" })
    }

    /// One `info` line for each of the report's lines, or the counters alone if it has none.
    pub fn info(self, report: &Report) -> String {
        let (Report { depth, selective_depth, .. }, counters) = (report, counters(report));
        if report.lines.is_empty() {
            return format!("info depth {depth} {counters}");
        }
        let lines = (1..).zip(&report.lines).map(|(rank, line)| {
            let score = self.score(line.score) + if line.lower_bound { " lowerbound" } else { "" };
            match texts(&line.moves).join(" ") {
                pv if pv.is_empty() => format!("info depth 0 score {score}"),
                pv => format!(
                    "info depth {depth} seldepth {selective_depth} multipv {rank} score {score} {counters} pv {pv}"
                ),
            }
        });
        lines.collect::<Vec<_>>().join("\n")
    }
}

pub fn counters(report: &Report) -> String {
    let Report { nodes, hash_permille, time, .. } = report;
    format!("nodes {nodes} nps {} hashfull {hash_permille} time {}", report.nodes_per_second(), time.as_millis())
}
