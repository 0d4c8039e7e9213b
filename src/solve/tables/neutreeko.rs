//! Neutreeko, which is small enough to be solved in memory when it is first needed.

use std::sync::{Once, OnceLock};

use super::Table;
use super::general::{self, Scope};
use crate::rules::{Color, Family, Ruleset, Variant};

static SOLVED: OnceLock<Table> = OnceLock::new();

/// The one solution of Neutreeko that all of a process's engines share.
pub struct Neutreeko;

impl Neutreeko {
    /// Whether a variant has Neutreeko's board, moves and pawns.
    pub fn solves(ruleset: Ruleset) -> bool {
        let game = |ruleset: Ruleset| {
            (ruleset.terrain().fingerprint, [Color::White, Color::Black].map(|side| ruleset.at_start("p", side)))
        };
        ruleset.family() == Family::Neutreeko && game(ruleset) == game(Variant::Neutreeko.into())
    }

    /// Solves the game, unless that is done.
    pub fn get() -> &'static Table {
        SOLVED.get_or_init(|| {
            let scope = Scope::of(&Variant::Neutreeko.start()).expect("it is not chess");
            Table::of(general::Table::solve(scope, 1, &mut |_| true).expect("nothing stops it"))
        })
    }

    /// The solution if it is there. If not, another thread sets to work on it.
    pub(crate) fn if_ready() -> Option<&'static Table> {
        static BEGUN: Once = Once::new();
        if SOLVED.get().is_none() {
            BEGUN.call_once(|| {
                // With no thread to spare, the caller has to do it.
                std::thread::Builder::new().spawn(Self::get).map_or_else(|_| _ = Self::get(), drop);
            });
        }
        SOLVED.get()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Position;
    use crate::solve::tables::{Count, Solution, Value, longest_win};

    #[test]
    fn the_solution_has_the_known_totals_and_follows_from_the_rules() {
        let (solved, summary) = (Neutreeko::get(), Neutreeko::get().summary());
        let Count { won, lost } = Count::total(&summary.counts);
        assert_eq!([won, lost, summary.positions - won - lost], [2_473_028, 890_392, 104_660]);
        assert_eq!(longest_win(&summary.counts), Some(51));
        assert_eq!(solved.probe(&summary.longest.unwrap()).unwrap(), Some(Value::Win(51)));
        let value = |fen| solved.probe(&Position::from_fen(Variant::Neutreeko, fen).unwrap()).unwrap();
        assert_eq!(value("p4/5/1P3/2p2/Pp1P1 w p 1"), Some(Value::Win(51)));
        assert_eq!(value("1p1p1/2P2/5/2p2/1P1P1 b p 1"), Some(Value::Draw));
        assert_eq!(value("ppp2/5/5/5/PP2P b p 1"), Some(Value::Win(0)));
        assert_eq!(value("1p1p1/2P2/5/5/1P1P1 b p 1"), None);
        solved.verify_sample(3000, &|_| {}).unwrap();
    }
}
