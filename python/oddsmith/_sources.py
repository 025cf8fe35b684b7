"""Programs, builds, ladders and tables, as the name and the content that the library takes."""

from __future__ import annotations

import json
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]
# The library refuses any file of this length, so an endless one is not read to its end.
LONGEST_READ = 50_000_001


def _read(path: PathLike) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(LONGEST_READ)
    except OSError as cause:
        raise InputError(f"cannot read `{path}`: {cause.strerror}", '{"code": "file"}') from cause


def program(given: PathLike, name: str) -> tuple[str, str]:
    """Text is the program itself, unless it is one word that ends as the name of a program's file does."""
    if isinstance(given, str) and not re.fullmatch(r"[^\s#]+\.(odds|txt|anydice)", given):
        return name, given
    return str(Path(given).resolve()), _native.decode(_read(given))


def _toml(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(_entries(value)) + " }"
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Iterable):
        return "[" + ", ".join(map(_toml, value)) + "]"
    if isinstance(value, numbers.Real):
        return str(value)
    raise TypeError(f"a build or a ladder cannot hold {value!r}")


def _entries(table: Mapping[Any, Any]) -> list[str]:
    return [f"{_toml(str(key))} = {_toml(value)}" for key, value in table.items() if value is not None]


def rules(given: PathLike | Mapping[str, Any], name: str) -> tuple[str, str | None]:
    """A dict has the keys of a file. A bare word that is no file is the name of built-in rules, and has no text."""
    if isinstance(given, Mapping):
        return name, "\n".join(_entries(given))
    if isinstance(given, str) and "\n" in given:
        return name, given
    if isinstance(given, str) and not set(given) & set("./\\") and not Path(given).is_file():
        return given, None
    return os.fspath(given), _native.decode(_read(given))


def table(given: Any) -> tuple[str, bytes]:
    """A path, or else a DataFrame, a Series or a dict with a label and an amount in each row."""
    if isinstance(given, str | os.PathLike):
        return os.fspath(given), _read(given)
    if hasattr(given, "columns"):
        return "the table", given.to_csv(index=len(given.columns) < 2).encode()
    rows = (f'"{str(label).replace(chr(34), chr(34) * 2)}",{amount}\n' for label, amount in given.items())
    return "the table", "".join(rows).encode()
