//! How far the attempt to prove one position has got.

/// The cost of a position that the attacker cannot win, or that is as good as that.
pub const HOPELESS: f32 = 1e30;
/// As a number of turns: any number that a proof can have.
pub const UNLIMITED: u8 = 250;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    /// While the position is open, the expansions that its proof is thought still to cost. Once it is proved, the
    /// positions in that proof, counting each as often as it is reached.
    pub amount: f32,
    turns: u8,
}

impl Status {
    pub const HOPELESS: Self = Self::open(HOPELESS);

    #[inline(always)]
    pub const fn open(cost: f32) -> Self {
        Self { amount: cost.min(HOPELESS), turns: u8::MAX }
    }

    #[inline(always)]
    pub const fn proved(turns: u8, size: f32) -> Self {
        Self { amount: size.min(HOPELESS), turns }
    }

    /// If the attacker is proved to win: within how many turns.
    #[inline(always)]
    pub fn turns(self) -> Option<u8> {
        self.is_proved().then_some(self.turns)
    }

    #[inline(always)]
    pub fn is_proved(self) -> bool {
        self.turns != u8::MAX
    }

    #[inline(always)]
    pub fn is_proved_within(self, turns: u8) -> bool {
        self.turns <= turns
    }

    /// The work that remains.
    #[inline(always)]
    pub fn cost(self) -> f32 {
        if self.is_proved() { 0.0 } else { self.amount }
    }

    /// Whether more work would change nothing.
    #[inline(always)]
    pub fn is_settled(self) -> bool {
        self.is_proved() || self.is_hopeless()
    }

    #[inline(always)]
    pub fn is_hopeless(self) -> bool {
        self.cost() >= HOPELESS
    }
}
