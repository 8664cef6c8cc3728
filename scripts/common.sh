# shellcheck shell=bash disable=SC2034
# Sourced by the scripts in this folder, which ./dev runs from the repository's root.

PROGRAMS=(rccars-game rcserver rcinfo rcshot)
WINDOWS=x86_64-pc-windows-gnu
TARGET_DIR=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")

step() { printf '\n== %s\n' "$*" >&2; }

fail() {
    echo "$*" >&2
    exit 1
}
