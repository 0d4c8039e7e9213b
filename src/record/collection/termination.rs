//! How a game ended, in our words and in those of other runners.

use std::fmt;

use crate::record::Record;
use crate::system::text::excerpt;

/// What fastchess, Cute Chess and the PGN standard call forfeits, where their words are not ours.
const FOREIGN_FORFEITS: [&str; 3] = ["abandoned", "stalled connection", "rules infraction"];
/// The forfeits among the values of cutegames' `Adjudicated` tag.
const ADJUDICATED_FORFEITS: [(&str, Termination); 3] = [
    ("out of time", Termination::TimeForfeit),
    ("crashed", Termination::Crash),
    ("illegal move", Termination::IllegalMove),
];

/// The `Termination` tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Normal,
    Adjudication,
    IllegalMove,
    TimeForfeit,
    Crash,
    Silence,
    Flood,
}

impl Termination {
    pub const ALL: [Self; 7] = [
        Self::Normal,
        Self::Adjudication,
        Self::IllegalMove,
        Self::TimeForfeit,
        Self::Crash,
        Self::Silence,
        Self::Flood,
    ];

    /// Whether the loser's misbehaviour ended the game.
    pub fn is_forfeit(self) -> bool {
        !matches!(self, Self::Normal | Self::Adjudication)
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Normal => "normal",
            Self::Adjudication => "adjudication",
            Self::IllegalMove => "illegal move",
            Self::TimeForfeit => "time forfeit",
            Self::Crash => "crash",
            Self::Silence => "silence",
            Self::Flood => "flood",
        })
    }
}

/// How a game ended, in lower case.
pub fn termination(game: &Record) -> String {
    let adjudicated = |reason: &str| {
        let forfeit = ADJUDICATED_FORFEITS.iter().find(|forfeit| forfeit.0.eq_ignore_ascii_case(reason.trim()));
        forfeit.map_or(Termination::Adjudication, |forfeit| forfeit.1).to_string()
    };
    let own = game.tag("Termination").map(|termination| excerpt(termination.trim()).to_lowercase());
    own.or(game.tag("Adjudicated").map(adjudicated)).unwrap_or("unknown".into())
}

/// Whether the loser's misbehaviour ended the game.
pub fn is_forfeit(game: &Record) -> bool {
    let termination = termination(game);
    FOREIGN_FORFEITS.contains(&termination.as_str())
        || Termination::ALL.iter().any(|kind| kind.is_forfeit() && kind.to_string() == termination)
}
