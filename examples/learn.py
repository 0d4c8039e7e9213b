"""Trains a small player with NumPy alone, and measures it against perfect play.

python learn.py                      Neutreeko, which needs no table
python learn.py --variant neutron    after `neutron tables build`
"""

from __future__ import annotations

import argparse
import random

import numpy as np
from numpy.typing import ArrayLike, NDArray

import pyneutron

Floats = NDArray[np.float32]
HIDDEN, BATCH, RATE = 128, 256, 0.003


class Player:
    """A network with one hidden layer, which guesses what a position is worth to the side to move."""

    def __init__(self, inputs: int) -> None:
        rng = np.random.default_rng(1)
        self.weights = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in ((inputs, HIDDEN), (HIDDEN,))]
        self.squares = [np.zeros_like(weight) for weight in self.weights]

    def think(self, inputs: Floats) -> tuple[Floats, Floats]:
        hidden = np.maximum(inputs @ self.weights[0], 0)
        return hidden, np.tanh(hidden @ self.weights[1])

    def learn(self, inputs: Floats, targets: Floats) -> None:
        """One step of RMSprop."""
        hidden, values = self.think(inputs)
        error = values - targets
        gradients = inputs.T @ (np.outer(error, self.weights[1]) * (hidden > 0)), hidden.T @ error
        for weight, square, gradient in zip(self.weights, self.squares, gradients):
            square += 0.01 * (gradient**2 - square)
            weight -= RATE * gradient / (np.sqrt(square) + 1e-6)

    def choose(self, board: pyneutron.Board) -> pyneutron.Move:
        """The turn that wins at once, or else leaves the opponent with the least."""
        turns, planes = board.legal_moves, []
        for turn in turns:
            after = board.copy(stack=False)
            after.push(turn)
            if (outcome := after.outcome()) and outcome.winner == board.turn:
                return turn
            planes.append(np.asarray(after.planes()))
        return turns[int(self.think(features(planes))[1].argmin())]


def features(observations: ArrayLike) -> Floats:
    """The mover's pawns, the opponent's and the neutron, turned so that the mover begins at the bottom."""
    planes = np.asarray(observations)
    seen = np.where(planes[:, [10]], planes[:, [0, 4, 8]], planes[:, [4, 0, 8], ::-1])
    return seen.reshape(len(planes), -1).astype(np.float32)


def measure(player: Player, variant: str, games: int) -> float:
    """In random games: the share of its turns that keep the result of perfect play, where some turns do not."""
    engine, lots, kept = pyneutron.Engine(), random.Random(1), []
    for _ in range(games):
        board = pyneutron.Board(variant)
        while not board.is_game_over() and len(board.move_stack) < 30:
            results = {turn: value.wdl for turn, value in engine.probe_moves(board) or []}
            if len(set(results.values())) > 1:
                kept.append(results[player.choose(board)] == max(results.values()))
            board.push(lots.choice(board.legal_moves))
    return float(np.mean(kept))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--variant", default="neutreeko")
    parser.add_argument("--positions", type=int, default=500_000, help="to learn from")
    parser.add_argument("--games", type=int, default=50, help="to measure with")
    args = parser.parse_args()

    labels = pyneutron.Labels.from_table(args.variant, args.positions)
    inputs = features(labels.observations)
    player = Player(inputs.shape[1])
    print(f"Untrained, it plays as well as perfect play in {measure(player, args.variant, args.games):.0%} of turns.")
    for rows in np.random.default_rng(2).integers(len(labels), size=(4 * len(labels) // BATCH, BATCH)):
        player.learn(inputs[rows], labels.values[rows])
    print(f"Trained, it plays as well as perfect play in {measure(player, args.variant, args.games):.0%} of turns.")


if __name__ == "__main__":
    main()
