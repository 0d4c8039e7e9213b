#!/usr/bin/env python3
"""Times `neutron solve` on a suite of wins, for each engine and number of threads."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmark import DATA


class Effort(NamedTuple):
    seconds: float
    expansions: int
    is_solved: bool


def solve(engine: str, variant: str, fen: str, threads: int, limit: float) -> Effort:
    winner = {"w": "white", "b": "black"}[fen.split()[1]]
    problem = ["--variant", variant, "--fen", fen, "--winner", winner, "--no-tables"]
    resources = ["--hash", "2000", "--threads", str(threads), "--time", str(limit)]
    command = [engine, "solve", "--json", *problem, *resources]
    # An empty data folder has no checkpoints or trained networks.
    with tempfile.TemporaryDirectory() as home:
        apart = {**os.environ, "HOME": home, "XDG_DATA_HOME": home}
        answer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=apart).stdout)
    return Effort(max(answer["seconds"], 0.001), max(answer["nodes"], 1), answer["winner"] is not None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="+", metavar="engine", help="a neutron to measure")
    parser.add_argument(
        "--suite",
        type=Path,
        default=DATA / "hard-wins.tsv",
        help="a heading, then lines with a variant, a tab and a FEN in which the mover wins",
    )
    parser.add_argument("--threads", type=int, nargs="+", default=[1])
    parser.add_argument("--time", type=float, default=55, help="seconds after which a position counts as it stands")
    args = parser.parse_args()

    positions = [line.split("\t")[:2] for line in args.suite.read_text(encoding="utf-8").splitlines()[1:] if line]
    efforts: dict[tuple[str, int], list[Effort]] = {(e, threads): [] for e in args.engines for threads in args.threads}
    # Position by position, so that all meet the same noise.
    for variant, fen in positions:
        for (engine, threads), done in efforts.items():
            done.append(solve(engine, variant, fen, threads, args.time))
        print(*(f"{done[-1].seconds:7.2f} s" for done in efforts.values()), fen, flush=True)
    for (engine, threads), done in efforts.items():
        seconds, expansions, solved = zip(*done, strict=True)
        means = f"{statistics.geometric_mean(seconds):.2f} s, {statistics.geometric_mean(expansions):,.0f} expansions"
        print(f"{engine} --threads {threads}: {sum(solved)} of {len(done)} solved; geometric means {means}")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
