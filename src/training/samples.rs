//! The file format of training data.

use crate::eval::{LAYOUTS, Layout, View, signature};

const MAGIC: &[u8; 8] = b"NEUTDATA";
const VERSION: u8 = 1;

pub struct Sample {
    pub view: View,
    /// The share of the point that the mover should expect.
    pub target: f32,
}

pub fn encode(layout: &Layout, samples: &[Sample]) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &signature(layout, VERSION)].concat();
    for Sample { view, target } in samples {
        bytes.extend(view.planes[..layout.planes].iter().flat_map(|plane| plane.to_le_bytes()));
        bytes
            .extend([view.anchor as u16, (target * f32::from(u16::MAX)) as u16].into_iter().flat_map(u16::to_le_bytes));
    }
    bytes
}

/// `None` unless the bytes are whole, valid samples of this version.
pub fn decode(bytes: &[u8]) -> Option<(Layout, Vec<Sample>)> {
    let (header, body) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let layout = *LAYOUTS.iter().find(|layout| signature(layout, VERSION) == *header)?;
    let board = (0..layout.size).map(|rank| ((1 << layout.size) - 1) << (8 * rank)).sum::<u64>();
    let samples = body.chunks(8 * layout.planes + 4).map(|record| {
        let (planes, &[a, b, c, d]) = record.split_at_checked(8 * layout.planes)? else { return None };
        let mut view = View { planes: Default::default(), anchor: u16::from_le_bytes([a, b]).into() };
        view.planes.iter_mut().zip(planes.as_chunks().0).for_each(|(plane, bytes)| *plane = u64::from_le_bytes(*bytes));
        let valid = view.anchor < layout.anchors() && view.planes.iter().all(|plane| plane & !board == 0);
        valid.then(|| Sample { view, target: f32::from(u16::from_le_bytes([c, d])) / f32::from(u16::MAX) })
    });
    Some((layout, samples.collect::<Option<_>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{self, Evaluator};
    use crate::game::Variant;
    use crate::game::testing::random_positions;

    #[test]
    fn fuzz_training_data() {
        let files = [Variant::Neutron, Variant::Neutron45].map(|variant| {
            let views = random_positions(variant, 9).into_iter().filter_map(|position| eval::view(&position));
            encode(&eval::layout(variant), &views.map(|view| Sample { view, target: 0.5 }).collect::<Vec<_>>())
        });
        crate::fuzz::run(5000, &files, |bytes| {
            let Some((layout, samples)) = decode(bytes) else { return };
            let mut evaluator = Evaluator::new(eval::built_in(&layout));
            assert!(samples.iter().all(|sample| evaluator.score(&layout, &sample.view, 0).abs() <= 3000));
        });
    }
}
