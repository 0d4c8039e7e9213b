//! Builds one line of a game's tree from tokens, with the variations that leave it.

use std::mem;

use super::lexer::{Token, flatten, spelled};
use super::replay::Replay;
use super::{AnnotatedMove, ReadError, Variation, append};
use crate::rules::Position;

pub struct Branch {
    pub replay: Replay,
    pub variation: Variation,
    /// The position before the last turn.
    before: Option<Position>,
    /// The glyphs and the comment in the middle of a turn.
    early: (Vec<u8>, String),
    pgn: bool,
}

impl Branch {
    pub fn new(replay: Replay, pgn: bool) -> Self {
        Self { replay, variation: Variation::default(), before: None, early: Default::default(), pgn }
    }

    pub fn take(&mut self, token: &Token, line: usize) -> Result<(), ReadError> {
        match token {
            Token::Comment(text) => self.remark(text),
            Token::Glyph(glyph) => match self.variation.turns.last_mut().filter(|_| !self.replay.is_mid_turn()) {
                Some(turn) => turn.glyphs.push(*glyph),
                None => self.early.0.push(*glyph),
            },
            Token::Group { tokens, attached } => return self.group(tokens, *attached, line),
            _ => {
                let mut position = self.replay.position();
                for mv in self.replay.take(token, line)? {
                    let (glyphs, comment) = mem::take(&mut self.early);
                    self.variation.turns.push(AnnotatedMove { glyphs, comment, ..AnnotatedMove::new(mv) });
                    (self.before, position) = (Some(position), position.play(mv));
                }
            }
        }
        Ok(())
    }

    pub fn remark(&mut self, text: &str) {
        let Variation { comment, turns } = &mut self.variation;
        let last = turns.last_mut().map_or(comment, |turn| &mut turn.comment);
        append(if self.replay.is_mid_turn() { &mut self.early.1 } else { last }, text);
    }

    /// Parentheses hold a remark, the game's own steps, or another way to play the last turn.
    fn group(&mut self, tokens: &[Token], attached: bool, line: usize) -> Result<(), ReadError> {
        if !flatten(tokens).iter().any(|token| matches!(token, Token::Step { .. })) {
            self.remark(&format!("({})", spelled(tokens)));
            return Ok(());
        }
        let instead = self.before.map(|before| self.replay.at(before));
        let is_variation =
            |instead: &Replay| instead.clone().opens_with(tokens) || !self.replay.clone().opens_with(tokens);
        if attached || self.replay.is_mid_turn() || !self.pgn && !instead.as_ref().is_some_and(is_variation) {
            return tokens.iter().try_for_each(|token| self.take(token, line));
        }

        let read = instead.map(|instead| {
            let mut branch = Self::new(instead, self.pgn);
            tokens
                .iter()
                .try_for_each(|token| branch.take(token, line))
                .and_then(|()| branch.replay.end())
                .map(|()| branch)
        });
        match (read, self.variation.turns.last_mut()) {
            (Some(Ok(mut branch)), Some(turn)) if !branch.variation.turns.is_empty() => {
                turn.variations.push(branch.variation);
                self.replay.doubts.append(&mut branch.replay.doubts);
            }
            (read, _) => {
                let cause =
                    read.and_then(Result::err).map_or("it follows no turn".to_owned(), |error| error.fault.to_string());
                self.replay.doubts.push(format!("line {line}: a variation is kept only as a comment: {cause}"));
                self.remark(&format!("({})", spelled(tokens)));
            }
        }
        Ok(())
    }
}
