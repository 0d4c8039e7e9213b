//! The game that is being read: its heading, and its moves under each way of numbering the ranks.

use std::mem;

use super::branch::Branch;
use super::lexer::{Token, flatten};
use super::numbering::{REVERSED, merit};
use super::replay::Replay;
use super::start::parse_fen;
use super::words::{self, ClosingWords};
use super::{Fault, GameResult, MAX_TAGS, Numbering, ReadError, Record, abstract_play, doubt_on_variant};
use crate::rules::variants::{Catalog, parse_definition};
use crate::rules::{Family, Position, Ruleset, UnknownVariant, Variant};

/// What holds for the games of a text unless they say otherwise.
#[derive(Clone)]
pub struct Context {
    pub variant: Ruleset,
    pub catalog: Catalog,
    pub numbering: Numbering,
}

struct Reading {
    branch: Branch,
    reversed: bool,
    error: Option<ReadError>,
}

pub struct Draft {
    context: Context,
    pub record: Record,
    /// The usual numbering first. None until the heading is over.
    readings: Vec<Reading>,
    /// All that they were given, to try in other variants if it fails.
    tokens: Vec<Token>,
    /// A fault that is not of one reading.
    pub error: Option<ReadError>,
    /// The names of its tags, in lower case. A typed game has none.
    pub tag_names: Vec<String>,
    /// The tags that give the start, each with its line. They are read when the tags end, since their order is free.
    pub variant: Option<(String, usize)>,
    definition: Option<(String, usize)>,
    /// Other programs name the game in `Game`, and the changes to its rules in `Variant` or `Variants`.
    game: Option<(String, usize)>,
    fen: Option<(String, usize)>,
    /// What the words after the last turn say.
    ending: Option<ClosingWords>,
    /// Lines of prose since the last move: the last may be the next game's title.
    pub notes: Vec<String>,
    /// A variant that the text speaks of in passing.
    mentioned: Option<Ruleset>,
    pub after_gap: bool,
    pub bytes: usize,
}

impl Draft {
    pub fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            record: Record::new(context.variant.start()),
            readings: Vec::new(),
            tokens: Vec::new(),
            error: None,
            tag_names: Vec::new(),
            variant: None,
            definition: None,
            game: None,
            fen: None,
            ending: None,
            notes: Vec::new(),
            mentioned: None,
            after_gap: false,
            bytes: 0,
        }
    }

    pub fn is_pgn(&self) -> bool {
        !self.tag_names.is_empty()
    }

    /// Whether a move, a FEN line or a fault has been seen.
    pub fn has_begun(&self) -> bool {
        !self.readings.is_empty()
    }

    pub fn note_fault(&mut self, line: usize, fault: Fault) {
        self.error.get_or_insert(ReadError { line, fault });
    }

    pub fn tag(&mut self, name: &str, value: String, line: usize) {
        if self.tag_names.len() >= MAX_TAGS {
            return self.note_fault(line, Fault::ManyTags);
        }
        if !self.is_pgn() {
            self.record.result = GameResult::Unfinished;
            self.notes.clear();
        }
        let key = name.to_ascii_lowercase();
        self.after_gap = false;
        // A `Game` tag may also hold a number or a title.
        if key == "game" && self.context.catalog.find_loosely(&value).is_ok() {
            self.game = Some((value.clone(), line));
        }
        let slot = match key.as_str() {
            "variant" => Some(&mut self.variant),
            "variants" if self.variant.is_none() && !value.trim().is_empty() => Some(&mut self.variant),
            "variantdefinition" => Some(&mut self.definition),
            "fen" => Some(&mut self.fen),
            _ => None,
        };
        match (slot, key.as_str()) {
            (Some(Some((old, _))), _) if *old != value => {
                self.note_fault(line, Fault::BadStart(format!("a second {name} tag")))
            }
            (Some(slot), _) => *slot = Some((value, line)),
            (None, "result") => self.record.result = GameResult::parse(&value).unwrap_or(GameResult::Unfinished),
            (None, "setup") => {}
            (None, _) => self.record.set_tag(name, value),
        }
        self.tag_names.push(key);
    }

    /// The game's variant, as far as the heading has got. Its own definition comes before any variant of that name.
    pub fn ruleset(&self) -> Result<Ruleset, ReadError> {
        let Context { catalog, variant: default, .. } = &self.context;
        let (found, line) = match (&self.variant, &self.definition, &self.game) {
            (name, Some((text, line)), _) => {
                (parse_definition(name.as_ref().map_or("unnamed", |name| name.0.trim()), text), line)
            }
            (Some((name, line)), None, game) => {
                let labels = name.split([',', ';', '|']);
                let combined = |unknown: UnknownVariant| match game {
                    Some((game, _)) => abstract_play::ruleset(game, labels, catalog),
                    None => abstract_play::ruleset("neutron", labels, catalog).map_err(|_| unknown.to_string()),
                };
                (catalog.find_loosely(name).or_else(combined), line)
            }
            (None, None, Some((game, line))) => {
                // "Neutron" does not say which, so a Neutron that the user has chosen holds.
                let is_chosen = |named: Ruleset| named == Variant::Neutron.into() && default.name().contains("neutron");
                let named = catalog.find_loosely(game).map_err(|error| error.to_string());
                (named.map(|named| if is_chosen(named) { *default } else { named }), line)
            }
            (None, None, None) => return Ok(*default),
        };
        found.map_err(|cause| ReadError { line: *line, fault: Fault::BadStart(cause) })
    }

    pub fn note_mentions(&mut self, tokens: &[Token]) {
        let named = |token: &Token| match token {
            // That one is also the name of a piece.
            Token::Word { text, .. } if !text.eq_ignore_ascii_case("neutron") => {
                self.context.catalog.all().find(|ruleset| ruleset.name().eq_ignore_ascii_case(text))
            }
            _ => None,
        };
        self.mentioned = self.mentioned.or_else(|| flatten(tokens).into_iter().find_map(named));
    }

    fn start(&self) -> Result<Position, ReadError> {
        let ruleset = self.ruleset()?;
        match &self.fen {
            Some((fen, line)) => parse_fen(ruleset, fen).map_err(|fault| ReadError { line: *line, fault }),
            None => Ok(ruleset.start()),
        }
    }

    /// Settles the title and the start, once the heading is over. `typed` is the position that a line has given.
    pub fn begin(&mut self, typed: Option<Position>) {
        if self.has_begun() {
            return;
        }
        if !self.notes.is_empty() && self.record.tag("Event").is_none() {
            self.record.set_tag("Event", self.notes.remove(0));
        }
        match typed.map_or_else(|| self.start(), Ok) {
            Ok(start) => self.record.start = start,
            Err(error) => _ = self.error.get_or_insert(error),
        }
        self.readings = self.readings_from(self.record.start);
    }

    fn readings_from(&self, start: Position) -> Vec<Reading> {
        let reading = |&reversed| Reading {
            branch: Branch::new(Replay::new(start, reversed), self.is_pgn()),
            reversed,
            error: None,
        };
        self.context.numbering.ways(start).iter().map(reading).collect()
    }

    pub fn take(&mut self, token: Token, line: usize) {
        match &token {
            Token::ClosingWords(ending) => return self.ending = Some(*ending),
            Token::Comment(text) if !self.has_begun() => return super::append(&mut self.record.comment, text),
            Token::Number { .. } if !self.has_begun() => return,
            Token::Word { text, label: true } if !self.has_begun() && words::piece(text).is_none() => return,
            Token::Step { .. } | Token::Group { .. } => (self.after_gap, self.ending) = (false, None),
            _ => {}
        }
        self.begin(None);
        if !matches!(token, Token::Number { .. }) {
            self.keep_notes();
        }
        self.readings.iter_mut().for_each(|reading| reading.take(&token, line));
        self.tokens.push(token);
    }

    /// A result among the turns counts for more than the heading's, unless it is `*`.
    pub fn take_result(&mut self, result: GameResult) {
        let earlier = self.record.result;
        if result != GameResult::Unfinished {
            self.record.result = result;
        }
        if ![GameResult::Unfinished, result].contains(&earlier) {
            let taken = self.record.result;
            self.record
                .warnings
                .push(format!("the result is given as {earlier} and as {result}; it is read as {taken}"));
        }
    }

    fn keep_notes(&mut self) {
        for note in mem::take(&mut self.notes) {
            self.readings.iter_mut().for_each(|reading| reading.branch.remark(&note));
        }
    }

    /// The readings that have met no fault, or those of a game that is yet to begin.
    fn replays(&self) -> Vec<Replay> {
        let unbegun =
            (!self.has_begun()).then(|| self.start().map(|start| self.readings_from(start)).unwrap_or_default());
        let sound = unbegun.as_ref().unwrap_or(&self.readings).iter().filter(|reading| reading.error.is_none());
        sound.map(|reading| reading.branch.replay.clone()).collect()
    }

    pub fn goes_on_with(&self, tokens: &[Token]) -> bool {
        self.replays().into_iter().any(|replay| replay.opens_with(tokens))
    }

    /// Whether a typed line of moves begins another game.
    pub fn is_followed_by_new_game(&self, tokens: &[Token]) -> bool {
        let replays = self.replays();
        let is_broken = self.error.is_some() || replays.is_empty();
        if let Some(&Token::Number { value, dots }) = tokens.first() {
            // Some people write "1." before each side's first turn.
            let turns = self.readings.iter().map(|reading| reading.branch.variation.turns.len()).max();
            return value == 1 && dots < 2 && (is_broken || turns > Some(1) || !self.notes.is_empty());
        }
        let is_over = replays.iter().any(|replay| replay.position().outcome().is_some());
        let continues = !is_broken && (replays.iter().any(Replay::is_mid_turn) || self.goes_on_with(tokens));
        (is_over || self.after_gap) && !continues && Self::new(&self.context).goes_on_with(tokens)
    }

    pub fn finish(mut self) -> Option<Result<Record, ReadError>> {
        if !self.has_begun() && !self.is_pgn() {
            let fault = Fault::BadStart("no game follows this line; name the variant before the moves".to_owned());
            return self.variant.map(|(_, line)| Err(ReadError { line, fault }));
        }
        self.begin(None);
        self.keep_notes();
        if let Some(error) = self.error.take() {
            return Some(Err(error));
        }
        let readings = mem::take(&mut self.readings).into_iter().map(Reading::ended);
        let best = readings.max_by_key(|Reading { branch, reversed, error }| {
            merit(*reversed, error.as_ref().map(|error| &error.fault), branch.variation.turns.len())
        })?;
        let is_guess = best.reversed && self.context.numbering == Numbering::Either;
        if let Some(error) = best.error {
            return Some(Err(self.explain(error, is_guess)));
        }

        let (Branch { replay, variation, .. }, mut record) = (best.branch, self.record);
        let end = replay.position();
        super::append(&mut record.comment, &variation.comment);
        record.turns = variation.turns;
        record.warnings.extend(is_guess.then(|| REVERSED.to_owned()).into_iter().chain(replay.doubts));
        record.warnings.extend(record.played_past_draw());
        let own = record.start.ruleset();
        let is_assumed = self.variant.is_none() && self.definition.is_none() && self.game.is_none();
        let other = self.mentioned.filter(|&other| other != own && is_assumed);
        record.warnings.extend(other.map(|other| format!("the text speaks of {other}, but is read as {own}")));
        record.result = match (record.result, self.ending) {
            (GameResult::Unfinished, Some(ClosingWords::Result(result))) => result,
            (GameResult::Unfinished, Some(ClosingWords::Resignation)) => GameResult::Win(!end.side_to_move()),
            (result, _) => result,
        };
        let winner = end.outcome().and_then(|outcome| outcome.winner);
        if is_assumed && winner.is_some_and(|winner| record.result == GameResult::Win(!winner)) {
            record.likelier_variant = self.context.catalog.all().find(|&other| ends_as_recorded(&record, other));
            record.warnings.extend(record.likelier_variant.map(|other| doubt_on_variant(&record, other)));
        }
        Some(Ok(record))
    }

    /// Names the variants in which the whole game is legal, if there are any.
    fn explain(&self, mut error: ReadError, is_reversed: bool) -> ReadError {
        let is_legal_in = |other: &Ruleset| {
            let read = |mut reading: Reading| {
                self.tokens.iter().for_each(|token| reading.take(token, 0));
                reading.ended()
            };
            // A chess game's squares may happen to be steps on a smaller board.
            let is_alike =
                self.record.start.ruleset().family() != Family::NeutralKing || other.family() == Family::NeutralKing;
            is_alike && self.readings_from(other.start()).into_iter().map(read).any(|reading| reading.error.is_none())
        };
        let is_from_start = self.record.start == self.record.start.ruleset().start();
        let others: Vec<_> =
            self.context.catalog.all().filter(|_| is_from_start).filter(is_legal_in).map(Ruleset::name).collect();
        error.fault = match error.fault {
            fault if is_reversed && others.is_empty() => Fault::Reversed(Box::new(fault)),
            fault => fault.unless_in(others),
        };
        error
    }
}

/// Whether the record's turns are legal in another variant too, and lead to its result there.
fn ends_as_recorded(record: &Record, variant: Ruleset) -> bool {
    // A game from the start may have given no FEN, and then fits only a variant with the same start.
    let fen = record.start.to_string();
    let is_other_start = record.start == record.start.ruleset().start() && variant.start().to_string() != fen;
    let start = variant.position(&fen).ok().filter(|_| !is_other_start);
    let end = start.and_then(|start| record.turns.iter().try_fold(start, |position, turn| position.try_play(turn.mv)));
    end.is_some_and(|end| GameResult::of(end.outcome()) == record.result)
}

impl Reading {
    fn take(&mut self, token: &Token, line: usize) {
        if self.error.is_none() {
            self.error = self.branch.take(token, line).err();
        }
    }

    fn ended(self) -> Self {
        let error = self.error.or_else(|| self.branch.replay.end().err());
        Self { error, ..self }
    }
}
