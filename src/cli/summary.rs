//! The result of a match, as `match` and `results` print it.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::{Value, json};

use super::streams::{bad_usage, even_if_closed};
use neutron::arena::{Hypothesis, Scoreboard, Sprt, Standing};
use neutron::system::text::shortened;

#[derive(clap::Args)]
#[group(id = "summary")]
pub struct Args {
    /// Test whether the first engine is stronger: [elo0=0] [elo1=5] [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE", help_heading = "Results")]
    sprt: Option<Vec<String>>,
    /// Print the summary as one JSON object
    #[arg(long, help_heading = "Results")]
    pub json: bool,
}

pub struct MatchReport<'a>(pub &'a Scoreboard);

impl Args {
    pub fn sprt(&self) -> Option<Sprt> {
        let words = self.sprt.as_ref()?;
        Some(Sprt::parse(words).unwrap_or_else(|problem| bad_usage(format!("--sprt: {problem}"))))
    }
}

impl MatchReport<'_> {
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self.0.accepted() {
            Some(Hypothesis::H0) => 3,
            None if self.0.sprt.is_some() => 4,
            _ => 0,
        })
    }

    /// The first engine's standing, on one line.
    pub fn running_score(&self) -> String {
        let score = self.0.tally.total(0);
        let test = self.0.sprt.map_or(String::new(), |sprt| format!("  {}", llr(&sprt, &score)));
        format!("{}: {}  Elo {}{test}", self.name(0), counts(&score), elo(&score))
    }

    /// A closed pipe is no error, so that the exit status still gives the verdict.
    pub fn print(&self, json: bool, interrupted: bool) -> io::Result<()> {
        let out = &mut io::stdout().lock();
        let printed = if json { writeln!(out, "{}", self.json(interrupted)) } else { self.write_text(out) };
        even_if_closed(printed)
    }

    fn name(&self, engine: usize) -> String {
        shortened(&self.0.tally.names[engine], 60)
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Scoreboard { tally, sprt } = self.0;
        let mut rows: Vec<_> = (0..tally.names.len()).map(|engine| (self.name(engine), tally.total(engine))).collect();
        let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).max("Engine".len());
        rows.sort_by(|(_, a), (_, b)| percent(b).total_cmp(&percent(a)));
        writeln!(out, "{:width$}   Games    Wins   Draws  Losses  Forfeits   Score  Elo (95%)", "Engine")?;
        for (name, score @ Standing { wins, draws, losses, forfeits, .. }) in rows {
            let (games, percent, elo) = (score.games(), percent(&score), elo(&score));
            writeln!(out, "{name:width$} {games:7} {wins:7} {draws:7} {losses:7} {forfeits:9} {percent:6.1}%  {elo}")?;
        }
        writeln!(out)?;
        for (engines, score) in tally.pairings() {
            let [first, second] = engines.map(|engine| self.name(engine));
            let estimate = score.estimate();
            write!(out, "{first} vs {second}: {}, Elo {}", counts(&score), elo(&score))?;
            if estimate.los.is_finite() {
                let (nelo, error, los) = (estimate.nelo, estimate.nelo_error, 100.0 * estimate.los);
                write!(out, ", nElo {nelo:+.1} +/- {error:.1}, LOS {los:.1}%")?;
            }
            writeln!(out, ", pairs {:?}", score.pairs)?;
        }
        if tally.games > 0 {
            writeln!(out, "White vs Black: {}, {:.1}%", counts(&tally.white), percent(&tally.white))?;
            writeln!(out, "Mean length: {:.1} turns after the opening", tally.mean_turns())?;
        }
        writeln!(out, "Terminations: {}", listed(&tally.terminations))?;
        writeln!(out, "Reasons: {}", listed(&tally.reasons))?;
        if let Some(sprt) = sprt {
            let verdict = match self.0.accepted() {
                Some(Hypothesis::H1) => "H1 accepted (passed)",
                Some(Hypothesis::H0) => "H0 accepted (failed)",
                None => "undecided",
            };
            let (name, unit) = (self.name(0), if sprt.normalized { "nElo" } else { "Elo" });
            let llr = llr(sprt, &tally.total(0));
            writeln!(out, "SPRT of {name}, {unit} [{}, {}]: {llr}, {verdict}", sprt.elo0, sprt.elo1)?;
        }
        Ok(())
    }

    fn json(&self, interrupted: bool) -> Value {
        let tally = &self.0.tally;
        let engines = tally.names.iter().enumerate().map(|(engine, name)| score_json(name, &tally.total(engine)));
        let pairings = tally.pairings().map(|([first, second], score)| {
            let mut pairing = score_json(&tally.names[first], &score);
            pairing["opponent"] = json!(tally.names[second]);
            pairing
        });
        let sprt = self.0.sprt.map(|sprt| {
            json!({
                "engine": tally.names[0], "elo0": sprt.elo0, "elo1": sprt.elo1, "alpha": sprt.alpha, "beta": sprt.beta,
                "model": if sprt.normalized { "normalized" } else { "logistic" },
                "llr": sprt.llr(tally.total(0).pairs), "lower": sprt.bounds()[0], "upper": sprt.bounds()[1],
                "accepted": self.0.accepted().map(|verdict| if verdict == Hypothesis::H1 { "H1" } else { "H0" }),
            })
        });
        json!({
            "games": tally.games, "turn_count": tally.turns, "mean_turn_count": tally.mean_turns(),
            "colors": { "white_wins": tally.white.wins, "black_wins": tally.white.losses, "draws": tally.white.draws },
            "interrupted": interrupted,
            "engines": Value::from_iter(engines), "pairings": Value::from_iter(pairings),
            "terminations": tally.terminations, "reasons": tally.reasons, "sprt": sprt,
        })
    }
}

/// JSON has no infinity or NaN: they become `null`.
fn score_json(name: &str, score: &Standing) -> Value {
    let estimate = score.estimate();
    json!({
        "name": name, "games": score.games(), "points": score.points(),
        "wins": score.wins, "draws": score.draws, "losses": score.losses, "forfeits": score.forfeits,
        "pentanomial": score.pairs, "los": estimate.los, "nelo": estimate.nelo, "nelo_error": estimate.nelo_error,
        "elo": estimate.elo, "elo_error": estimate.error(), "elo_low": estimate.low, "elo_high": estimate.high,
    })
}

fn percent(score: &Standing) -> f64 {
    100.0 * score.points() / score.games().max(1) as f64
}

fn counts(score: &Standing) -> String {
    format!("+{} ={} -{}", score.wins, score.draws, score.losses)
}

fn elo(score: &Standing) -> String {
    let estimate = score.estimate();
    match (estimate.elo, estimate.error()) {
        (elo, _) if elo.is_nan() => "unknown".into(),
        (elo, error) if error.is_nan() => format!("{elo:+.1} (no interval)"),
        (elo, error) if error.is_infinite() => format!("{elo:+.1} ({:+.1} to {:+.1})", estimate.low, estimate.high),
        (elo, error) => format!("{elo:+.1} +/- {error:.1}"),
    }
}

fn llr(sprt: &Sprt, score: &Standing) -> String {
    let [lower, upper] = sprt.bounds();
    format!("LLR {:.2} ({lower:.2}, {upper:.2})", sprt.llr(score.pairs))
}

fn listed(counts: &BTreeMap<String, u64>) -> String {
    let mut counts: Vec<_> = counts.iter().filter(|&(_, &count)| count > 0).collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let items: Vec<_> = counts.iter().map(|(name, count)| format!("{name} {count}")).collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}
