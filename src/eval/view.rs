//! A position as a network sees it: from the mover's side, with the neutral piece on the left half of the board.

use super::layout::{Layout, MAX_PLANES};
use crate::rules::{Color, Square};

/// For each kind of piece the mover's, then the opponent's.
pub type Planes = [u64; MAX_PLANES];

/// A position as a network sees it. Mirror images and exchanged colours give equal views.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    /// The mover's first rank is rank 1.
    pub(crate) planes: Planes,
    pub(crate) anchor: usize,
}

/// How a board must be turned to give its view.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub anchor: usize,
    flipped: bool,
    mirrored: bool,
}

impl Viewpoint {
    pub const ORIENTATIONS: [Self; 4] = [
        Self::upright(0),
        Self { mirrored: true, ..Self::upright(0) },
        Self { flipped: true, ..Self::upright(0) },
        Self { flipped: true, mirrored: true, anchor: 0 },
    ];

    /// That of a view itself.
    pub const fn upright(anchor: usize) -> Self {
        Self { anchor, flipped: false, mirrored: false }
    }

    #[inline(always)]
    pub fn new(layout: &Layout, planes: &Planes, neutral: Square, mover: Color) -> Self {
        let (file, rank, last) = (usize::from(neutral.file()), usize::from(neutral.rank()), layout.files - 1);
        let mut point = Self { anchor: 0, flipped: mover == Color::Black, mirrored: 2 * file > last };
        if !point.mirrored && (2 * file == last || !layout.anchored) {
            // The first plane that differs from its image decides.
            let image = Self { mirrored: true, ..point };
            let mut seen =
                planes[..layout.planes].iter().map(|&set| (image.turn(layout, set), point.turn(layout, set)));
            point.mirrored = seen.find(|(image, plain)| image != plain).is_some_and(|(image, plain)| image < plain);
        }
        if layout.anchored {
            let rank = if point.flipped { layout.ranks - 1 - rank } else { rank };
            point.anchor = (rank - layout.margin) * layout.files.div_ceil(2) + file.min(last - file);
        }
        point
    }

    /// From 0 to 3.
    #[inline(always)]
    pub fn orientation(self) -> usize {
        2 * usize::from(self.flipped) + usize::from(self.mirrored)
    }

    #[inline(always)]
    pub fn view(self, layout: &Layout, planes: &Planes) -> View {
        let mut planes = *planes;
        planes[..layout.planes].iter_mut().for_each(|plane| *plane = self.turn(layout, *plane));
        View { planes, anchor: self.anchor }
    }

    /// A set of squares as it is seen.
    #[inline(always)]
    pub fn turn(self, layout: &Layout, set: u64) -> u64 {
        let set = if self.flipped { set.swap_bytes() >> (64 - 8 * layout.ranks) } else { set };
        if self.mirrored { set.reverse_bits().swap_bytes() >> (8 - layout.files) } else { set }
    }

    /// For each orientation and square of the board, the input of the first plane at which it is seen.
    pub fn inputs(layout: &Layout) -> [[u8; 64]; 4] {
        let turn = |at: usize, count: usize, turned: bool| if turned { count - 1 - at % count } else { at % count };
        std::array::from_fn(|orientation| {
            std::array::from_fn(|square| {
                let rank = turn(square / 8, layout.ranks, orientation & 2 != 0);
                (rank * layout.files + turn(square % 8, layout.files, orientation & 1 != 0)) as u8
            })
        })
    }
}
