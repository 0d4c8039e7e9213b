#!/usr/bin/env python3
"""Plays very fast games in every built-in variant and in random ones, and fails if an engine forfeits any.

Arguments after -- go to `neutron match`.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

KEYS = {
    "neutron": ["slides", "slides", "steps"],
    "neutron-lines": ["all", "all", "all", "orthogonal", "diagonal"],
    "goal": ["home", "home", "far"],
    "pawn": ["slides", "slides", "slides", "steps", "ranges"],
    "landing": ["anywhere", "anywhere", "restricted", "double-restricted"],
}
GAMES_IN_A_MATCH = 100
# A match refuses a variant that cannot be played, or whose every opening is soon decided.
TRIAL, REFUSED = ["--games", "10", "--nodes", "1", "--each", "option.Hash=1"], 1


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def random_definition(rng: random.Random) -> str:
    """A variants file with a game of the Neutron family, which may well be unfair or unplayable."""
    files, ranks = rng.randint(3, 8), rng.randint(3, 8)
    kinds = rng.choice(["p", "ppp.", "pppnhc"])
    black, white = (rng.choices(kinds, k=files) for _ in range(2))
    middle = rng.choices(".x", weights=[15, 1], k=files * (ranks - 2))
    middle[rng.randrange(len(middle))] = "*"
    cells = "".join([*black, *middle, *map(str.upper, white)])
    board = "/".join(cells[at : at + files] for at in range(0, len(cells), files))
    board = re.sub(r"\.+", lambda gap: str(len(gap[0])), board)
    keys = {"start": f"{board} w {rng.choice('pn')}"} | {key: rng.choice(words) for key, words in KEYS.items()}
    return "[random]\n" + "".join(f'{key} = "{value}"\n' for key, value in keys.items())


def variants(engine: str, file: Path, rng: random.Random) -> Iterator[list[str]]:
    """The arguments that choose a variant: built-in and random ones by turns, without end."""
    listing = subprocess.run([engine, "variants", "--json"], capture_output=True, check=True).stdout
    made_up = ["--variant-path", str(file), "--variant", "random"]
    while True:
        for line in listing.splitlines():
            yield ["--variant", json.loads(line)["name"]]
            file.write_text(random_definition(rng))
            while run(engine, "match", *made_up, *TRIAL).returncode == REFUSED:
                file.write_text(random_definition(rng))
            yield made_up


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("folder", type=Path, help="keeps each match that has a forfeit")
    parser.add_argument("--games", type=int, default=50_000, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("match", nargs="*", metavar="-- MATCH OPTIONS")
    args = parser.parse_intermixed_args()

    args.folder.mkdir(parents=True)
    chosen = variants(args.engine, args.folder / "random.toml", random.Random(args.seed))
    endings: Counter[str] = Counter()
    forfeits = 0
    for first in range(0, args.games, GAMES_IN_A_MATCH):
        pgn, games = args.folder / f"{first}.pgn", min(GAMES_IN_A_MATCH, args.games - first)
        command = [args.engine, "match", *next(chosen), "--games", str(games), "--seed", str(args.seed + first)]
        match = run(*command, "--json", "--pgn", str(pgn), *args.match)
        if match.returncode != 0:
            sys.exit(f"error: {' '.join(command)} failed: {match.stderr}")
        result = json.loads(match.stdout)
        endings.update(result["terminations"])
        lost = sum(engine["forfeits"] for engine in result["engines"])
        forfeits += lost
        if lost == 0:
            pgn.unlink()
        print(f"{first + games} games, {forfeits} forfeited: {json.dumps(endings)}", flush=True)
    sys.exit(1 if forfeits else 0)


if __name__ == "__main__":
    main()
