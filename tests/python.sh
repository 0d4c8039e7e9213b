#!/usr/bin/env bash
# Builds the wheel, installs it in a new environment, and tests it and its stubs from another folder.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

python3 -m venv env
# The profile of `cargo test`, whose programs are built already.
MATURIN_PEP517_ARGS="--profile ${PROFILE:-dev}" env/bin/pip wheel --quiet --wheel-dir wheels "$root"
wheel=$(echo wheels/pyneutron-*-cp39-abi3-*.whl)
[[ $wheel != *manylinux* ]] || { echo "nothing has checked the manylinux tag of $wheel" >&2 && exit 1; }

# Out of reach of the user's own tables and networks.
export XDG_DATA_HOME=$work/data
env/bin/pip install --quiet --no-index "$wheel"
env/bin/python -c 'import pyneutron; pyneutron.Engine().search(pyneutron.Board(), depth=1)'
env/bin/pip install --quiet --no-compile mypy pytest "${wheel}[pettingzoo]"
env/bin/python -m mypy.stubtest pyneutron
env/bin/python -B -m pytest --quiet -p no:cacheprovider "$root/tests/python"
