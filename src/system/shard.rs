//! Splitting numbered work among machines.

use std::str::FromStr;

/// Every `count`th item, from item `index`, which counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// All of the work.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// This shard's numbers below `end`.
    pub fn below(self, end: u32) -> impl ExactSizeIterator<Item = u32> + Send + use<> {
        (self.index - 1..end).step_by(self.count as usize)
    }

    /// Whether an item, counted from 0, is this shard's.
    pub fn holds(self, number: u32) -> bool {
        number % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index @ 1..), Ok(count))) if index <= count => Ok(Self { index, count }),
            _ => Err("expected I/N with I from 1 to N, such as 2/8"),
        }
    }
}
