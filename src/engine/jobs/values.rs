//! How the library's small values stand in requests and results.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::rules::{Color, Move, Position, Ruleset, Square};
use crate::search::Score;

/// These are written as they are displayed: a turn, a FEN, a square's name and a variant's name.
macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

as_text!(Move, Position, Square, Ruleset);

impl<'de> Deserialize<'de> for Square {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(String::deserialize(deserializer)?.as_bytes()).ok_or_else(|| Error::custom("expected a square"))
    }
}

/// Only a position can tell whether the turn is legal.
impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Color", rename_all = "lowercase")]
enum Side {
    White,
    Black,
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Side::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Side::deserialize(deserializer)
    }
}

/// A score as UGI gives it: `mate 0` is a game that is lost, so one that is already won is `mate 1`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum UgiScore {
    Cp(i32),
    Mate(i32),
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let score = match *self {
            Self::Centipawns(value) => UgiScore::Cp(value),
            Self::Win(turns) => UgiScore::Mate(turns.max(1) as i32),
            Self::Loss(turns) => UgiScore::Mate(-(turns as i32)),
        };
        score.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match UgiScore::deserialize(deserializer)? {
            UgiScore::Cp(value) => Self::Centipawns(value),
            UgiScore::Mate(turns @ 1..) => Self::Win(turns.unsigned_abs()),
            UgiScore::Mate(turns) => Self::Loss(turns.unsigned_abs()),
        })
    }
}
