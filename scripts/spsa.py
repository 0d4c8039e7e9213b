#!/usr/bin/env python3
"""Tunes the search's constants by SPSA: an engine built with `--features tune` plays itself with all of them nudged.

    scripts/spsa.py ENGINE state.json reverse_futility=120:25 reduction=25:5 --book neutron7=book.txt -- --movetime 5

A constant is NAME=START:NUDGE, where a nudge either way should cost some 5 Elo at the best value. What follows `--` goes
to `neutron match`. Run it again to go on."""

import argparse
import json
import os
import random
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from threading import Lock

GAMES_A_STEP = 8
Values = dict[str, float]


def constant(text: str) -> tuple[str, float, float]:
    name, numbers = text.split("=")
    start, nudge = numbers.split(":")
    return name, float(start), float(nudge)


def book(text: str) -> list[str]:
    variant, path = text.split("=", 1)
    return ["--variant", variant, "--openings", path]


def setting(values: Values) -> str:
    return ",".join(f"{name}={round(value)}" for name, value in values.items())


def lead(engine: str, first: Values, second: Values, options: list[str]) -> int:
    """By how many games the first values beat the second."""
    command = [engine, "match", "--json", "--games", str(GAMES_A_STEP), *options]
    for name, values in ("first", first), ("second", second):
        words = shlex.join([f"NEUTRON_TUNING={setting(values)}", engine])
        command += ["--engine", f"name={name}", "cmd=env", f"args={words}"]
    pairing = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["pairings"][0]
    return int(pairing["wins"] - pairing["losses"])


def tune(args: argparse.Namespace, options: list[str]) -> list[Values]:
    """The values after each step. Every core plays its own steps, from the newest values."""
    nudges = {name: nudge for name, _, nudge in args.constants}
    path: list[Values] = [{name: start for name, start, _ in args.constants}]
    if args.state.exists():
        path = json.loads(args.state.read_text())
    if path[0].keys() != nudges.keys():
        sys.exit(f"error: {args.state} is for other constants")
    lock = Lock()

    def step(number: int) -> None:
        lots, now = random.Random(number), path[-1]
        shifts = {name: lots.choice([-nudge, nudge]) for name, nudge in nudges.items()}
        up, down = ({name: now[name] + sign * shifts[name] for name in now} for sign in (1, -1))
        games = lead(args.engine, up, down, [*args.book[number % len(args.book)], "--seed", str(number), *options])
        with lock:
            path.append({name: value + args.rate * games * shifts[name] for name, value in path[-1].items()})
            draft = args.state.with_name(args.state.name + ".new")
            draft.write_text(json.dumps(path))
            draft.replace(args.state)

    with ThreadPoolExecutor(args.concurrency) as pool:
        list(pool.map(step, range(len(path), args.games // GAMES_A_STEP + 1)))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", help="a neutron built with --features tune")
    parser.add_argument("state", type=Path, help="the file that keeps the run")
    parser.add_argument("constants", type=constant, nargs="+", metavar="NAME=START:NUDGE")
    parser.add_argument("--book", type=book, action="append", required=True, metavar="VARIANT=FILE", help="repeatable")
    parser.add_argument("--games", type=int, default=8000)
    parser.add_argument("--rate", type=float, default=0.015, help="the nudges that a constant moves for a game's lead")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count())
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    path = tune(parser.parse_args(sys.argv[1:end]), sys.argv[end + 1 :])
    # The values wander about the best ones, so their mean is nearer than the last.
    print(setting({name: fmean(values[name] for values in path[len(path) // 2 :]) for name in path[0]}))


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
