//! The results of a match, as `match` and `results` print them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;

use super::streams::{bad_usage, even_if_closed};
use neutron::engine::jobs::to_json;
use neutron::record::collection::{EngineResult, Performance, Results, SprtResult, WinsDrawsLosses};
use neutron::stats::{Hypothesis, Sprt};
use neutron::system::text::shortened;

/// The cross-table of a larger group is too wide to read.
const WIDEST_CROSS_TABLE: usize = 40;

#[derive(clap::Args)]
#[group(id = "summary")]
pub struct Args {
    /// Test whether the first engine is stronger: [elo0=0] [elo1=5] [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE", help_heading = "Results")]
    sprt: Option<Vec<String>>,
    /// Print the summary as one JSON object
    #[arg(long, help_heading = "Results")]
    json: bool,
}

impl Args {
    pub fn sprt(&self) -> Option<Sprt> {
        let words = self.sprt.as_ref()?;
        Some(Sprt::parse(words).unwrap_or_else(|problem| bad_usage(format!("--sprt: {problem}"))))
    }

    /// Prints `whole` as JSON, or the results in it as text. A closed pipe is no error, so that the exit status still
    /// gives the verdict.
    pub fn print(&self, whole: &impl Serialize, results: &Results) -> io::Result<()> {
        let out = &mut io::stdout().lock();
        even_if_closed(if self.json { writeln!(out, "{}", to_json(whole)) } else { write_text(results, out) })
    }
}

pub fn exit_code(results: &Results) -> ExitCode {
    ExitCode::from(match results.sprt.as_ref().map(|sprt| sprt.accepted) {
        Some(Some(Hypothesis::H0)) => 3,
        Some(None) => 4,
        _ => 0,
    })
}

/// The first engine's score, on one line.
pub fn running_score(results: &Results) -> String {
    let EngineResult { name: first, performance, .. } = &results.engines[0];
    let test = results.sprt.as_ref().map_or(String::new(), |sprt| format!("  {}", llr(sprt)));
    format!("{}: {}  Elo {}{test}", name(first), counts(performance.counts), elo(performance))
}

fn write_text(results: &Results, out: &mut impl Write) -> io::Result<()> {
    let mut ranked: Vec<_> = results.engines.iter().collect();
    ranked.sort_by(|a, b| a.group.cmp(&b.group).then(b.rating.total_cmp(&a.rating)));
    // Two engines are best shown by the one's lead over the other, unless a perfect score makes that infinite.
    if ranked.len() <= 2 && !ranked.iter().any(|engine| engine.performance.elo.is_infinite()) {
        write_standings(&ranked, false, out)?;
    } else {
        let groups: Vec<_> = ranked.chunk_by(|a, b| a.group == b.group).collect();
        if groups.len() > 1 {
            writeln!(out, "No games link these {} groups, so compare ratings only within one.\n", groups.len())?;
        }
        for group in &groups {
            if groups.len() > 1 {
                writeln!(out, "Group {}", group[0].group)?;
            }
            write_standings(group, true, out)?;
            if (2..=WIDEST_CROSS_TABLE).contains(&group.len()) {
                write_cross_table(results, group, out)?;
            }
        }
    }
    for pairing in &results.pairings {
        let performance @ Performance { nelo, nelo_error, los, pentanomial, repeated_pairs, .. } = &pairing.performance;
        let (first, second) = (name(&pairing.name), name(&pairing.opponent));
        write!(out, "{first} vs {second}: {}, Elo {}", counts(performance.counts), elo(performance))?;
        if los.is_finite() {
            write!(out, ", nElo {nelo:+.1} +/- {nelo_error:.1}, LOS {:.1}%", 100.0 * los)?;
        }
        writeln!(out, ", pairs {pentanomial:?}")?;
        if *repeated_pairs > 0 {
            writeln!(out, "Pairs that repeat an earlier one, and so add no evidence: {repeated_pairs}")?;
        }
    }
    if results.games > 0 {
        let (wins, draws, losses) = (results.colors.white_wins, results.colors.draws, results.colors.black_wins);
        let percent = percent(wins as f64 + draws as f64 / 2.0, results.games);
        writeln!(out, "White vs Black: +{wins} ={draws} -{losses}, {percent:.1}%")?;
        writeln!(out, "Mean length: {:.1} turns after the opening", results.mean_turn_count)?;
    }
    writeln!(out, "Terminations: {}", listed(&results.terminations))?;
    writeln!(out, "Reasons: {}", listed(&results.reasons))?;
    if let Some(sprt @ SprtResult { engine, test, .. }) = &results.sprt {
        let verdict = match sprt.accepted {
            Some(Hypothesis::H1) => "H1 accepted (passed)",
            Some(Hypothesis::H0) => "H0 accepted (failed)",
            None => "undecided",
        };
        let unit = if test.normalized { "nElo" } else { "Elo" };
        writeln!(out, "SPRT of {}, {unit} [{}, {}]: {}, {verdict}", name(engine), test.elo0, test.elo1, llr(sprt))?;
    }
    Ok(())
}

/// With ranks and ratings if `is_rated`; otherwise with each engine's lead over the other.
fn write_standings(engines: &[&EngineResult], is_rated: bool, out: &mut impl Write) -> io::Result<()> {
    let labels = labels(engines, is_rated);
    let last = if is_rated { "Rating (95%)" } else { "Elo (95%)" };
    writeln!(out, "{}   Games    Wins   Draws  Losses  Forfeits   Score  {last}", labels[0])?;
    for (label, EngineResult { rating, rating_error, performance, .. }) in labels[1..].iter().zip(engines) {
        let Performance { games, points, forfeits, counts: WinsDrawsLosses { wins, draws, losses, .. }, .. } =
            *performance;
        let strength = match is_rated {
            true if rating_error.is_finite() => format!("{rating:+6.1} +/- {rating_error:.1}"),
            true => format!("{rating:+6.1}"),
            false => elo(performance),
        };
        let percent = percent(points, games);
        writeln!(out, "{label} {games:7} {wins:7} {draws:7} {losses:7} {forfeits:9} {percent:6.1}%  {strength}")?;
    }
    writeln!(out)
}

/// Each row has an engine's wins, draws and losses against the engines of each rank.
fn write_cross_table(results: &Results, engines: &[&EngineResult], out: &mut impl Write) -> io::Result<()> {
    let cell = |own: &EngineResult, other: &EngineResult| {
        results.cross_table[&own.name].get(&other.name).map_or(".".to_owned(), |&games| counts(games))
    };
    let mut rows = vec![Vec::from_iter((1..=engines.len()).map(|rank| rank.to_string()))];
    rows.extend(engines.iter().map(|own| engines.iter().map(|other| cell(own, other)).collect()));
    let width = rows.iter().flatten().map(String::len).max().unwrap_or(0);
    for (label, cells) in labels(engines, true).iter().zip(rows) {
        writeln!(out, "{label}{}", String::from_iter(cells.iter().map(|cell| format!("  {cell:>width$}"))))?;
    }
    writeln!(out)
}

/// A table's first column, from its heading down, all of one width.
fn labels(engines: &[&EngineResult], with_ranks: bool) -> Vec<String> {
    let label = |rank: String, text: &str| if with_ranks { format!("{rank:>3} {text}") } else { text.to_owned() };
    let mut labels = vec![label("#".into(), "Engine")];
    labels.extend((1..).zip(engines).map(|(rank, engine): (usize, _)| label(rank.to_string(), &name(&engine.name))));
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    labels.iter().map(|label| format!("{label:width$}")).collect()
}

fn name(engine: &str) -> String {
    shortened(engine, 60)
}

fn percent(points: f64, games: u64) -> f64 {
    100.0 * points / games.max(1) as f64
}

fn counts(games: WinsDrawsLosses) -> String {
    format!("+{} ={} -{}", games.wins, games.draws, games.losses)
}

fn elo(performance: &Performance) -> String {
    let Performance { elo, elo_error: error, elo_low: low, elo_high: high, .. } = *performance;
    match error {
        _ if elo.is_nan() => "unknown".into(),
        _ if error.is_nan() => format!("{elo:+.1} (no interval)"),
        _ if error.is_infinite() => format!("{elo:+.1} ({low:+.1} to {high:+.1})"),
        _ => format!("{elo:+.1} +/- {error:.1}"),
    }
}

fn llr(sprt: &SprtResult) -> String {
    format!("LLR {:.2} ({:.2}, {:.2})", sprt.llr, sprt.lower, sprt.upper)
}

fn listed(counts: &BTreeMap<String, u64>) -> String {
    let mut counts: Vec<_> = counts.iter().filter(|&(_, &count)| count > 0).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let items: Vec<_> = counts.iter().map(|(name, count)| format!("{name} {count}")).collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}
