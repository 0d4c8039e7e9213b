//! The `KEY=VALUE` words of the command line.

use std::str::FromStr;

/// One `key=value` word.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub word: &'a str,
}

impl<'a> Setting<'a> {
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
