"""What the measuring scripts share: the binary, the corpus halves, timing and tables."""

import argparse
import functools
import json
import os
import re
import resource
import subprocess
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent

Argument = str | Path


def parser(description: str | None) -> argparse.ArgumentParser:
    """A parser that already takes the folder of unpacked corpora."""
    result = argparse.ArgumentParser(description=description)
    result.add_argument("data", nargs="?", type=Path, default=ROOT / "target/data")
    return result


@functools.cache
def binary() -> Path:
    """The program in $CRIBCHECK, or else a fresh release build."""
    if "CRIBCHECK" in os.environ:
        return Path(os.environ["CRIBCHECK"]).resolve()
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    return ROOT / "target/release/cribcheck"


def cribcheck(*arguments: Argument, stdin: str | None = None) -> str:
    """The output of a command that must succeed."""
    done = subprocess.run([binary(), *arguments], input=stdin, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise SystemExit(f"cribcheck {arguments[0]} failed:\n{done.stderr}")
    return done.stdout


def json_lines(text: str) -> list[dict]:
    return [json.loads(line) for line in text.split("\n") if line]


def is_held_out(document: Argument) -> bool:
    """Suspicious documents with even numbers are for tuning; figures come from the odd ones."""
    return int(re.findall(r"\d+", Path(document).name)[-1]) % 2 == 1


class Timing(NamedTuple):
    wall: float
    cpu: float


def timed(command: Sequence[Argument], stdin: bytes = b"") -> Timing:
    """Runs a command that must succeed, and discards its output."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu_before, wall_before = cpu(), time.perf_counter()
    subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return Timing(time.perf_counter() - wall_before, cpu() - cpu_before)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table, with floats to three places."""

    def line(cells: Iterable[object]) -> str:
        return "| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])
