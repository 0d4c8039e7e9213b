//! A position as a network sees it: from the mover's side, with the neutral piece on the left half of the board.

use crate::game::{Color, Square};

pub const MAX_PLANES: usize = 8;

/// The dimensions of one game's network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The game whose name the network's file carries.
    pub name: &'static str,
    /// Files, and ranks.
    pub size: usize,
    /// Ranks at either end on which the neutral piece never stands in a position that is scored.
    pub margin: usize,
    /// Kinds of piece, for both sides.
    pub planes: usize,
    /// Neurons.
    pub hidden: usize,
}

impl Layout {
    /// The squares that the neutral piece can be seen on. Each has weights of its own.
    pub const fn anchors(&self) -> usize {
        (self.size - 2 * self.margin) * self.size.div_ceil(2)
    }

    /// Inputs for each anchor.
    pub const fn inputs(&self) -> usize {
        self.planes * self.size * self.size
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    /// For each kind the mover's pieces, then the opponent's. The mover's first rank is rank 1.
    pub planes: [u64; MAX_PLANES],
    pub anchor: usize,
}

impl View {
    /// Also returns which of the four orientations that took. Mirror images and exchanged colours give equal views.
    #[inline(always)]
    pub fn orient(layout: &Layout, mut planes: [u64; MAX_PLANES], neutral: Square, mover: Color) -> (Self, usize) {
        let (last, spare) = (layout.size - 1, 8 - layout.size);
        let (file, mut rank) = (usize::from(neutral.file()), usize::from(neutral.rank()));
        if mover == Color::Black {
            planes[..layout.planes].iter_mut().for_each(|plane| *plane = plane.swap_bytes() >> (8 * spare));
            rank = last - rank;
        }
        let mut mirrored = false;
        if 2 * file >= last {
            let mut image = planes;
            image[..layout.planes].iter_mut().for_each(|plane| *plane = plane.reverse_bits().swap_bytes() >> spare);
            mirrored = 2 * file > last || image[..layout.planes] < planes[..layout.planes];
            for plane in 0..layout.planes {
                planes[plane] = if mirrored { image[plane] } else { planes[plane] };
            }
        }
        let anchor = (rank - layout.margin) * layout.size.div_ceil(2) + file.min(last - file);
        (Self { planes, anchor }, 2 * mover as usize + usize::from(mirrored))
    }
}
