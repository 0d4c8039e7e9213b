#!/usr/bin/env python3
"""How often an engine without tables throws away a draw, or a win of ten turns or more, in the 5x5 games."""

import argparse
import subprocess
import sys

from benchmark import rows
from client import Engine, EngineError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("--limit", default="movetime 100", help="what follows 'go' (default: %(default)s)")
    parser.add_argument("--variant", action="append", choices=["neutron", "coneutron", "bobail"], help="default: all")
    parser.add_argument("--option", action="append", default=[], metavar="NAME=VALUE")
    args = parser.parse_args()

    with subprocess.Popen([args.engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        engine = Engine(process)
        for option in ["Use Tables=false", *args.option]:
            engine.send("setoption name {} value {}".format(*option.split("=", 1)))
        thrown: dict[str, list[bool]] = {}
        for variant in args.variant or ["neutron", "coneutron", "bobail"]:
            for _, fen, outcome, turns, _, keeping in rows(f"exact-{variant}.tsv"):
                if outcome == "draw" or (outcome == "win" and int(turns) >= 10):
                    engine.new_game(variant)
                    engine.send(f"position fen {fen}")
                    move = engine.ask(f"go {args.limit}", "bestmove")[0]
                    thrown.setdefault(variant, []).append(move not in keeping.split())
    thrown["all"] = [verdict for verdicts in thrown.values() for verdict in verdicts]
    for name, verdicts in thrown.items():
        print(f"{name:10}{sum(verdicts):4} of {len(verdicts):3} thrown away, {sum(verdicts) / len(verdicts):.1%}")


if __name__ == "__main__":
    try:
        main()
    except (EngineError, OSError) as error:
        sys.exit(f"error: {error}")
