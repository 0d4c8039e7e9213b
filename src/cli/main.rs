//! The `neutron` program: one file a subcommand, each turning arguments into library calls and results into text.

mod analyse;
mod assess;
mod bench;
mod book;
mod common;
mod completions;
mod data;
mod drawing;
mod explore;
mod files;
mod kept_games;
mod knowledge;
mod r#match;
mod perft;
mod play;
mod proof;
mod puzzles;
mod quiz;
mod results;
mod review;
mod review_report;
mod solve;
mod stock;
mod streams;
mod summary;
mod tables;
mod thinking;
mod train;
mod variants;

use std::io::{self, BufReader, IsTerminal};
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};

use common::{EngineArgs, VariantArg};
use neutron::protocol::{self, Defaults, Session};
use streams::{bad_usage, note, standard_output};

/// An engine for Neutron, Bobail and other games with a neutral piece.
///
/// With no command it speaks UGI and UCI on standard input and output; type 'help' there.
#[derive(Parser)]
#[command(name = "neutron", version, override_usage = "neutron [OPTIONS]\n       neutron <COMMAND> [OPTIONS]")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    variant: VariantArg,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Find the best turns in one position, or in each of a file
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    /// Go through games and mark their mistakes
    Review(review::Args),
    /// Play a game against the engine in the terminal
    Play(play::Args),
    /// Find positions with exactly one winning or saving turn
    Puzzles(puzzles::Args),
    /// Prove who wins a position
    Solve(solve::Args),
    /// Say who wins a variant, or else how balanced it seems
    Assess(assess::Args),
    /// Check, export or abridge a proof
    #[command(subcommand)]
    Proof(proof::Args),
    /// Referee games between engines, with Elo and a sequential test
    Match(Box<r#match::Args>),
    /// Add up files of games, and rate their players
    Results(results::Args),
    /// Make a book of openings for matches, at random or from games
    Book(book::Args),
    /// Show the turns that some games have played in a position, and how they scored
    Explore(explore::Args),
    /// List the variants, or show the board and the rules of one
    Variants(variants::Args),
    /// Search a fixed set of positions, for a node count that identifies the search and for its speed
    Bench(bench::Args),
    /// Count the ways to play a number of turns
    Perft(perft::Args),
    /// Build, check or describe the tables that play small games perfectly
    Tables(tables::Args),
    /// Learn to play a variant, by self-play
    Train(train::Args),
    /// Make training data and fit networks to it, step by step
    #[command(subcommand)]
    Data(data::Args),
    /// Make the values of first turns and the puzzles that are built into the program
    #[command(hide = true)]
    Stock(stock::Args),
    /// Print a script that makes a shell complete these commands and options
    Completions(completions::Args),
}

fn main() -> ExitCode {
    env_logger::init();
    let cli = parse_arguments();
    let result = match cli.command {
        None => speak_protocol(&cli),
        Some(Command::Match(args)) => r#match::run(*args),
        Some(Command::Results(args)) => results::run(args),
        Some(Command::Book(args)) => book::run(args),
        Some(Command::Explore(args)) => explore::run(args),
        Some(Command::Analyse(args)) => analyse::run(args),
        Some(Command::Review(args)) => review::run(args),
        Some(Command::Solve(args)) => solve::run(args),
        Some(Command::Assess(args)) => assess::run(args),
        Some(Command::Proof(args)) => proof::run(args),
        Some(Command::Puzzles(args)) => puzzles::run(args),
        Some(Command::Play(args)) => play::run(args),
        Some(Command::Train(args)) => train::run(args),
        Some(Command::Data(args)) => data::run(args),
        Some(Command::Stock(args)) => stock::run(args),
        Some(Command::Completions(args)) => completions::run(args, Cli::command()),
        Some(Command::Variants(args)) => variants::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Perft(args)) => perft::run(args),
        Some(Command::Tables(args)) => tables::run(args),
    };
    result.unwrap_or_else(|error| {
        // A reader that has seen enough, such as `head`, is no failure.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        note(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    })
}

fn parse_arguments() -> Cli {
    let (program, matches) = (Cli::command(), Cli::command().get_matches());
    let is_given = |option: &&Arg| matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine);
    let given = program.get_arguments().find(is_given).and_then(Arg::get_long);
    if let Some((option, command)) = given.zip(matches.subcommand_name()) {
        bad_usage(format!("options go after the command: neutron {command} --{option} ..."))
    }
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn speak_protocol(cli: &Cli) -> anyhow::Result<ExitCode> {
    let EngineArgs { threads, hash } = cli.engine;
    let (variant, catalog) = cli.variant.read()?;
    let session = Session::new(Defaults { variant, catalog, threads, hash }, standard_output())?;
    if io::stdin().is_terminal() {
        note(format_args!("Neutron {}. Type 'help' for the commands.", env!("CARGO_PKG_VERSION")));
    }
    protocol::serve(session, BufReader::new(io::stdin()))?;
    Ok(ExitCode::SUCCESS)
}
