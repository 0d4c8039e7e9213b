//! The rules.

use wasm_bindgen::prelude::*;

use neutron::engine::wording::{side_name, texts};
use neutron::rules::variants::own_definition;
use neutron::rules::{MAX_PERFT_DEPTH, parse_square};
use neutron::{Catalog, GameResult, History, Record, Ruleset};

/// The generated glue does not check that a string is one.
fn text(name: &str, value: &JsValue) -> Result<String, JsError> {
    value.as_string().ok_or_else(|| JsError::new(&format!("{name} must be a string")))
}

fn optional(name: &str, value: &JsValue) -> Result<Option<String>, JsError> {
    (!value.is_null() && !value.is_undefined()).then(|| text(name, value)).transpose()
}

fn ruleset(variant: &JsValue, variants_file: &JsValue) -> Result<Ruleset, JsError> {
    let file = optional("the variants file", variants_file)?;
    let catalog = file.as_deref().map(Catalog::parse).transpose()?.unwrap_or_default();
    Ok(catalog.find(&optional("the variant", variant)?.unwrap_or(neutron::Variant::default().to_string()))?)
}

/// The names of the built-in variants.
#[wasm_bindgen]
pub fn variants() -> Vec<String> {
    Ruleset::built_in().map(|ruleset| ruleset.to_string()).collect()
}

/// A game: where it began, and the turns since.
#[wasm_bindgen]
pub struct Board(History);

#[wasm_bindgen]
impl Board {
    /// `variantsFile` is the text of a TOML file that defines more variants.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "string")] variant: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "string | null")] fen: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "string", js_name = variantsFile)] file: JsValue,
    ) -> Result<Self, JsError> {
        let ruleset = ruleset(&variant, &file)?;
        Ok(Self(History::new(ruleset.position_or_start(optional("the FEN", &fen)?.as_deref())?)))
    }

    /// The main line of a text's first game, in PGN or as people type it. `variant` is that of one which names none.
    #[wasm_bindgen(js_name = fromPgn)]
    pub fn from_pgn(
        #[wasm_bindgen(unchecked_param_type = "string")] pgn: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "string")] variant: JsValue,
    ) -> Result<Self, JsError> {
        let pgn = text("the game", &pgn)?;
        let game = Record::read(pgn.as_bytes(), ruleset(&variant, &JsValue::NULL)?).next();
        Ok(Self(game.ok_or_else(|| JsError::new("there is no game in the text"))??.history()))
    }

    /// The variant's name.
    #[wasm_bindgen(getter)]
    pub fn variant(&self) -> String {
        self.0.start().ruleset().to_string()
    }

    /// The variant as an inline TOML table, unless it is built in.
    #[wasm_bindgen(getter)]
    pub fn definition(&self) -> Option<String> {
        own_definition(self.0.start().ruleset())
    }

    /// The rules in words.
    #[wasm_bindgen(getter)]
    pub fn rules(&self) -> String {
        self.0.start().ruleset().rules().join(" ")
    }

    /// Who is to move.
    #[wasm_bindgen(getter, unchecked_return_type = "'white' | 'black'")]
    pub fn turn(&self) -> String {
        side_name(self.0.position().side_to_move())
    }

    /// The turns that have been played.
    #[wasm_bindgen(getter)]
    pub fn moves(&self) -> Vec<String> {
        texts(self.0.moves())
    }

    /// Every legal turn. A draw by count or repetition leaves them legal; any other end of the game leaves none.
    #[wasm_bindgen(js_name = legalMoves)]
    pub fn legal_moves(&self) -> Vec<String> {
        texts(&self.0.position().legal_moves())
    }

    /// Plays a legal turn, in the protocol's form or as people type it.
    pub fn push(&mut self, #[wasm_bindgen(unchecked_param_type = "string")] turn: JsValue) -> Result<(), JsError> {
        let turn = self.0.position().parse_move(&text("a turn", &turn)?)?;
        self.0.push(turn);
        Ok(())
    }

    /// Takes back the last turn.
    pub fn pop(&mut self) -> Option<String> {
        self.0.pop().map(|turn| turn.to_string())
    }

    /// The position.
    pub fn fen(&self) -> String {
        self.0.position().to_string()
    }

    /// The position in which the game began.
    #[wasm_bindgen(js_name = startFen)]
    pub fn start_fen(&self) -> String {
        self.0.start().to_string()
    }

    /// The FEN letter of the piece on a square such as `c3`.
    #[wasm_bindgen(js_name = pieceAt)]
    pub fn piece_at(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] name: JsValue,
    ) -> Result<Option<String>, JsError> {
        let square = parse_square(&text("a square", &name)?).map_err(|cause| JsError::new(&cause))?;
        Ok(self.0.position().piece_at(square).map(String::from))
    }

    /// As in PGN.
    #[wasm_bindgen(unchecked_return_type = "'1-0' | '0-1' | '1/2-1/2' | '*'")]
    pub fn result(&self) -> String {
        GameResult::of(self.0.outcome()).to_string()
    }

    /// The winner, once there is one.
    #[wasm_bindgen(unchecked_return_type = "'white' | 'black' | undefined")]
    pub fn winner(&self) -> Option<String> {
        self.0.outcome()?.winner.map(side_name)
    }

    /// The rule that has ended the game.
    pub fn reason(&self) -> Option<String> {
        self.0.outcome().map(|outcome| outcome.reason.to_string())
    }

    /// Whether the side to move is in check, which happens only in Neutral King Chess.
    #[wasm_bindgen(js_name = isCheck)]
    pub fn is_check(&self) -> bool {
        self.0.position().in_check()
    }

    /// The number of ways to play `depth` turns.
    pub fn perft(&self, depth: f64) -> Result<f64, JsError> {
        let known = (0..=MAX_PERFT_DEPTH as u8).find(|&known| f64::from(known) == depth);
        let depth = known.ok_or_else(|| JsError::new(&format!("the depth must be from 0 to {MAX_PERFT_DEPTH}")))?;
        Ok(self.0.position().perft(depth) as f64)
    }

    /// Another board with the same game.
    pub fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// The game's record.
    pub fn pgn(&self) -> String {
        Record::of(&self.0).to_string()
    }

    /// A diagram.
    #[wasm_bindgen(js_name = toString)]
    pub fn diagram(&self) -> String {
        self.0.position().diagram()
    }
}
