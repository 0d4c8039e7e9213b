//! The board in a terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use neutron::rules::{EMPTY, History, MISSING, Square};

/// Colours the pieces, and marks where the last turn put something.
pub fn draw(out: &mut impl Write, game: &History) -> io::Result<()> {
    let (position, dim) = (game.position(), Style::new().dimmed());
    let (files, ranks) = (position.ruleset().files(), position.ruleset().ranks());
    let is_target = |square| game.moves().last().is_some_and(|turn| turn.paths().any(|path| path.1 == square));
    for rank in (0..ranks).rev() {
        write!(out, "\n{dim}{} {dim:#}", rank + 1)?;
        for square in (0..files).map(|file| Square::new(file, rank)) {
            let (letter, style) = match position.letter_at(square) {
                MISSING => (' ', dim),
                EMPTY => (EMPTY, dim),
                piece if is_target(square) => (piece, piece_style(piece).underline()),
                piece => (piece, piece_style(piece)),
            };
            write!(out, "  {style}{letter}{style:#}")?;
        }
    }
    writeln!(out, "\n{dim}  {}{dim:#}\n", &"  a  b  c  d  e  f  g  h"[..3 * usize::from(files)])
}

fn piece_style(letter: char) -> Style {
    let color = match letter {
        '*' | 'k' => AnsiColor::Red,
        'A'..='Z' => AnsiColor::Yellow,
        _ => AnsiColor::Cyan,
    };
    color.on_default().bold()
}
