//! One streaming reader for PGN, Abstract Play's JSON and games as people type them. It finds where each game begins and ends.

use std::collections::VecDeque;
use std::io::BufRead;
use std::mem;

use super::draft::{Context, Draft};
use super::lexer::{Lexer, Token};
use super::lines::LineReader;
use super::prose::{self, LineKind};
use super::start::{find_start, split_start};
use super::words::{ClosingWords, squares_in};
use super::{Fault, GameResult, MAX_GAME, Numbering, ReadError, Record, abstract_play, tags};
use crate::rules::Ruleset;
use crate::rules::variants::Catalog;

const LOST_LETTER: &str = "some text is not UTF-8 and is lost; if the file is in Latin-1, give --encoding latin1";

/// Yields each game, or its first fault, and goes on to the next. Text with neither tags nor moves yields nothing.
///
/// A game ends at its result or the next game's tags. A typed game also ends where the numbers start again at 1, or
/// where a line that cannot continue it opens a new one after a gap. Its title becomes the `Event` tag.
pub struct Reader<R> {
    lines: LineReader<R>,
    context: Context,
    lexer: Lexer,
    draft: Draft,
    ready: VecDeque<Result<Record, ReadError>>,
    closed_at: u64,
    results_first: bool,
    ended: bool,
}

impl<R: BufRead> Reader<R> {
    /// `variant` applies to games without a `Variant` tag, and `catalog` has those that one may name.
    pub fn new(input: R, variant: Ruleset, catalog: &Catalog, numbering: Numbering) -> Self {
        let context = Context { variant, catalog: catalog.clone(), numbering };
        let (lines, draft) = (LineReader::new(input), Draft::new(&context));
        Self {
            lines,
            context,
            lexer: Lexer::default(),
            draft,
            ready: VecDeque::new(),
            closed_at: 0,
            results_first: false,
            ended: false,
        }
    }

    /// The bytes up to the end of the last line that closed a game with its result.
    pub(crate) fn closed_at(&self) -> u64 {
        self.closed_at
    }

    /// Reads the next JSON object or line. False at the end of the input.
    fn advance(&mut self) -> Result<bool, Fault> {
        let is_between_games = !self.draft.has_begun() && !self.draft.is_pgn() && self.lexer.open().is_none();
        if is_between_games && let Some((line, object)) = self.lines.json_object()? {
            let game = abstract_play::read(object.get(), &self.context.catalog);
            self.ready.push_back(game.map_err(|fault| ReadError { line, fault }));
            self.draft = Draft::new(&self.context);
            return Ok(true);
        }
        let Some(line) = self.lines.next().transpose().map_err(|error| error.fault)? else { return Ok(false) };
        self.line(&line).map(|()| true)
    }

    fn line(&mut self, line: &str) -> Result<(), Fault> {
        // A stray bracket must not swallow the rest of the file.
        if self.lexer.open().is_some() && line.starts_with("[Event \"") {
            self.finish();
        }
        self.draft.bytes += line.len();
        if self.draft.bytes > MAX_GAME {
            return Err(Fault::LongGame);
        }
        if self.lexer.open().is_some() {
            return self.movetext(line);
        }
        // The marks of a quoted message.
        let line = line.trim_start_matches(['>', ' ']);
        let (tags, rest) = tags::leading(line);
        self.draft.after_gap |= line.is_empty();
        for (name, value) in tags {
            let is_repeated = self.draft.after_gap && self.draft.tag_names.contains(&name.to_ascii_lowercase());
            if self.draft.has_begun() || is_repeated {
                self.finish();
            }
            self.draft.tag(&name, value, self.lines.number);
        }
        if line.contains(char::REPLACEMENT_CHARACTER) && self.draft.record.warnings.is_empty() {
            self.draft.record.warnings.push(format!("line {}: {LOST_LETTER}", self.lines.number));
        }
        match rest.as_bytes() {
            [b'#', b'0'..=b'9', ..] => self.text(rest),
            [] => Ok(()),
            // PGN's escape, and the comment of position lists; but also Markdown's heading.
            [mark @ (b'%' | b'#'), ..] => {
                let bare = undecorated(rest.trim_start_matches(['%', '#', ' ']));
                let has_step = bare.split([' ', ',']).any(|word| squares_in(word) > 1);
                if has_step || tags::typed_variant(&bare).is_some() || find_start(&bare).is_some() {
                    let (line, mark) = (self.lines.number, char::from(*mark));
                    self.draft.record.warnings.push(format!("line {line} is skipped, since it begins with {mark}"));
                }
                Ok(())
            }
            [b';', ..] if self.draft.is_pgn() && !self.draft.has_begun() => self.movetext(rest),
            _ if tags::is_spoilt(rest) => {
                if self.draft.has_begun() {
                    self.finish();
                }
                self.draft.tag_names.push(String::new());
                self.draft.note_fault(self.lines.number, Fault::BadTag);
                Ok(())
            }
            _ => self.text(rest),
        }
    }

    /// A line that is no tag: a variant's name, a position, a remark, a diagram or moves.
    fn text(&mut self, line: &str) -> Result<(), Fault> {
        let bare = &undecorated(line);
        if let Some(name) = tags::typed_variant(bare) {
            self.next_typed_game();
            self.draft.variant = Some((name, self.lines.number));
            return Ok(());
        }
        if let Some(result) = tags::typed_result(bare).filter(|_| self.is_in_heading()) {
            self.results_first = true;
            self.next_typed_game();
            self.draft.record.result = result;
            return Ok(());
        }
        if let Some(from_start) = find_start(bare) {
            let variant = self.draft.ruleset().ok().filter(|_| !self.draft.has_begun()).unwrap_or(self.context.variant);
            let split = split_start(variant, from_start).inspect_err(|_| self.next_typed_game())?;
            if let (Some(start), moves) = split {
                self.next_typed_game();
                self.draft.ruleset().map_err(|error| error.fault)?;
                self.draft.begin(Some(start));
                return self.movetext(moves);
            }
        }

        let (tokens, opens_comment) = Lexer::alone(line, self.draft.is_pgn())?;
        if prose::has_split_squares(&tokens) {
            return Err(Fault::SplitSquare);
        }
        self.draft.note_mentions(&tokens);
        let is_move = |word: &str| self.draft.goes_on_with(&[Token::Step { text: word.to_owned(), comma: false }]);
        match prose::kind_of(line, &tokens, self.draft.has_begun(), is_move) {
            LineKind::Diagram if !opens_comment => {}
            LineKind::Prose if opens_comment => {
                let (words, comment) = line.split_at(line.find('{').unwrap_or(0));
                self.draft.notes.push(words.to_owned());
                return self.movetext(comment);
            }
            LineKind::Prose => {
                match prose::ending_of(&tokens, line)
                    .filter(|&ending| ending != ClosingWords::Unclear && self.draft.has_begun())
                {
                    Some(ending) => {
                        self.draft.take(Token::Comment(line.to_owned()), self.lines.number);
                        self.draft.take(Token::ClosingWords(ending), self.lines.number);
                        self.draft.after_gap = true;
                    }
                    None => {
                        self.draft.after_gap = true;
                        self.draft.notes.push(line.to_owned());
                    }
                }
            }
            LineKind::Moves | LineKind::Diagram => {
                let mut moves = tokens;
                let preamble = prose::take_preamble(&mut moves);
                if self.draft.has_begun() && !self.draft.is_pgn() && self.draft.is_followed_by_new_game(&moves) {
                    self.next_typed_game();
                }
                self.draft.notes.extend(preamble);
                return self.movetext(line);
            }
        }
        Ok(())
    }

    fn next_typed_game(&mut self) {
        if self.draft.has_begun() {
            let title = self.draft.notes.pop();
            self.finish();
            self.draft.notes.extend(title);
        }
    }

    fn movetext(&mut self, line: &str) -> Result<(), Fault> {
        let began_outside = self.lexer.open().is_none();
        let mut tokens = self.lexer.tokens(line, self.draft.is_pgn())?;
        if began_outside {
            prose::take_preamble(&mut tokens);
        }
        prose::mark_ending(&mut tokens, line);
        // The comments that follow a result on its line are about the game that it ends.
        if let Some(last) = tokens.iter().rposition(|token| !matches!(token, Token::Comment(_)))
            && matches!(tokens[last], Token::Result(_))
            && self.lexer.open().is_none()
        {
            tokens[last..].rotate_left(1);
        }
        for token in tokens {
            match token {
                Token::Result(result) => self.close(result),
                token => self.draft.take(token, self.lines.number),
            }
        }
        Ok(())
    }

    fn close(&mut self, result: GameResult) {
        self.draft.take_result(result);
        self.closed_at = self.lines.offset;
        self.ready.extend(mem::replace(&mut self.draft, Draft::new(&self.context)).finish());
    }

    /// Whether a line such as `Result: 1-0` is about the game that follows it. The first game of the text decides that.
    fn is_in_heading(&self) -> bool {
        let is_before_turns = !self.draft.has_begun();
        let can_be = match self.results_first {
            true => is_before_turns || self.draft.after_gap,
            false => is_before_turns && self.closed_at == 0,
        };
        can_be && !self.draft.is_pgn()
    }

    fn fail(&mut self, fault: Fault) {
        self.draft.begin(None);
        // What ends the reading matters more than any earlier fault of the game.
        if fault.is_fatal() {
            self.draft.error = Some(ReadError { line: self.lines.number.max(1), fault });
            self.finish();
            self.ended = true;
        } else {
            self.draft.note_fault(self.lines.number, fault);
        }
    }

    fn finish(&mut self) {
        if let Some(open) = mem::take(&mut self.lexer).open() {
            self.fail(Fault::Unclosed(open));
        }
        self.ready.extend(mem::replace(&mut self.draft, Draft::new(&self.context)).finish());
    }
}

/// Without the marks for code and bold type, or parentheses around the whole.
fn undecorated(line: &str) -> String {
    let line = line.strip_prefix('(').and_then(|line| line.strip_suffix(')')).unwrap_or(line);
    line.replace('`', "").replace("**", "").trim().to_owned()
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.ended {
            match self.advance() {
                Ok(true) => {}
                Err(fault) => self.fail(fault),
                Ok(false) => {
                    self.finish();
                    self.ended = true;
                }
            }
        }
        self.ready.pop_front()
    }
}
