#!/usr/bin/env python3
"""Checks the shell examples of the manual against the program that $NEUTRON names.

Usage: NEUTRON=target/release/neutron tests/manual.py [PAGE...]

The program's own parser must accept every `neutron` command of every `sh` block, as it is written. The command is
then run with its limits cut down, in a folder that the examples of one page share, and must succeed. It is not run if

- no limit makes it short, in which case its variant and its position are checked;
- it needs another program, another engine or a shell variable;
- it reads a file that the page has not made.

Only exit statuses are judged, so the outcome does not depend on the machine's speed.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# tests/engine/shell.rs runs the examples of this page, and of protocol.md, just as they are written.
RUN_ELSEWHERE = ROOT / "docs/shell.md"

# The subcommands that are run, and the options that keep them short. None takes an option away.
SHORT_SEARCH = {"--depth": "2", "--movetime": None, "--nodes": None}
LIMITS: dict[str, dict[str, str | None]] = {
    "": {},
    "analyse": SHORT_SEARCH,
    "assess": {"--time": "0", "--hash": "1", "--games": "2", "--nodes": "100"},
    "book": {"--count": "2", "--nodes": "100", "--max-score": "1000"},
    "completions": {},
    "data fit": {"--epochs": "1"},
    "data generate": {"--files": "1", "--positions": "200", "--nodes": "10"},
    "data score": {},
    "explore": {},
    "match": {**SHORT_SEARCH, "--depth": "1", "--tc": None, "--games": "2", "--rounds": None, "--concurrency": "1"},
    "play": SHORT_SEARCH,
    "proof abridge": {},
    "proof check": {},
    "proof export": {},
    "puzzles": {"--count": "1"},
    "results": {},
    "review": SHORT_SEARCH,
    "solve": {"--time": "0", "--hash": "1", "--proof": None},
    "variants": {},
}
POSITION_OPTIONS = ("--variant", "--variant-path", "--fen", "--moves")
TEXT_TOOLS = ("cat", "echo", "printf")
# With 3 and 4, --sprt says that it has not accepted H1.
SUCCESS = (0, 3, 4)
MISSING_FILE = "(os error 2)"

OPERATOR = re.compile(r"[|&;()<>]+")
STATEMENT = re.compile(r".*<<'(\w+)'\n(?:.*\n)*?\1$|.+", re.MULTILINE)


class Failure(Exception):
    """An example that the program does not accept."""


def statements(page: str) -> Iterator[str]:
    """The lines of the `sh` blocks, each with its continuation lines or its here-document."""
    for block in re.findall(r"^ *```sh\n(.*?)^ *```", page, re.MULTILINE | re.DOTALL):
        yield from (found[0].strip() for found in STATEMENT.finditer(block.replace("\\\n", " ")))


def pieces(statement: str) -> list[tuple[str, list[str]]]:
    """The words of a statement's first line, in runs, each with the operator before it."""
    lexer = shlex.shlex(statement.partition("\n")[0], posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    runs: list[tuple[str, list[str]]] = [("", [])]
    for token in lexer:
        if OPERATOR.fullmatch(token):
            runs.append((token, []))
        else:
            runs[-1][1].append(token)
    return runs


def is_program(word: str) -> bool:
    return Path(word).name == "neutron" and "=" not in word


def subcommand(arguments: list[str]) -> str | None:
    """Its name in LIMITS, or None if it is not to be run."""
    if not arguments or arguments[0].startswith("-"):
        return ""
    return next((name for name in (" ".join(arguments[:2]), arguments[0]) if name in LIMITS), None)


def cut_down(arguments: list[str], limits: dict[str, str | None]) -> list[str]:
    pairs = zip(["", *arguments], arguments)
    kept = [word for before, word in pairs if before not in limits and word not in limits]
    return kept + [f"{option}={value}" for option, value in limits.items() if value]


def position_of(arguments: list[str]) -> list[str]:
    return [f"{option}={value}" for option, value in zip(arguments, arguments[1:]) if option in POSITION_OPTIONS]


class Reader:
    """Follows one page from top to bottom, in an empty folder with the test data beside it."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = str(program), folder
        self.environment = os.environ | {"HOME": str(folder), "XDG_DATA_HOME": str(folder / "user-data")}
        shutil.copytree(ROOT / "tests/data", folder / "tests/data")
        self.subcommands = re.findall(r"^  ([a-z]+) ", self.shell(self.command(["--help"])).stdout, re.MULTILINE)

    def command(self, arguments: list[str]) -> str:
        return shlex.join([self.program, *arguments])

    def shell(self, script: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment,
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )

    def run(self, script: str) -> bool:
        """Whether it had the files that it reads. Any other error is a failure."""
        ended = self.shell(script)
        if ended.returncode in SUCCESS:
            return True
        if ended.returncode != 1 or MISSING_FILE not in ended.stderr:
            raise Failure(f"{script}\nended with status {ended.returncode}:\n{ended.stderr}")
        # The file of a redirection must be missing too, for the examples that would read it.
        for file in self.folder.iterdir():
            if file.is_file() and file.stat().st_size == 0:
                file.unlink()
        return False

    def arguments(self, words: list[str]) -> list[str] | None:
        """What these words pass to the program, by themselves or through a launcher such as `srun`."""
        if words and is_program(words[0]):
            return words[1:]
        launched = (at for at in range(1, len(words)) if words[at - 1] == "neutron" and words[at] in self.subcommands)
        return next((words[at:] for at in launched), None)

    def shortened(self, operator: str, words: list[str]) -> str | None:
        """A piece of a statement as it is to be run, or None if it cannot be."""
        if not words or any("$" in word or word.startswith("cmd=") for word in words):
            return None
        if operator in ("<", ">", ">>", "<<"):
            return f"{operator} {shlex.join(words)}"
        if operator not in ("", "|", "&&"):
            return None
        if words[0] in TEXT_TOOLS:
            return f"{operator} {shlex.join(words)}"
        if is_program(words[0]) and (name := subcommand(words[1:])) is not None:
            return f"{operator} {self.command(cut_down(words[1:], LIMITS[name]))}"
        return None

    def follow(self, statement: str) -> Counter[str]:
        """Checks a statement, and counts its `neutron` commands as run or as only parsed."""
        runs = pieces(statement)
        calls = [arguments for _, words in runs if (arguments := self.arguments(words)) is not None]
        for arguments in calls:
            # The parser reads every option and value before it comes to --help.
            self.run(self.command([*(re.sub(r"\$\{?\w+\}?", "1", word) for word in arguments), "--help"]))

        parts = [self.shortened(operator, words) for operator, words in runs]
        if None not in parts:
            script = " ".join(filter(None, parts)) if calls else statement
            return Counter({"run" if self.run(script) else "parsed": len(calls)})
        for position in map(position_of, calls):
            if position and "$" not in "".join(position):
                self.run(self.command(["perft", "0", *position]))
        return Counter(parsed=len(calls))


def main() -> int:
    if "NEUTRON" not in os.environ:
        sys.exit(__doc__)
    program = Path(shutil.which(os.environ["NEUTRON"]) or sys.exit("NEUTRON names no program")).resolve()
    manual = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {RUN_ELSEWHERE})]
    counts: Counter[str] = Counter()
    for page in [Path(name) for name in sys.argv[1:]] or manual:
        with tempfile.TemporaryDirectory() as folder:
            reader = Reader(program, Path(folder))
            for statement in statements(page.read_text(encoding="utf-8")):
                try:
                    counts += reader.follow(statement)
                except (Failure, ValueError) as failure:
                    print(f"{page.name}: {statement}\n{failure}", file=sys.stderr)
                    counts["failed"] += 1
    print(f"The manual's commands: {counts['run']} run, {counts['parsed']} only parsed, {counts['failed']} failed.")
    return 1 if counts["failed"] or not counts else 0


if __name__ == "__main__":
    sys.exit(main())
