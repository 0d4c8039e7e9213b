//! How many workers play a round, and for how long. Workers cannot see what the others find until the round is over,
//! so a round must be a small part of the work so far, and the smaller the more of them there are.

/// The expansions of the first round, which is all that most problems need. A second worker joins after two of them.
const FIRST_ROUND: u64 = 256;
/// Each further worker needs this many expansions more in the stretch. Stretches grow with the work on a problem.
const WORK_PER_WORKER: u64 = 4096;
/// A shorter round would go mostly on the way down from the root.
const SHORTEST_ROUND: u64 = 64;
const LONGEST_ROUND: u64 = 2048;
/// A large team's round adds one part in so many to the work so far.
const SMALLEST_SHARE: u64 = 16;

/// An amount of work. The turns that are listed say far better than the expansions how long it takes.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub expansions: u64,
    pub turns: u64,
}

pub struct Pace {
    pub workers: u64,
    /// For each worker, on average.
    pub expansions: u64,
    /// The expansions of the shortest whole round with so many workers.
    pub fewest: u64,
}

impl Pace {
    /// For the round after so many expansions of a `stretch`.
    pub fn after(spent: u64, stretch: u64, team: u64) -> Self {
        let workers = (spent / FIRST_ROUND).min(2 + stretch / WORK_PER_WORKER).clamp(1, team);
        let fewest = (2 * FIRST_ROUND / workers).clamp(SHORTEST_ROUND, FIRST_ROUND);
        let share = spent / (2 * workers).min(SMALLEST_SHARE);
        Self { workers, expansions: (share / workers).clamp(fewest, LONGEST_ROUND), fewest }
    }

    /// Where each worker stops. Several get equally many turns to list, so that they end together.
    pub fn limit(&self, spent: Effort, stretch: u64) -> Effort {
        let left = (stretch - spent.expansions).div_ceil(self.workers);
        match self.workers {
            1 => Effort { expansions: self.expansions.min(left), turns: u64::MAX },
            _ => Effort {
                expansions: left.min(2 * self.expansions),
                turns: self.expansions * spent.turns.div_ceil(spent.expansions).max(1),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_stretch_gets_few_workers() {
        assert_eq!([4000, 16_384, 262_144].map(|stretch| Pace::after(stretch - 1, stretch, 64).workers), [2, 6, 64]);
    }

    #[test]
    fn workers_share_a_round_by_turns_and_keep_within_the_stretch() {
        let spent = Effort { expansions: 16_384, turns: 30 * 16_384 };
        let [long, ending] = [1 << 20, 16_584].map(|stretch| Pace::after(16_384, stretch, 2).limit(spent, stretch));
        assert_eq!((long.turns, long.expansions, ending.expansions), (30 * 2048, 4096, 100));
    }

    #[test]
    fn a_large_team_works_in_short_rounds() {
        let pace = |spent, team| {
            let Pace { workers, expansions, .. } = Pace::after(spent, 1 << 31, team);
            (workers, expansions)
        };
        assert_eq!([0, 512, 16_384].map(|spent| pace(spent, 2)), [(1, 256), (2, 256), (2, 2048)]);
        assert_eq!(
            [0, 512, 262_144, 1 << 30].map(|spent| pace(spent, 64)),
            [(1, 256), (2, 256), (64, 256), (64, 2048)]
        );
    }
}
