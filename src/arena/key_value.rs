//! The `KEY=VALUE` words of the command line.

use std::str::FromStr;

use crate::stats::Sprt;

/// One `key=value` word.
#[derive(Clone, Copy)]
pub struct KeyValue<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub word: &'a str,
}

impl<'a> KeyValue<'a> {
    pub fn new(word: &'a str) -> Self {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        Self { key, value, word }
    }

    pub fn parse<T: FromStr>(self, expected: &str) -> Result<T, String> {
        self.value.parse().map_err(|_| self.expected(expected))
    }

    /// A bare key means on.
    pub fn switch(self) -> Result<bool, String> {
        match self.value.to_ascii_lowercase().as_str() {
            "" | "on" | "true" => Ok(true),
            "off" | "false" => Ok(false),
            _ => Err(self.expected("on or off")),
        }
    }

    pub fn expected(self, what: &str) -> String {
        format!("in \"{}\", {} should be {what}", self.word, self.key)
    }

    pub fn unknown(self, keys: &str) -> String {
        format!("unknown setting \"{}\"; write KEY=VALUE with one of {keys}, in quotes if it has a space", self.word)
    }
}

impl Sprt {
    /// Reads `KEY=VALUE` words, as `--sprt` takes them.
    pub fn parse(words: &[String]) -> Result<Self, String> {
        let mut sprt = Self::default();
        for setting in words.iter().map(|word| KeyValue::new(word)) {
            match (setting.key, setting.value) {
                ("elo0", _) => sprt.elo0 = setting.parse("a number")?,
                ("elo1", _) => sprt.elo1 = setting.parse("a number")?,
                ("alpha", _) => sprt.alpha = setting.parse("a number")?,
                ("beta", _) => sprt.beta = setting.parse("a number")?,
                ("model", "normalized" | "logistic") => sprt.normalized = setting.value == "normalized",
                ("model", _) => return Err(setting.expected("normalized or logistic")),
                _ => return Err(setting.unknown("elo0, elo1, alpha, beta, model")),
            }
        }
        sprt.check().map(|()| sprt)
    }
}
