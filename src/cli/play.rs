//! `neutron play`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anstream::{AutoStream, Stdout};
use clap::builder::ArgPredicate;

use super::common::{EngineArgs, PositionArgs, Side};
use super::streams::note;
use super::thinking::{ThinkingArgs, think};
use super::{drawing, kept_games, quiz};
use neutron::engine::Engine;
use neutron::engine::jobs::SearchRequest;
use neutron::engine::wording::{numbering, texts};
use neutron::record::{Fault, Record, Typed, typed_turn};
use neutron::rules::{Color, Family, History, Ruleset, Step};
use neutron::system::output::{OutputFile, Replace};
use neutron::system::text::{LongLine, excerpt, read_line};

const COMMANDS: &str = "Commands: hint, moves, board, fen, undo, switch (sides), rules, new, pgn, quit.";

#[derive(clap::Args)]
pub struct Args {
    /// Your side
    #[arg(long, visible_alias = "colour", value_enum, default_value_t = Side::White, ignore_case = true)]
    color: Side,
    /// The engine's skill level, from 0 (a beginner) to 20 (full strength, and the default with --proof-file)
    #[arg(
        long,
        value_name = "LEVEL",
        default_value_t = 8,
        default_value_if("proof_file", ArgPredicate::IsPresent, "20")
    )]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(Engine::MAX_SKILL_LEVEL)))]
    skill: u8,
    /// Makes the engine's choices below full strength repeat; 0 leaves them to chance, except with --depth or --nodes
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Pose the puzzles of this file, as `neutron puzzles` writes it, instead of playing a game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "moves", "color", "skill"])]
    puzzles: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    thinking: ThinkingArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

struct Sitting {
    engine: Engine,
    search: SearchRequest,
    skill: u8,
    human: Color,
    game: History,
    /// The neutron's move, while the piece move is awaited.
    half_turn: Option<Step>,
    /// Where the game is kept, once the player has made a turn, or why it is not.
    file: Option<io::Result<PathBuf>>,
    /// Drops the colours for a pipe or under `NO_COLOR`.
    out: Stdout,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let game = args.thinking.move_limit.apply(args.position.game()?);
    let variant = game.start().ruleset();
    let mut sitting = Sitting {
        engine: args.thinking.knowledge.engine(args.engine)?,
        search: args.thinking.search(),
        skill: args.skill,
        human: args.color.into(),
        game,
        half_turn: None,
        file: None,
        out: AutoStream::auto(io::stdout()),
    };
    sitting.engine.set_seed(args.seed);
    args.thinking.knowledge.prepare(&mut sitting.engine, variant);
    if let Some(file) = &args.puzzles {
        return quiz::run(
            file,
            variant,
            args.thinking.move_limit,
            &mut sitting.engine,
            &sitting.search,
            &mut sitting.out,
        );
    }
    writeln!(sitting.out, "You play {} in {variant} against skill level {}.", sitting.human, args.skill)?;
    writeln!(sitting.out, "{}\n{}{COMMANDS}", rules(variant), sitting.example())?;
    sitting.advance()?;
    loop {
        sitting.prompt()?;
        let Some(line) = read_line(&mut io::stdin().lock())? else { break };
        anyhow::ensure!(!line.cut, LongLine);
        match line.text.to_lowercase().as_str() {
            "quit" | "exit" | "q" => break,
            _ => sitting.obey(&line.text)?,
        }
    }
    writeln!(sitting.out)?;
    Ok(ExitCode::SUCCESS)
}

impl Sitting {
    fn obey(&mut self, text: &str) -> io::Result<()> {
        match text.to_lowercase().as_str() {
            "" => Ok(()),
            "help" | "?" => writeln!(self.out, "{}{COMMANDS}", self.example()),
            "board" => self.draw_board(),
            "fen" => writeln!(self.out, "{}", self.game.position()),
            "rules" => writeln!(self.out, "{}", rules(self.game.position().ruleset())),
            "moves" => {
                let mut moves = texts(&self.game.position().legal_moves());
                moves.retain(|turn| self.half_turn.as_ref().is_none_or(|first| turn.starts_with(&first.to_string())));
                moves.sort();
                writeln!(self.out, "{}", moves.join(" "))
            }
            "hint" => self.hint(),
            "undo" if self.half_turn.take().is_some() => Ok(()),
            "undo" => self.undo(),
            "switch" => {
                self.human = !self.human;
                self.advance()
            }
            "new" => {
                while self.game.pop().is_some() {}
                self.file = None;
                self.advance()
            }
            "pgn" => write!(self.out, "{}", self.record()),
            _ => self.enter(text),
        }
    }

    /// Takes a whole turn, or its two halves one after the other.
    fn enter(&mut self, text: &str) -> io::Result<()> {
        if self.game.outcome().is_some() {
            return writeln!(self.out, "The game is over. Type undo, new, pgn or quit.");
        }
        match typed_turn(self.game.position(), self.half_turn, text) {
            Ok(Some(Typed::Turn(turn))) => {
                self.game.push(turn);
                self.begin_file()?;
                self.save();
                self.advance()
            }
            Ok(Some(Typed::Half(step))) => {
                self.half_turn = Some(step);
                Ok(())
            }
            Err(fault @ Fault::Ambiguous { .. }) => writeln!(self.out, "{fault}."),
            Err(fault) if fault.advice().is_some() => {
                writeln!(self.out, "'{}' is not a legal move: {}.", excerpt(text), fault.advice().unwrap_or_default())
            }
            _ => writeln!(
                self.out,
                "'{}' is not a legal move. {}Type moves for all of them.",
                excerpt(text),
                self.example()
            ),
        }
    }

    fn example(&self) -> String {
        let turn = self.game.position().legal_moves().into_iter().next();
        turn.map_or(String::new(), |turn| format!("One legal turn is {turn}. "))
    }

    /// Lets the engine reply if it is to move, and shows the result.
    fn advance(&mut self) -> io::Result<()> {
        self.half_turn = None;
        let position = self.game.position();
        if self.game.outcome().is_none() && position.side_to_move() != self.human {
            self.engine.set_skill_level(self.skill);
            let turn = think(&mut self.engine, &self.game, &self.search).bestmove.expect("the game is not over");
            writeln!(self.out, "The engine plays {} {turn}", numbering(&position))?;
            self.game.push(turn);
            self.save();
        }
        self.draw_board()?;
        self.game.outcome().map_or(Ok(()), |outcome| writeln!(self.out, "{outcome}."))
    }

    fn hint(&mut self) -> io::Result<()> {
        self.engine.set_skill_level(Engine::MAX_SKILL_LEVEL);
        let result = think(&mut self.engine, &self.game, &self.search);
        match result.bestmove.filter(|_| self.game.outcome().is_none()) {
            Some(turn) => writeln!(self.out, "Hint: {turn} ({})", result.best.words),
            None => writeln!(self.out, "The game is over."),
        }
    }

    /// Goes back to the player's last turn.
    fn undo(&mut self) -> io::Result<()> {
        let turns = if self.game.position().side_to_move() == self.human { 2 } else { 1 };
        if self.game.moves().len() < turns {
            return writeln!(self.out, "There is no turn of yours to take back.");
        }
        (0..turns).for_each(|_| _ = self.game.pop());
        self.save();
        self.draw_board()
    }

    fn begin_file(&mut self) -> io::Result<()> {
        if self.file.is_none() {
            match self.file.insert(kept_games::new_file("games").and_then(|file| Ok(file.keep()?))) {
                Ok(path) => writeln!(self.out, "This game is kept in {}.", path.display())?,
                Err(error) => note(format_args!("warning: this game is not kept: {error}")),
            }
        }
        Ok(())
    }

    fn save(&self) {
        let Some(Ok(path)) = &self.file else { return };
        let file = OutputFile::claim(path, Replace::Anything);
        if let Err(error) = file.and_then(|file| file.write(self.record().to_string().as_bytes())) {
            note(format_args!("warning: {error}"));
        }
    }

    fn prompt(&mut self) -> io::Result<()> {
        let position = self.game.position();
        match &self.half_turn {
            _ if self.game.outcome().is_some() => write!(self.out, "undo, new, pgn or quit> "),
            Some(first) => write!(self.out, "{} {first}, and now a piece> ", numbering(&position)),
            None if position.neutron_due() => write!(self.out, "{} neutron, then a piece> ", numbering(&position)),
            None if position.in_check() => write!(self.out, "{} in check> ", numbering(&position)),
            None => write!(self.out, "{} one piece> ", numbering(&position)),
        }?;
        self.out.flush()
    }

    fn draw_board(&mut self) -> io::Result<()> {
        drawing::draw(&mut self.out, &self.game)
    }

    fn record(&self) -> Record {
        let mut record = Record::of(&self.game);
        record.set_tag(&self.human.to_string(), "Player");
        record.set_tag(&(!self.human).to_string(), format!("Neutron, skill level {}", self.skill));
        record
    }
}

fn rules(variant: Ruleset) -> String {
    let notation = match variant.family() {
        Family::Neutron => "The neutron is *. Write its move and your piece's with a comma between.",
        Family::NeutralKing => "The king is k.",
        Family::Neutreeko => "A pawn is P.",
    };
    format!("{}\nWhite's pieces are upper case. {notation}", variant.rules().join("\n"))
}
