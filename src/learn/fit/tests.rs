use std::sync::Arc;

use super::*;
use crate::eval::{self, Evaluator, SCALE};
use crate::learn::cross_entropy;
use crate::rules::Variant;
use crate::rules::testing::random_positions;

const GAMES: [Variant; 3] = [Variant::Neutron45, Variant::Neutreeko, Variant::NeutralKing];

/// Labelled by whether the mover has more pieces on the left than the opponent, which any network can learn.
fn samples(variant: Variant) -> Vec<Sample> {
    let left = |plane: u64| (plane & 0x0303_0303_0303_0303).count_ones();
    let views = random_positions(variant, 300).into_iter().filter_map(|position| eval::view(&position));
    views
        .map(|view| Sample { view, target: if left(view.planes[0]) > left(view.planes[1]) { 0.9 } else { 0.1 } })
        .collect()
}

fn model(variant: Variant, more_neurons: usize) -> Model {
    let start = eval::default_network(variant.into());
    Model::from_network(variant.into(), &start, start.neurons + more_neurons, 1)
}

/// Leaves the sample's gradient in the first workspace.
fn log_odds(model: &mut Model, Sample { view, target }: &Sample) -> f32 {
    let (anchor, workspace) = (&model.games[0][view.anchor], &mut model.workspaces[0]);
    workspace.gradient.drain(|_, _| {});
    workspace.backpropagate(anchor, &model.shared.weights, &view.planes[..anchor.layout.planes], *target)
}

#[test]
fn gradients_equal_finite_differences() {
    const NUDGE: f32 = 1e-3;
    for variant in GAMES {
        let (mut model, mut steep) = (model(variant, 0), 0);
        for sample in samples(variant).iter().step_by(40) {
            log_odds(&mut model, sample);
            let (gradient, anchor) = (&model.workspaces[0].gradient, sample.view.anchor);
            let (rows, slopes) = (gradient.touched.clone(), gradient.rows.clone());
            for (row, neuron) in rows.into_iter().flat_map(|row| [0, 5, 17, 30].map(|neuron| (row, neuron))) {
                let mut loss_at = |weight: f32| {
                    model.games[0][anchor].particular.as_mut().unwrap().1.weights.values_mut(row)[neuron] = weight;
                    cross_entropy(log_odds(&mut model, sample), sample.target)
                };
                let [above, below, here] = [NUDGE, -NUDGE, 0.0].map(&mut loss_at);
                // Where a neuron or a weight is clipped, the two sides differ, and either slope is right.
                let sides = [above - here, here - below].map(|change| change as f32 / NUDGE);
                let slope = slopes.block(row, 0).0[neuron];
                assert!(sides.iter().any(|side| (side - slope).abs() < 0.01 + 0.02 * slope.abs()), "{sides:?} {slope}");
                steep += usize::from(slope.abs() > 0.05);
            }
        }
        assert!(steep > 20, "{variant}: {steep}");
    }
}

#[test]
fn widening_keeps_a_networks_scores() {
    for variant in GAMES {
        let networks = [eval::default_network(variant.into()), Arc::new(model(variant, 32).network(0))];
        let [narrow, wide] = networks.map(Evaluator::new).map(|mut evaluator| {
            samples(variant).iter().map(|sample| evaluator.score_view(&sample.view)).collect::<Vec<_>>()
        });
        assert_eq!(narrow, wide, "{variant}");
    }
}

#[test]
fn the_loss_falls_and_the_quantised_network_scores_as_the_real_one() {
    for variant in GAMES {
        let (mut model, samples) = (model(variant, 32), samples(variant));
        let loss = |model: &mut Model| -> f64 {
            samples.iter().map(|sample| cross_entropy(log_odds(model, sample), sample.target)).sum()
        };
        let before = loss(&mut model);
        model.workspaces[0].gradient.drain(|_, _| {});
        model.add_samples(0, &samples);
        (0..30).for_each(|_| model.step(Stride { batch: 64, rate: 0.003, decay: 0.1 }));
        assert!(loss(&mut model) < 0.7 * before, "{variant}");

        let mut evaluator = Evaluator::new(Arc::new(model.network(0)));
        let error = |sample: &Sample| {
            (log_odds(&mut model, sample).clamp(-15.0, 15.0) * SCALE as f32 - evaluator.score_view(&sample.view) as f32)
                .abs()
        };
        let mean_error = samples.iter().map(error).sum::<f32>() / samples.len() as f32;
        assert!(mean_error < 20.0, "{variant}: {mean_error} centipawns");
    }
}
