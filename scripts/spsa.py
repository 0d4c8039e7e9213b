#!/usr/bin/env python3
"""Tunes the options of any UGI or UCI engine by SPSA: the engine plays itself with all of them nudged.

    scripts/spsa.py ./engine state.json Futility=120:25 Reduction=25:5 --book neutron7=book.txt -- --movetime 5

Each NAME=START:NUDGE is a spin option, or a search constant of a neutron that was built with `--features tune`. A nudge
either way should cost some 5 Elo at the best value. What follows `--` goes to `neutron match`, which plays the games.
Run the same command again to go on."""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf, isfinite
from pathlib import Path
from statistics import fmean
from threading import Lock

GAMES_A_STEP = 8
Values = dict[str, float]
Ranges = dict[str, tuple[float, float]]


@dataclass
class Parameter:
    name: str
    start: float
    nudge: float


def parameter(text: str) -> Parameter:
    name, numbers = text.rsplit("=", 1)
    start, nudge = map(float, numbers.split(":"))
    if not (isfinite(start) and 0.5 <= nudge < inf):
        raise argparse.ArgumentTypeError(f"in {text}, the nudge must be at least 0.5, since values are whole numbers")
    return Parameter(name, start, nudge)


def book(text: str) -> list[str]:
    variant, path = text.split("=", 1)
    return ["--variant", variant, "--openings", path]


def setting(values: Values) -> str:
    return ",".join(f"{name}={round(value)}" for name, value in values.items())


@dataclass
class Referee:
    """Plays the engine against itself."""

    runner: str
    engine: str
    options: list[str]
    # The names that are search constants, which are set in the environment.
    constants: set[str] = field(default_factory=set)

    def words(self, values: Values) -> list[str]:
        options = [f"option.{name}={round(value)}" for name, value in values.items() if name not in self.constants]
        constants = setting({name: value for name, value in values.items() if name in self.constants})
        if constants:
            return ["cmd=env", f"args={shlex.join([f'NEUTRON_TUNING={constants}', self.engine])}", *options]
        return [f"cmd={self.engine}", *options]

    def play(self, first: Values, second: Values, games: int, options: list[str]) -> tuple[int, int]:
        """By how many games the first values beat the second, and how many games were forfeited."""
        command = [self.runner, "match", "--json", "--games", str(games), *options, *self.options]
        for name, values in ("first", first), ("second", second):
            command += ["--engine", f"name={name}", *self.words(values)]
        run = subprocess.run(command, check=False, capture_output=True, encoding="utf-8")
        if run.returncode != 0:
            raise ValueError(run.stderr.strip().removeprefix("error: ") or f"the match ended with {run.returncode}")
        own, other = json.loads(run.stdout)["engines"]
        return own["wins"] - own["losses"], own["forfeits"] + other["forfeits"]

    def find_ranges(self, names: list[str], opening: list[str]) -> Ranges:
        """The range of each option, as the engine lists it in a trial game. Notes which names are constants."""
        with tempfile.TemporaryDirectory() as folder:
            self.play({}, {}, 1, [*opening, "--log", f"{folder}/log"])
            log = Path(folder, "log").read_text(encoding="utf-8")
        spins = dict(re.findall(r"\] > option\s+name\s+(.+?)\s+type\s+spin\b(.*)", log))
        details = {name.lower(): dict(pairwise(words.split())) for name, words in spins.items()}
        is_ours = "] > id name Neutron " in log
        is_tunable = is_ours and not self.searches_with("no such constant")
        ranges = {}
        for name in names:
            if name.lower() not in details:
                if not (is_tunable and self.searches_with(name)):
                    kind = "spin option or constant" if is_tunable else "spin option"
                    hint = "; constants need a build with --features tune" if is_ours and not is_tunable else ""
                    raise ValueError(f"the engine has no {kind} {name}; it lists {', '.join(spins) or 'none'}{hint}")
                self.constants.add(name)
            own = details.get(name.lower(), {})
            ranges[name] = float(own.get("min", -inf)), float(own.get("max", inf))
        return ranges

    def searches_with(self, constant: str) -> bool:
        """A build for tuning lists no constants, but it fails to search with one that it does not have."""
        command = [self.engine, "analyse", "--depth", "1", "--no-tables"]
        environment = {**os.environ, "NEUTRON_TUNING": f"{constant}=1"}
        return subprocess.run(command, check=False, capture_output=True, env=environment).returncode == 0


def checked_ranges(referee: Referee, parameters: list[Parameter], opening: list[str]) -> Ranges:
    names = [parameter.name for parameter in parameters]
    if len({name.lower() for name in names}) < len(names):
        raise ValueError("a name is given twice")
    ranges = referee.find_ranges(names, opening)
    for parameter in parameters:
        low, high = ranges[parameter.name]
        down, up = parameter.start - parameter.nudge, parameter.start + parameter.nudge
        if down < low or up > high:
            raise ValueError(
                f"{parameter.name} takes {low:.0f} to {high:.0f}, and would be tried at {down:g} and {up:g}"
            )
    return ranges


def tune(args: argparse.Namespace, referee: Referee) -> list[Values]:
    """The values after each step. Every core plays its own steps, from the newest values."""
    books: list[list[str]] = args.book or [[]]
    nudges = {parameter.name: parameter.nudge for parameter in args.parameters}
    path: list[Values] = [{parameter.name: parameter.start for parameter in args.parameters}]
    if args.state.exists():
        path = json.loads(args.state.read_text())
    if not (isinstance(path, list) and path and isinstance(path[0], dict) and path[0].keys() == nudges.keys()):
        raise ValueError(f"{args.state} is not the state of a run with these names")
    ranges, lock = checked_ranges(referee, args.parameters, books[0]), Lock()

    def moved(values: Values, shifts: Values, times: float) -> Values:
        return {name: min(max(values[name] + times * shifts[name], low), high) for name, (low, high) in ranges.items()}

    def step(number: int) -> None:
        lots, now = random.Random(number), path[-1]
        shifts = {name: lots.choice([-nudge, nudge]) for name, nudge in nudges.items()}
        options = [*books[number % len(books)], "--seed", str(number)]
        lead, forfeits = referee.play(moved(now, shifts, 1), moved(now, shifts, -1), GAMES_A_STEP, options)
        if forfeits:
            print(f"warning: step {number}: games forfeited: {forfeits}", file=sys.stderr)
        with lock:
            path.append(moved(path[-1], shifts, args.rate * lead))
            with tempfile.NamedTemporaryFile("w", dir=args.state.parent, delete=False) as draft:
                json.dump(path, draft)
            Path(draft.name).replace(args.state)

    with ThreadPoolExecutor(args.concurrency) as pool:
        list(pool.map(step, range(len(path), args.games // GAMES_A_STEP + 1)))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", help="the program to tune")
    parser.add_argument("state", type=Path, help="the file that keeps the run")
    parser.add_argument("parameters", type=parameter, nargs="+", metavar="NAME=START:NUDGE")
    parser.add_argument("--book", type=book, action="append", metavar="VARIANT=FILE", help="repeatable")
    parser.add_argument("--games", type=int, default=8000)
    parser.add_argument("--rate", type=float, default=0.015, help="the nudges that a value moves for a game's lead")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count())
    parser.add_argument("--runner", help="the neutron that referees [default: $NEUTRON, the engine if it is one]")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args = parser.parse_args(sys.argv[1:end])
    own = args.engine if Path(args.engine).stem == "neutron" else "neutron"
    runner = args.runner or os.environ.get("NEUTRON") or own
    path = tune(args, Referee(runner, args.engine, sys.argv[end + 1 :]))
    # The values wander about the best ones, so their mean is nearer than the last.
    print(setting({name: fmean(values[name] for values in path[len(path) // 2 :]) for name in path[0]}))


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
