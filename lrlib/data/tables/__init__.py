"""`read_table`: a reader's own file, as features and a target."""

import difflib
from collections.abc import Collection
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...spelling import case_folded, normalised_spaces
from ..source import FilePath, read_sheet, read_text
from .layout import find_layout
from .scan import has_lone_return

if TYPE_CHECKING:
    import pandas as pd


def read_table(
    path: FilePath,
    target: str | int | None,
    *,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Collection[str] = (),
    text: Collection[str] = (),
    skip_lines: Collection[int] = (),
    sheet: str | None = None,
) -> "tuple[pd.DataFrame, Any]":
    """Read a text table or a workbook as `X, y`: a DataFrame of features, and a Series.

    `target` is a column's name, or its position from 0 (-1 is the last). For new rows that have
    no target, pass None, and `y` is None. No cell is filled, and each guess is printed.

    The rest is worked out from the file, and an error says when one of these is needed:
    `header`, `separator`, `decimal` and `encoding`; `missing`, more words that mean "no value";
    `text`, columns to keep as labels just as typed; `skip_lines`, numbered from 1; and `sheet`.
    """
    from .parsing import TableParser  # here, so that `import lrlib` does not load pandas

    if isinstance(target, bool) or not isinstance(target, str | Integral | None):
        raise ValueError(f"target is {target!r}, but it must be a column's name or position.")
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal is {decimal!r}, but it must be '.' or ','.")
    if separator is not None and len(separator.encode()) != 1:
        raise ValueError(f"separator is {separator!r}, but it must be one ASCII character.")
    missing, text = (
        [words] if isinstance(words, str) else list(words) for words in (missing, text)
    )
    if Path(path).suffix.lower() in (".xlsx", ".xlsm"):
        separator, decimal = "\t", decimal or "."
        content = read_sheet(path, sheet, decimal)
    else:
        content = read_text(path, encoding)
    if has_lone_return(content):  # pandas misreads some such files
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if skipped := set(skip_lines):
        lines = enumerate(content.split(b"\n"), 1)
        content = b"\n".join(b"" if number in skipped else line for number, line in lines)
    name = normalised_spaces(target) if isinstance(target, str) else None
    try:
        layout = find_layout(content, separator, header, name)
        table = TableParser(layout, decimal, missing, text).table()
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path} starts in UTF-8, but {error.object[:60]!r} is in another encoding."
            " Save it all in one encoding, or pass encoding=..."
        ) from None
    if target is None:
        return table, None
    y = table.pop(_target_name(list(table.columns), target))
    if table.columns.empty:
        raise ValueError(
            f"{path} has one column, so no features. If it has more, pass separator=..."
        )
    if y.dtype.kind == "f" and ((y % 1 == 0) & (y.abs() < 2**53)).all():
        y = y.astype(int)  # so that the classes are 0 and 1, however they were written
    return table, y


def _target_name(names: list[str], target: str | int) -> str:
    if not isinstance(target, str):
        if -len(names) <= target < len(names):
            return names[target]
        raise ValueError(f"target is {target}, but the columns run from 0 to {len(names) - 1}.")
    if target in names:
        return target
    wanted = case_folded(normalised_spaces(target))
    if len(alike := [name for name in names if case_folded(name) == wanted]) == 1:
        return alike[0]
    close = difflib.get_close_matches(wanted, map(case_folded, names))
    close = [name for match in close for name in names if case_folded(name) == match]
    raise ValueError(
        f"There is no column named {target!r}."
        + f" Did you mean {' or '.join(map(repr, close))}?" * bool(close)
        + f" The columns are {names[:40]}. A position works too, such as target=-1 for the last."
    )
