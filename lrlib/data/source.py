"""A reader's file as bytes, or as text in UTF-8, within the size limit."""

import codecs
import csv
import gzip
import io
import re
import sys
import zipfile
import zlib
from datetime import datetime
from itertools import filterfalse
from os import PathLike
from pathlib import Path

from ..checks import needs_extra

MAX_BYTES, EVIDENCE_BYTES = 1_000_000_000, 100_000
OTHER_FORMATS = (".xls", ".ods", ".numbers", ".zip", ".parquet", ".pdf", ".json")

# Offered every encoding that it knows, chardet picks rare ones for tables, which have few words.
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "gb18030", "big5", "cp932", "cp949"),
]
# A few words cannot tell España from Espańa, so a close call goes to the commonest encodings.
PRIOR: dict[str | None, float] = {"Windows-1252": 1.9, "GB18030": 1.9}
# Units and fractions, such as °C, µg, m³ and ¾, are not prose. chardet would take m³ for Polish mł.
SYMBOL = re.compile(r"[°µ][A-Za-z]+|[cd]?m³|[¼½¾]".encode("cp1252"))

FilePath = str | PathLike[str]


def report(guess: str) -> None:
    """Tell the reader what we decided, even on a console that lacks the file's alphabet."""
    console = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(guess.encode(console, "backslashreplace").decode(console))


def read_bytes(path: FilePath) -> bytes:
    """The file's content, unzipped if its name ends in .gz."""
    file = Path(path).expanduser()
    _check_size(path, file.stat().st_size)
    if file.suffix.lower() != ".gz":
        return file.read_bytes()
    try:
        with gzip.open(file) as stream:
            content = stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{path} is not a whole gzip file: {error}") from None
    _check_size(path, len(content))
    return content


def read_text(path: FilePath, encoding: str | None) -> bytes:
    """The file's text in UTF-8. What starts as UTF-8 is left for its reader to check."""
    content = read_bytes(path)
    name = encoding or _likeliest_encoding(content)
    if not name or Path(path).suffix.lower() in OTHER_FORMATS:
        raise ValueError(f"{path} is not a text table. Save it as CSV or .xlsx, and read that.")
    if encoding or name not in ("ascii", "utf-8"):
        try:
            text = content.decode(name)
        except UnicodeError as error:
            raise ValueError(f"{path} is not {name}. Pass encoding=... ({error})") from None
        if not encoding and "utf" not in name.lower() and (at := re.search("[^\0-\x7f]", text)):
            words = re.findall(r"\w*[^\0-\x7f]\w*", text[max(0, at.start() - 20) : at.end() + 2000])
            shown = ", ".join(repr(word[:20]) for word in list(dict.fromkeys(words))[:4])
            report(f"Read the file as {name}, which gives {shown}. If wrong, pass encoding=...")
        content = text.encode()
    return content.removeprefix(codecs.BOM_UTF8)


def _likeliest_encoding(content: bytes) -> str | None:
    """chardet is made for prose. Digits and repeats mislead it, so it is shown each word once."""
    with needs_extra("tables"):
        from chardet import detect_all

    first = None if content.isascii() else re.search(rb"[\x80-\xff]", content)
    start = max(0, first.start() - 100) // 2 * 2 if first else 0
    text = content[start : start + EVIDENCE_BYTES]
    words = [word for word in dict.fromkeys(re.split(rb"[\0-?]+", text)) if not word.isascii()]
    prose = b" ".join(filterfalse(SYMBOL.fullmatch, words))
    # Only UTF-16 and binary files hold zeros, and chardet knows them by where those fall.
    guesses = detect_all(
        text if b"\0" in text else prose,
        ignore_threshold=True,
        include_encodings=ENCODINGS,
        empty_input_encoding="cp1252" if words else "ascii",
    )
    return max(guesses, key=lambda g: g["confidence"] * PRIOR.get(g["encoding"], 1))["encoding"]


def read_sheet(path: FilePath, sheet: str | None, decimal: str) -> bytes:
    """A workbook's sheet as tab-separated text, with one line for each of its rows."""
    with needs_extra("tables"):
        import openpyxl  # noqa: F401  (pandas would name it, but not the extra)
        import pandas as pd

    def as_text(cell: object) -> str:
        if isinstance(cell, float):
            return str(cell).replace(".", decimal)
        if isinstance(cell, datetime):
            return str(cell).removesuffix(" 00:00:00")
        return " ".join(str(cell).split())

    content, text = io.BytesIO(read_bytes(path)), io.StringIO()
    try:
        _check_size(path, sum(part.file_size for part in zipfile.ZipFile(content).infolist()))
        workbook = pd.ExcelFile(content, engine="openpyxl")
    except (zipfile.BadZipFile, KeyError, OSError) as error:
        raise ValueError(f"{path} is not an .xlsx workbook, or has a password: {error}") from None
    with workbook:
        names = workbook.sheet_names
        if sheet is not None and sheet not in names:
            raise ValueError(f"There is no sheet named {sheet!r}. The sheets are {names}.")
        if sheet is None and len(names) > 1:
            report(f"Read the first of the sheets {names}. For another, pass sheet=...")
        cells = pd.read_excel(workbook, sheet or 0, header=None, dtype=object, na_filter=False)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(cells.map(as_text).to_numpy())
    return text.getvalue().encode()


def _check_size(path: FilePath, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"{path} is over the limit of {MAX_BYTES:,} bytes. Save a sample of its rows."
        )
