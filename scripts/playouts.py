#!/usr/bin/env python3
"""Measures `pyneutron` for each second of processor time: turns of random games, and positions labelled from a table.

scripts/playouts.py [TABLE_FOLDER]
"""

import random
import sys
import time
from collections.abc import Callable

import pyneutron


def rate(work: Callable[[], int]) -> str:
    """How many things `work` does in a second of processor time."""
    work()
    count, start = 0, time.process_time()
    while time.process_time() < start + 0.5:
        count += work()
    return f"{count / (time.process_time() - start):12,.0f}"


def measure(variant: str, engine: pyneutron.Engine) -> str:
    lots, batch = random.Random(1), pyneutron.Batch(variant, 1024, seed=1)

    def play_one_game() -> int:
        board = pyneutron.Board(variant)
        while not board.is_game_over():
            board.push(lots.choice(board.legal_moves))
        return len(board.move_stack)

    # Choosing actions is the agent's work, so they are recorded beforehand.
    recorded = []
    for _ in range(50):
        recorded.append(batch.random_actions())
        batch.step(recorded[-1])

    def step_the_batch() -> int:
        batch.reset()
        for actions in recorded:
            batch.observations()
            batch.legal_mask()
            batch.step(actions)
        return len(batch) * len(recorded)

    def label() -> int:
        return len(pyneutron.Labels.from_table(variant, 20_000, seed=lots.getrandbits(32), engine=engine))

    has_table = engine.probe(pyneutron.Board(variant)) is not None
    return rate(play_one_game) + rate(step_the_batch) + (rate(label) if has_table else "")


print(f"{'':28}{'Board':>12}{'Batch':>12}{'Labels':>12}")
for name in pyneutron.variants():
    print(f"{name:28}{measure(name, pyneutron.Engine(table_path=sys.argv[1] if sys.argv[1:] else None))}")
