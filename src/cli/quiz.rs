//! `neutron play --puzzles`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::common::{EncodingArg, MoveLimitArg, ensure_variant, warn_about};
use super::drawing;
use super::thinking::think;
use neutron::engine::Engine;
use neutron::engine::jobs::SearchRequest;
use neutron::engine::wording::texts;
use neutron::record::{Fault, PositionList, Typed, typed_turn};
use neutron::rules::{History, Move, Ruleset, Step};
use neutron::system::text::{LongLine, excerpt, read_line, shortened};

/// The most turns that are shown of a line.
const LINE_TURNS: usize = 9;

enum Reply {
    Turn(Move),
    Skip,
    Quit,
}

pub fn run(
    file: &Path,
    variant: Ruleset,
    move_limit: MoveLimitArg,
    engine: &mut Engine,
    search: &SearchRequest,
    out: &mut impl Write,
) -> Result<ExitCode> {
    let puzzles = PositionList::new(EncodingArg::default().open(file)?, variant).collect::<Result<Vec<_>, _>>();
    let mut puzzles = puzzles.with_context(|| format!("{} is not a list of puzzles of {variant}", file.display()))?;
    puzzles.iter().for_each(warn_about);
    puzzles.retain(|puzzle| !puzzle.best.is_empty());
    ensure!(!puzzles.is_empty(), "{} has no position with a `bm`", file.display());
    puzzles.iter().try_for_each(|puzzle| ensure_variant(puzzle, variant))?;

    let (mut solved, mut tried) = (0, 0);
    writeln!(out, "Find the one turn that works. Type it, or hint, skip or quit.")?;
    for (number, puzzle) in (1..).zip(&puzzles) {
        let game = move_limit.apply(puzzle.game.clone());
        let position = game.position();
        let task = puzzle.comment.as_ref().map_or(String::new(), |comment| format!(" {}.", shortened(comment, 200)));
        writeln!(out, "\nPuzzle {number} of {}. {} to move.{task}", puzzles.len(), position.side_to_move())?;
        drawing::draw(out, &game)?;
        let mut line_of = |turn: Move| {
            let request = SearchRequest { searchmoves: vec![turn.to_string()], ..search.clone() };
            let searched = think(engine, &game, &request);
            if !puzzle.best.contains(&turn) {
                return format!("{} ({})", beginning(&searched.best.pv), searched.best.words);
            }
            // The task has said what the solution is worth, and a line that is not the shortest would contradict it.
            match searched.exact {
                true => beginning(&searched.best.pv),
                false => engine.shortest_win(&game, turn).map_or(turn.to_string(), |line| beginning(&line.moves)),
            }
        };
        match ask(&game, puzzle.best[0], out)? {
            Reply::Quit => break,
            Reply::Turn(turn) if puzzle.best.contains(&turn) => {
                writeln!(out, "Right: {}", line_of(turn))?;
                solved += 1;
            }
            Reply::Turn(turn) => writeln!(out, "No: {}\nThe solution: {}", line_of(turn), line_of(puzzle.best[0]))?,
            Reply::Skip => writeln!(out, "The solution: {}", line_of(puzzle.best[0]))?,
        }
        tried += 1;
    }
    writeln!(out, "\nYou solved {solved} of {tried}.")?;
    Ok(ExitCode::SUCCESS)
}

fn beginning(line: &[Move]) -> String {
    texts(&line[..line.len().min(LINE_TURNS)]).join(" ") + if line.len() > LINE_TURNS { " ..." } else { "" }
}

fn ask(game: &History, solution: Move, out: &mut impl Write) -> Result<Reply> {
    let mut first: Option<Step> = None;
    loop {
        write!(out, "{}> ", first.map_or("your turn".to_owned(), |first| format!("{first}, and now a piece")))?;
        out.flush()?;
        let Some(line) = read_line(&mut io::stdin().lock())? else { return Ok(Reply::Quit) };
        ensure!(!line.cut, LongLine);
        match (line.text.to_lowercase().as_str(), typed_turn(game.position(), first.take(), &line.text)) {
            ("quit" | "exit" | "q", _) => return Ok(Reply::Quit),
            ("skip", _) => return Ok(Reply::Skip),
            ("hint" | "help" | "?", _) => {
                let [first, second] = solution.halves();
                let hint = if second == Step::NONE { first.from().to_string() } else { first.to_string() };
                writeln!(out, "It begins with {hint}. Type the whole turn, or skip or quit.")?;
            }
            (_, Ok(Some(Typed::Turn(turn)))) => return Ok(Reply::Turn(turn)),
            (_, Ok(Some(Typed::Half(step)))) => first = Some(step),
            (_, typed) => {
                let advice = typed.as_ref().err().and_then(Fault::advice).unwrap_or("write one like c3a3,c1c4 or b1b4");
                writeln!(out, "'{}' is not a legal move: {advice}.", excerpt(&line.text))?;
            }
        }
    }
}
