"""A text as a DataFrame: pandas does the reading, once it has been told the layout."""

import warnings
from collections.abc import Collection
from itertools import islice, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...checks import needs_extra
from ...spelling import normalised_spaces
from ..source import report
from .cells import MISSING, decimal_mark, is_number, is_word
from .layout import Layout, lines_of, records
from .scan import count, scan

with needs_extra("tables"):
    import pandas as pd

from .columns import TextColumn
from .footer import find_summary

MANY_LABELS = 1000  # more than a model can have, so their spellings need no comparing


class TableParser:
    """The rows below a header. `decimal`, `missing` and `labels` are what the reader said."""

    def __init__(
        self, layout: Layout, decimal: str | None, missing: Collection[str], labels: Collection[str]
    ) -> None:
        self._layout, self._decimal, self._missing = layout, decimal, missing
        self._names, self._body = _column_names(layout), layout.body
        if unknown := [name for name in labels if name not in self._names]:
            raise ValueError(f"text= names {unknown}, but the columns are {self._names}.")
        self._labels = [j for j, name in enumerate(self._names) if name in labels]
        self._marks, self._scan = self._likely_marks(), scan(layout.body, layout.separator)

    def table(self) -> pd.DataFrame:
        frame, layout, columns = self._cells(), self._layout, {}
        for j, name in enumerate(self._names):
            if j in layout.index:
                report(f"Left out column {j + 1} of the file, which numbers or names the rows.")
            elif layout.names[j] or frame[j].notna().any():
                columns[name] = self._values(frame[j], name, j in self._labels)
        table = pd.DataFrame(columns, copy=False)
        if summary := find_summary(table):
            line, held = self._line_of(summary[0]), summary[1]
            raise ValueError(
                f"Line {line} looks like a row of {held}. Pass skip_lines=[{line}] to leave it"
                " out, and add any lines like it. If it is data, move it further up."
            )
        if 0 in layout.index and frame[0].dtype == "str" and frame[0].notna().all():
            table.index = pd.Index(frame[0], name=None)  # row names are worth keeping
        return table

    def _values(self, column: pd.Series, name: str, as_typed: bool) -> Any:
        if column.dtype.kind in "biuf":
            return column
        first = column.array[: 2 * MANY_LABELS].unique().dropna()
        if len(first) > MANY_LABELS and not any(map(is_number, first.tolist())):
            return column.str.strip()
        cells = TextColumn(column, name, self._missing, self._line_of)
        return cells.as_typed() if as_typed else cells.values(self._decimal, self._marks)

    def _likely_marks(self) -> set[str]:
        """The decimal marks that columns of numbers give away. Commas between cells imply '.'"""
        columns = enumerate(zip_longest(*self._layout.sample, fillvalue=""))
        marks = {
            decimal_mark(cells)
            for j, cells in columns
            if j not in (*self._labels, *self._layout.index)
            if not any(is_word(cell) and cell not in self._missing for cell in cells)
        }
        return set(filter(None, marks)) | set("." if self._layout.separator == "," else "")

    def _cells(self) -> pd.DataFrame:
        """The cells, as numbers where pandas can be trusted with them, and otherwise as text."""
        try:
            frame = self._read(self._labels)
        except pd.errors.ParserError, pd.errors.ParserWarning:
            frame = None
        used = range(len(self._names))
        changed = (frame is None or self._may_be_ragged(frame)) and self._check_rows()
        if frame is None or changed:
            try:
                frame = self._read(self._labels, used)
            except pd.errors.ParserError as error:
                raise ValueError(f"A quotation mark is not closed ({error}).") from None
        # pandas reads 02134 as 2134, and may read one column as numbers here and words there.
        doubtful = [j for j in used if frame[j].dtype == object]
        if self._scan.leading_zero:
            doubtful += [j for j in frame.select_dtypes("number") if not (frame[j] % 1).any()]
        for j, column in self._read(doubtful, doubtful).items() if doubtful else ():
            if frame[j].dtype == object or column.str.match(r"\s*0\d").any():
                frame[j] = column
        return frame

    def _read(self, as_text: list[int], only: Collection[int] | None = None) -> pd.DataFrame:
        separator = self._layout.separator
        # In doubt, pandas gets a mark that no file has, and TextColumn decides.
        marks = self._decimal or self._marks or (".," if separator == ";" else ".")
        with TemporaryDirectory() as folder, warnings.catch_warnings():
            (file := Path(folder, "rows")).write_bytes(self._body)  # a path is read on every core
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # such columns are read again
            warnings.simplefilter("error", pd.errors.ParserWarning)  # it means that cells were lost
            return pd.read_csv(
                file,
                sep=r"\s+" if separator == " " else separator,
                decimal=min(marks) if len(marks) == 1 and separator not in marks else "\x01",
                names=range(len(self._names)),
                usecols=only,
                index_col=False,
                dtype=dict.fromkeys(as_text, "str") or None,
                na_values=[*MISSING, *self._missing],
                keep_default_na=False,
                skipinitialspace=self._scan.padded,  # it is slow
            )

    def _may_be_ragged(self, frame: pd.DataFrame) -> bool:
        """pandas pads short rows in silence. Going through the rows is slow, and seldom needed."""
        body, separator = self._body, self._layout.separator
        gaps = frame.iloc[:, -1].isna()
        if self._scan.quoted:
            return gaps.any() or count(body, "\n") + 1 != len(frame)
        return gaps.any() and (
            separator == " "
            or count(body, separator) != frame.size - len(frame)
            or frame[gaps].isna().all(axis=1).any()
        )

    def _check_rows(self) -> bool:
        """Refuse a row of the wrong length. Blank the rows of empty cells, and say if any were."""
        layout, blanked = self._layout, False
        lines = [line.rstrip("\r\n") for line in lines_of(self._body)]
        width = len(layout.names)
        needed = max((j + 1 for j, name in enumerate(layout.names) if name), default=width)
        for at, row in records(lines, layout.separator):
            line = at[0] + layout.first_line - 1
            if not any(map(normalised_spaces, row)):
                lines[at[0] - 1 : at[-1]], blanked = [""] * len(at), blanked or bool(row)
            elif len(at) > 1 and _is_whole_row(lines[at[0] - 1].split(layout.separator), row):
                raise ValueError(
                    f"Line {line} has a quotation mark that runs on into the next rows. Close it"
                    " or, if that is all one cell, take out its line breaks."
                )
            elif len(row) < needed or any(row[width:]):
                raise ValueError(
                    f"Line {line} has {len(row)} cells, but the table has {width} columns. Give it"
                    f" one cell for each, look for a quotation mark that is not closed, and put"
                    f" quotes around a cell that holds {layout.separator!r}; or pass separator=..."
                    f" if that is not the separator, or skip_lines=[{line}] if it is not data."
                )
        self._body = "\n".join(lines).encode()
        return blanked

    def _line_of(self, row: int) -> int:
        found = records(lines_of(self._body), self._layout.separator)
        starts = (at[0] for at, cells in found if any(cells))
        return next(islice(starts, row, None)) + self._layout.first_line - 1


def _column_names(layout: Layout) -> list[str]:
    names = [name or ("" if j in layout.index else f"x{j}") for j, name in enumerate(layout.names)]
    if len(set(names)) < len(names):
        twin = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"Two columns are named {twin!r}. Rename one in the file.")
    return names


def _is_whole_row(cells: list[str], record: list[str]) -> bool:
    """Whether a record's first line would make a row by itself, were it not for a stray quote."""
    return len(cells) >= len(record) and is_number(cells[-1]) == is_number(record[-1])
