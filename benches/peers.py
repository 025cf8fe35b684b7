"""Times oddsmith beside Storm and icepool, for the rows of compare.py and natural.py.

oddsmith is timed as a whole process (the median of three, if it takes under a second). A peer is timed inside its
process, after import, in the fastest of its modes that we found to give the right answer. Verdicts use wall time;
CPU time is in brackets. Either side is stopped at 120 s, and the row then fails.

Against icepool every outcome's chance must agree, and against Storm the mean. Fractions must be equal, and floats close.
"""

import json
import resource
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
SECONDS = 120
STORM_FLAGS = {
    "lu": "--topological:eqsolver eigen --eigen:method sparselu --topological:minmax pi",
    "plain": "--topological:minmax vi",  # No error bound: used only where it was seen to agree.
    "exact-elimination": "--exact --topological:eqsolver elimination --elimination:order dpen",
    "exact-policy": "--exact --topological:minmax vi-to-pi",
}

Answer = dict[str, str]  # From "mean", or from each outcome as JSON, to a fraction or a decimal.


class Timing(NamedTuple):
    wall: float
    cpu: float
    answer: Answer | None
    fault: str = ""


class Row(NamedTuple):
    args: str
    peer: Callable[[], Timing]
    goal: float
    tolerance: float = 0  # Relative for a mean, absolute for a chance.


def timed(work: Callable[[], Any], read: Callable[[Any], Answer]) -> Timing:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    return Timing(time.perf_counter() - wall, time.process_time() - cpu, read(result))


def parsed(file: str, constants: str, formula: str) -> Any:
    import stormpy

    program = stormpy.parse_prism_program(str(HERE / "prism" / file))
    return stormpy.instantiate_constants(program, constants, stormpy.parse_properties(formula, program))


def storm(file: str, constants: str, formula: str, mode: str) -> Timing:
    import stormpy

    exact = mode.startswith("exact")
    if mode in STORM_FLAGS:
        stormpy.developer.set_from_exploded_string(STORM_FLAGS[mode].split())
        environment = stormpy.developer.EnvironmentBuilder.build_environment()
        environment.solver().force_exact = exact
    else:
        environment = stormpy.environments.exact() if exact else stormpy.environments.sound()

    def work() -> Any:
        program, queries = parsed(file, constants, formula)
        if mode == "symbolic":  # Decision diagrams, then bisimulation.
            environment.dd().sylvan().maximal_memory, environment.dd().sylvan().number_of_threads = 1024, 1
            model = stormpy.build_symbolic_model[float](program, queries, environment=environment)
            sparse = stormpy.developer.QuotientFormat.SPARSE
            model = stormpy.transformations.perform_bisimulation(model, queries, quotient_format=sparse)
        else:
            model = stormpy.build_model[stormpy.Rational if exact else float](program, queries)
        result = stormpy.model_checking(model, queries[0], only_initial_states=True, environment=environment)
        return result[model.initial_states[0]].value

    return timed(work, lambda value: {"mean": str(value)})


def storm_formula(file: str, constants: str, formula: str) -> Timing:
    """Finds the rational function in p. Its value at 55% is the answer to compare."""
    import stormpy

    def work() -> Any:
        program, queries = parsed(file, constants, formula)
        model = stormpy.build_model[stormpy.RationalFunction](program, queries)
        return stormpy.model_checking(model, queries[0], only_initial_states=True)[model.initial_states[0]]

    def read(function: Any) -> Answer:
        point = dict.fromkeys(function.gather_variables(), stormpy.RationalFunctionCoefficient("11/20"))
        return {"mean": str(function.evaluate(point))}

    return timed(work, read)


def icepool(build: Callable[[Any, int], Any], n: int) -> Timing:
    import icepool

    def read(die: Any) -> Answer:
        total = die.denominator()
        return {json.dumps(outcome, default=list): str(Fraction(ways, total)) for outcome, ways in die.items() if ways}

    sys.setrecursionlimit(100_000)
    return timed(partial(build, icepool, n), read)


def run(command: list[str], read: Callable[[str], Timing | Answer]) -> Timing:
    """Run a command. Its times are the whole process's, unless `read` finds others in its output."""
    wall, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    try:
        done = subprocess.run(
            command, cwd=HERE / "models", capture_output=True, text=True, timeout=SECONDS, check=False
        )
        fault = f"exit {done.returncode}: {' '.join(done.stderr.split())[:120]}" if done.returncode else ""
    except subprocess.TimeoutExpired:
        fault = f"stopped at {SECONDS} s"
    wall, cpu = time.perf_counter() - wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
    if fault:
        return Timing(wall, cpu, None, fault)
    found = read(done.stdout)
    return found if isinstance(found, Timing) else Timing(wall, cpu, found)


def read_ours(text: str) -> Answer:
    result = json.loads(text)["results"][0]
    numbers = {json.dumps(o["value"]): o["probability"] for o in result["outcomes"]} or {"mean": result["mean"]}
    return {key: number.get("exact") or str(number["decimal"]) for key, number in numbers.items()}


def time_ours(binary: Path, args: str) -> Timing:
    command = [str(binary), *shlex.split(args), "--max-memory", "2500MB", "--format", "json"]
    runs = [run(command, read_ours)]
    if runs[0].wall < 1:
        runs += [run(command, read_ours) for _ in range(2)]
    return runs[0]._replace(wall=statistics.median(r.wall for r in runs), cpu=statistics.median(r.cpu for r in runs))


def time_peer(name: str) -> Timing:
    command = [sys.executable, str(Path(sys.argv[0]).resolve()), "--peer", name]
    return run(command, lambda text: Timing(*json.loads(text.splitlines()[-1])))


def difference(ours: Answer, theirs: Answer, tolerance: float) -> str:
    for key in sorted(ours | theirs):
        a, b = Fraction(ours.get(key, 0)), Fraction(theirs.get(key, 0))
        if abs(a - b) > Fraction(tolerance) * (abs(b) if key == "mean" else 1):
            return f"DIFFERS at {key}: {float(a)} against {float(b)}"
    return ""


def compare(binary: Path, name: str, row: Row) -> bool:
    ours, theirs = time_ours(binary, row.args), time_peer(name)
    ratio = theirs.wall / ours.wall
    if ours.answer is None:
        verdict = f"no answer: {ours.fault}"
    elif theirs.answer is None:
        verdict = f"unchecked, the peer has no answer: {theirs.fault}"
    else:
        verdict = difference(ours.answer, theirs.answer, row.tolerance) or ("ok" if ratio >= row.goal else "short")
    times = f"{ours.wall:7.3f} s ({ours.cpu:6.3f})  peer {theirs.wall:7.3f} s ({theirs.cpu:6.3f})"
    faster = f"{ratio:8.3g}x  goal {row.goal}x" if ours.answer and theirs.answer and row.goal else ""
    print(f"{name:24} {times}  {faster:19}  {verdict}", flush=True)
    return verdict == "ok"


def main(rows: dict[str, Row], usage: str) -> int:
    if len(sys.argv) < 2:
        sys.exit(usage)
    sys.set_int_max_str_digits(0)
    if sys.argv[1] == "--peer":
        print(json.dumps(rows[sys.argv[2]].peer()))
        return 0
    names = [name for name in rows if any(word in name for word in sys.argv[2:] or [""])]
    met = sum(compare(Path(sys.argv[1]).resolve(), name, rows[name]) for name in names)
    print(f"{met} of {len(names)} rows meet their goal")
    return 0 if names and met == len(names) else 1
