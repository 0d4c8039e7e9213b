//! `neutron book`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::value_parser;
use indicatif::ProgressBar;

use super::common::{EncodingArg, NumberingArg, PositionArgs, game_files, threads_parser};
use super::results::tell;
use neutron::History;
use neutron::arena::{Balance, BalancedOpenings, RandomLines, book_line, played_openings};
use neutron::engine::wording::texts;
use neutron::record::collection::Notice;

const DEFAULT_COUNT: u32 = 100;
const DEFAULT_MAX_SCORE: u32 = 100;

const AFTER_HELP: &str = "\
Examples:
  neutron book --variant neutron7 --count 500 > book.txt
  neutron book games.pgn --variant neutron7 --turns 6 --min-games 2 > book.txt";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Take the openings from these games, the most played first; - is standard input [default: random openings]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    /// Openings to find [default: 100, or all that the games have]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// Turns in each
    #[arg(long, alias = "opening-turns", value_name = "N", default_value_t = 4)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(RandomLines::MAX_TURNS)))]
    turns: u32,
    /// Nodes in the search that judges each
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The largest advantage allowed, in centipawns [default: 100, or any in openings from games]
    #[arg(long, value_name = "CP")]
    max_score: Option<u32>,
    /// Fixes the random openings
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "files")]
    seed: u64,
    /// Openings to judge at once; the book does not depend on it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = threads_parser())]
    threads: usize,
    /// Write each opening's last position and not its turns, for a runner that takes only FENs
    #[arg(long)]
    positions: bool,
    /// Leave out the openings that fewer games have
    #[arg(long, value_name = "N", requires = "files")]
    min_games: Option<u64>,
    #[command(flatten)]
    numbering: NumberingArg,
    #[command(flatten)]
    encoding: EncodingArg,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    args.position.variant.follow(args.files.first(), args.numbering, args.encoding)?;
    let game = args.position.game()?;
    if let Some(outcome) = game.outcome() {
        bail!("the game is already over ({})", outcome.reason);
    }
    if args.files.is_empty() { args.random(&game) } else { args.played(&game) }
}

impl Args {
    fn random(&self, game: &History) -> anyhow::Result<ExitCode> {
        let Self { turns, nodes, seed, .. } = *self;
        let (count, max_score) = (self.count.unwrap_or(DEFAULT_COUNT), self.max_score.unwrap_or(DEFAULT_MAX_SCORE));
        let mut candidates = RandomLines::new(game.position(), turns, seed)?;
        ensure!(candidates.is_viable(), "found no {turns} turns from this position that leave the game undecided");
        let candidates = (0..).map(|round| candidates.get(round));
        let openings = BalancedOpenings::new(candidates, Balance { nodes, max_score }, self.threads)?;
        let options = format!("--turns {turns} --nodes {nodes} --max-score {max_score} --seed {seed}");
        let found = self.write(game, &options, openings, ProgressBar::new(count.into()), count)?;
        ensure!(found == count, "found only {found} of {count} openings; raise --turns or --max-score");
        Ok(ExitCode::SUCCESS)
    }

    fn played(&self, game: &History) -> anyhow::Result<ExitCode> {
        let Self { turns, nodes, .. } = *self;
        let files = game_files(self.files.clone(), &self.position.variant, self.numbering, self.encoding);
        let (min_games, mut status) = (self.min_games.unwrap_or(1), ExitCode::SUCCESS);
        let played = played_openings(&files, game.position(), turns, min_games, &mut |notice| {
            status = if matches!(notice, Notice::Error(_)) { ExitCode::FAILURE } else { status };
            tell(&notice);
        })?;
        ensure!(played.len() > 0, "found no opening of {turns} turns in the games; lower --turns or --min-games");
        let names: String = self.files.iter().map(|file| format!("{file:?} ")).collect();
        let mut options = format!("{names}--turns {turns} --min-games {min_games}");
        let openings: Box<dyn Iterator<Item = History>> = match self.max_score {
            Some(max_score) => {
                options += &format!(" --nodes {nodes} --max-score {max_score}");
                Box::new(BalancedOpenings::new(played, Balance { nodes, max_score }, self.threads)?)
            }
            None => Box::new(played),
        };
        let found = self.write(game, &options, openings, ProgressBar::no_length(), self.count.unwrap_or(u32::MAX))?;
        ensure!(found > 0, "none of the games' openings is balanced; raise --max-score");
        Ok(status)
    }

    /// Writes the command that makes the book, and up to `count` openings that follow `game`. Returns their number.
    fn write(
        &self,
        game: &History,
        options: &str,
        openings: impl Iterator<Item = History>,
        progress: ProgressBar,
        count: u32,
    ) -> io::Result<u32> {
        let (mut out, start, variant) = (io::stdout(), game.start(), game.start().ruleset());
        let turns = texts(game.moves());
        let flags = [
            self.position.variant.catalog.file().1.map(|file| format!(" --variant-path {file:?}")),
            (start != variant.start()).then(|| format!(" --fen \"{start}\"")),
            (!turns.is_empty()).then(|| format!(" --moves \"{}\"", turns.join(" "))),
            self.positions.then(|| " --positions".to_owned()),
        ];
        writeln!(
            out,
            "# neutron book --variant {variant}{} {options}",
            String::from_iter(flags.into_iter().flatten())
        )?;
        for opening in openings.take(count as usize) {
            let mut whole =
                if opening.start() == game.position() { game.clone() } else { History::new(opening.start()) };
            opening.moves().iter().for_each(|&turn| whole.push(turn));
            let line = if self.positions { whole.position().to_string() } else { book_line(&whole) };
            progress.suspend(|| writeln!(out, "{line}"))?;
            progress.inc(1);
        }
        let found = progress.position() as u32;
        progress.finish_and_clear();
        Ok(found)
    }
}
