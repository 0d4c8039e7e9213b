#!/usr/bin/env python3
"""A minimal UGI client: has the engine play one game against itself."""

import argparse
import subprocess
import sys
from collections.abc import Iterator, Sequence

ERROR = "info string error: "


class EngineError(Exception):
    """The engine refused a command, or ended."""


class Engine:
    """An engine process. It knows the rules, so the client needs none."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process
        self.ask("ugi", "ugiok")

    def send(self, command: str) -> None:
        print(command, file=self.process.stdin, flush=True)

    def lines(self) -> Iterator[list[str]]:
        for line in self.process.stdout or ():
            if line.startswith(ERROR):
                raise EngineError(line.removeprefix(ERROR).strip())
            yield line.split()
        raise EngineError("the engine ended")

    def ask(self, command: str, keyword: str) -> list[str]:
        """Sends a command, and returns the words after the keyword of its answer."""
        self.send(command)
        return next(words[1:] for words in self.lines() if words[:1] == [keyword])

    def new_game(self, variant: str) -> None:
        self.send(f"setoption name Variant value {variant}")
        self.send("uginewgame")
        self.ask("isready", "readyok")

    def set_position(self, moves: Sequence[str]) -> None:
        self.send(" ".join(["position startpos", *(["moves", *moves] if moves else [])]))
        self.ask("isready", "readyok")

    def query(self, what: str) -> str:
        return " ".join(self.ask(f"query {what}", "response"))

    def search(self, movetime: int) -> tuple[str, str]:
        """Returns the best move and its score, such as "cp 25" or "mate -4"."""
        self.send(f"go movetime {movetime}")
        score = "unknown"
        lines = self.lines()
        while (words := next(lines))[:1] != ["bestmove"]:
            if "score" in words:
                at = words.index("score")
                score = " ".join(words[at + 1 : at + 3])
        return words[1], score


def play(engine: Engine, variant: str, movetime: int) -> None:
    moves: list[str] = []
    engine.new_game(variant)
    engine.set_position(moves)
    while engine.query("gameover") == "false":
        move, score = engine.search(movetime)
        moves.append(move)
        print(f"{len(moves):3}. {move:10} {score}")
        engine.set_position(moves)
    print(f"{engine.query('result')}: {engine.query('reason')}")
    engine.send("quit")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", nargs="?", default="neutron", help="the program to run")
    parser.add_argument("--variant", default="neutron")
    parser.add_argument("--movetime", type=int, default=100, metavar="MS")
    args = parser.parse_args()
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen([args.engine], stdin=pipe, stdout=pipe, encoding="utf-8") as process:
            play(Engine(process), args.variant, args.movetime)
    except (EngineError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
