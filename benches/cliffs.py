#!/usr/bin/env python3
"""Time one question in several wordings, and beside a specialist's C program where there is one.

    benches/cliffs.py target/release/oddsmith [WORD...]    # the questions whose name contains any WORD

All wordings must give the same mean. The slowest may take `spread` times as long as the quickest, and `behind` times as
long as the C. Anything under a tenth of a second counts as that. Times are of whole processes, the best of three if
under two seconds. A wording is stopped at 60 s or 3 GB.
"""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
FLOOR = 0.1


class Question(NamedTuple):
    wordings: list[str]
    spread: float = 3
    by_hand: str = ""
    behind: float = 5


def files(stem: str, *endings: str) -> list[str]:
    return [f"wordings/{stem}_{ending}.odds --float --mean" for ending in endings]


YAHTZEE = "../tests/acceptance/models/yahtzee_game.odds"
QUESTIONS = {
    "yahtzee": Question([f"{YAHTZEE} --float --mean", f"{YAHTZEE} --float", YAHTZEE], by_hand="yahtzee.c", behind=10),
    "yahtzee-worded": Question([f"{YAHTZEE} --float --mean", *files("yahtzee", "flags", "recursive")]),
    "duel": Question(files("duel", "plain", "records", "recursive"), by_hand="duel.c"),
    "camel": Question(files("camel", "sorted", "loop", "comprehension")),
    "stickers": Question(files("stickers", "count", "flags")),
}


def timed(command: list[str]) -> tuple[float, str]:
    """The time and the output, which is empty if there was no answer."""
    best = float("inf")
    for _ in range(3):
        start = time.perf_counter()
        try:
            done = subprocess.run(command, cwd=HERE, capture_output=True, text=True, timeout=60, check=False)
        except subprocess.TimeoutExpired:
            return 60, ""
        best = min(best, time.perf_counter() - start)
        if done.returncode or best > 2:
            break
    return best, "" if done.returncode else done.stdout


def check(binary: Path, name: str) -> bool:
    question, times, means = QUESTIONS[name], [], []
    for wording in question.wordings:
        seconds, output = timed([str(binary), "run", *shlex.split(wording), "--max-memory", "3GB", "--format", "json"])
        print(f"  {seconds:7.3f} s  {wording}{'' if output else '  NO ANSWER'}", flush=True)
        times.append(max(seconds, FLOOR))
        means.append(json.loads(output)["results"][0]["mean"]["decimal"] if output else float("nan"))
    spread = max(times) / min(times)
    met, verdict = spread <= question.spread, f"spread {spread:.1f}x, goal {question.spread}x"
    if question.by_hand:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["cc", "-O2", HERE / "by_hand" / question.by_hand, "-o", f"{folder}/plain"], check=True)
            seconds, output = timed([f"{folder}/plain"])
        means.append(float(output))
        behind = max(times) / max(seconds, FLOOR)
        met &= behind <= question.behind
        verdict += f"; C {seconds:.3f} s, {behind:.1f}x behind, goal {question.behind}x"
    agree = all(abs(mean - means[0]) <= 1e-8 * abs(means[0]) for mean in means)
    print(f"{name}: {verdict}: {'ok' if met and agree else 'short' if agree else f'NOT ALL AGREE {means}'}", flush=True)
    return met and agree


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    names = [name for name in QUESTIONS if any(word in name for word in sys.argv[2:] or [""])]
    met = sum(check(Path(sys.argv[1]).resolve(), name) for name in names)
    print(f"{met} of {len(names)} questions meet their goals")
    return 0 if names and met == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
