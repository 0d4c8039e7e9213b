//! Many games at once, as bytes that `pyneutron.Batch` hands to NumPy. All the work is done outside the GIL.

use std::sync::Mutex;

use bytemuck::{cast_slice, pod_collect_to_vec};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::arguments::invalid;
use super::board::Board;
use super::waiting::lock;
use neutron::Color;
use neutron::rules::{Actions, Batch};

type Bytes<'py> = Bound<'py, PyByteArray>;

#[pyclass(module = "pyneutron._core", frozen)]
pub struct NativeBatch {
    games: Mutex<Batch>,
    size: usize,
    plane_cells: usize,
    action_count: usize,
}

#[pymethods]
impl NativeBatch {
    /// The games begin at the board's position, under its move limit.
    #[new]
    fn new(board: &Board, size: usize) -> PyResult<Self> {
        let start = board.0.position();
        let games = Mutex::new(Batch::new(start, board.0.move_limit(), size).map_err(invalid)?);
        Ok(Self {
            games,
            size,
            plane_cells: start.ruleset().plane_cells(),
            action_count: Actions::of(start.ruleset()).count(),
        })
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.filled(py, self.plane_cells, Batch::write_planes)
    }

    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.filled(py, self.action_count, Batch::write_masks)
    }

    fn white_to_move<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.filled(py, 1, |games, bytes| {
            bytes.iter_mut().zip(games.sides()).for_each(|(byte, side)| *byte = (side == Color::White).into());
        })
    }

    fn random_actions<'py>(&self, py: Python<'py>, seed: u64) -> PyResult<Bytes<'py>> {
        self.filled(py, size_of::<i64>(), |games, bytes| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let actions = games.choose_actions(|count| rng.random_range(0..count));
            bytes.copy_from_slice(cast_slice(&actions.map(|action| action as i64).collect::<Vec<_>>()));
        })
    }

    /// Takes 64-bit actions. Returns the rewards as 32-bit floats, and a byte for each game that says if it has ended.
    fn step<'py>(&self, py: Python<'py>, actions: &[u8]) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
        let (mut rewards, mut done) = (vec![0_f32; self.size], vec![0; self.size]);
        let ended = |game: usize, reward: i8| (rewards[game], done[game]) = (reward.into(), 1);
        py.detach(|| lock(&self.games).step(&pod_collect_to_vec(actions), ended)).map_err(invalid)?;
        Ok((PyByteArray::new(py, cast_slice(&rewards)), PyByteArray::new(py, &done)))
    }

    fn reset(&self, py: Python) {
        py.detach(|| lock(&self.games).reset());
    }

    fn board(&self, py: Python, index: usize) -> PyResult<Board> {
        py.detach(|| lock(&self.games).game(index))
            .map(Board)
            .ok_or_else(|| PyIndexError::new_err("there is no such game"))
    }

    /// The actions that have been played in each game.
    fn played(&self, py: Python) -> Vec<Vec<i64>> {
        py.detach(|| lock(&self.games).played().collect())
    }

    fn replay(&self, py: Python, played: Vec<Vec<i64>>) -> PyResult<()> {
        let replay = |games: &mut Batch| {
            played.iter().take(self.size).zip(0..).try_for_each(|(actions, index)| games.replay(index, actions))
        };
        py.detach(|| replay(&mut lock(&self.games))).map_err(invalid)
    }
}

impl NativeBatch {
    /// `fill` gets so many zeros for each game.
    fn filled<'py>(
        &self,
        py: Python<'py>,
        each: usize,
        fill: impl FnOnce(&Batch, &mut [u8]) + Send,
    ) -> PyResult<Bytes<'py>> {
        PyByteArray::new_with(py, self.size * each, |bytes| {
            py.detach(|| fill(&lock(&self.games), bytes));
            Ok(())
        })
    }
}
