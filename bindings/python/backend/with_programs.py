"""maturin's build backend, with the two programs added to the wheel: maturin builds a module or programs, not both."""
# maturin is there only while a wheel is built, and has no types.
# mypy: disable-error-code="import-not-found, import-untyped, no-any-return"

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import maturin
from maturin import (
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

# Where maturin looks for a wheel's data. What is in `scripts` is installed beside the interpreter.
DATA = Path("pyneutron._core.data")


@contextmanager
def programs(settings: Mapping[str, str] | None) -> Iterator[None]:
    """Puts the programs where maturin finds them, built with the profile and for the target that it is given."""
    arguments = maturin.get_maturin_pep517_args(settings)
    shared = {name: value for name, value in zip(arguments, arguments[1:]) if name in ("--profile", "--target")}
    flags = [f"{name}={value}" for name, value in {"--profile": "release", **shared}.items()]
    command = ["cargo", "build", "--locked", "--bins", "--message-format=json-render-diagnostics", *flags]
    messages = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    (DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        for program in filter(None, (json.loads(message).get("executable") for message in messages)):
            shutil.copy(program, DATA / "scripts")
        yield
    finally:
        shutil.rmtree(DATA)


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    with programs(config_settings):
        return maturin.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Mapping[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    with programs(config_settings):
        return maturin.build_editable(wheel_directory, config_settings, metadata_directory)
