//! How a score stands in requests and results.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::search::Score;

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
