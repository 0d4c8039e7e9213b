#!/usr/bin/env python3
"""Times `neutron solve` on 7×7, and counts the wins that a timed search proves."""

import argparse
import json
import subprocess
import sys
import time

from benchmark import rows
from client import Engine, EngineError

AFTER_A1A6 = "ppppppp/P6/7/3*3/7/7/1PPPPPP b n 1"


def solve(engine: str, fen: str, winner: str, threads: int) -> float:
    options = ["--variant", "neutron7", "--fen", fen, "--hash", "2000", "--threads", str(threads)]
    start = time.perf_counter()
    command = [engine, "solve", "--no-tables", "--json", *options]
    output = subprocess.run(command, check=True, capture_output=True).stdout
    if not (json.loads(output)["winner"] or "").startswith(winner):
        raise EngineError(f"no win from {fen}")
    return time.perf_counter() - start


def mates(path: str, fens: list[str], milliseconds: int) -> int:
    """In how many of the positions `go movetime` reports a mate."""
    with subprocess.Popen([path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        engine, found = Engine(process), 0
        engine.send("setoption name Use Tables value false")
        for fen in fens:
            engine.new_game("neutron7")
            engine.send(f"position fen {fen}")
            found += engine.search(milliseconds)[1].startswith("mate")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="the neutron to measure")
    engine = parser.parse_args().engine

    fens = [fen for _, fen, *_ in rows("wins-neutron7.tsv")]
    print(f"{len(fens)} deep wins: {sum(solve(engine, fen, fen.split()[1], 1) for fen in fens):.2f} s", flush=True)
    print(f"go movetime 500: mate in {mates(engine, fens, 500)} of them", flush=True)
    for threads in 1, 2:
        print(f"after a1a6, --threads {threads}: {solve(engine, AFTER_A1A6, 'w', threads):.2f} s", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (EngineError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
