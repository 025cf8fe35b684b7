#!/usr/bin/env python3
"""Fail if source files import each other in a cycle, or if a front end reaches past the public API."""

import graphlib
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FRONT_ENDS = ("src/main.rs", "src/cli", "src/page", "src/serve", "web/engine", "python")
Names = list[str]


@cache
def source(file: Path) -> str:
    """The code of a file, without its comments and its tests."""
    return re.sub(r"//.*", "", file.read_text().split("#[cfg(test)]\nmod tests {")[0])


def expand(tree: str) -> Iterator[Names]:
    """Each path of a `use` tree."""
    if innermost := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        flat = ",".join(innermost[1] + item for item in innermost[2].split(",") if item)
        yield from expand(tree[: innermost.start()] + flat + tree[innermost.end() :])
    else:
        yield from ([name for name in path.split("::") if name] for path in tree.split(","))


@cache
def uses(file: Path, prefix: str) -> list[Names]:
    trees = re.findall(rf"^{prefix}use ([^;]*);", source(file), re.MULTILINE)
    return [path for tree in trees for path in expand(re.sub(r"\s+as \w+|\s", "", tree))]


def child(file: Path, name: str) -> Path | None:
    if not re.search(rf"\bmod {name};", source(file)):
        return None
    return next((own for own in (file.parent / f"{name}.rs", file.parent / name / "mod.rs") if own.exists()), None)


def parent(file: Path) -> Path:
    folder = file.parent.parent if file.name == "mod.rs" else file.parent
    is_front_end = file.relative_to(ROOT).as_posix().startswith(FRONT_ENDS)
    names = ("mod.rs", "main.rs", "lib.rs") if is_front_end else ("mod.rs", "lib.rs")
    return next((folder / name for name in names if (folder / name).exists()), file)


def resolve(file: Path, path: Names) -> Path | None:
    """The file that defines what a path names, through any re-exports. None if that is in another crate."""
    here = file
    for at, name in enumerate(path):
        if name == "crate":
            while parent(here) != here:
                here = parent(here)
        elif name == "super":
            here = parent(here)
        elif inner := child(here, name):
            here = inner
        elif at == 0 and name != "self":
            return None
        elif name != "self":
            passed_on = next((use for use in uses(here, r"(?:pub\S* )?") if use[-1] == name), None)
            return resolve(here, passed_on) if passed_on else here
    return here


def imports(file: Path) -> set[Path]:
    inline = re.findall(r"\b(?:crate|super)(?:::\w+)+", re.sub(r"\buse [^;]*;", "", source(file)))
    paths = uses(file, "") + [path.split("::") for path in inline]
    return {found for path in paths if (found := resolve(file, path)) and found != file}


def main() -> int:
    files = sorted(
        file
        for pattern in ("src", "crates/*/src", "web/engine/src", "python/src")
        for file in ROOT.glob(f"{pattern}/**/*.rs")
    )
    faults = [
        f"{file.relative_to(ROOT)} names the inner crate {inner[0]}"
        for file in files
        if file.relative_to(ROOT).as_posix().startswith(FRONT_ENDS)
        and (inner := re.search(r"oddsmith_\w+", source(file)))
    ]
    graph = {file: imports(file) for file in files}
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            break
        except graphlib.CycleError as error:
            cycle = error.args[1]
            faults.append("a cycle: " + " <- ".join(str(file.relative_to(ROOT)) for file in cycle))
            graph[cycle[1]].remove(cycle[0])
    sys.stderr.writelines(f"{fault}\n" for fault in faults)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
