"""Where the table is in a text, judged from its first lines: the separator, header and index."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse, islice, pairwise, zip_longest
from statistics import mode

from ...spelling import case_folded, normalised_spaces
from ..source import report
from .cells import MISSING, is_number, is_word
from .scan import Text

Row = list[str]

MAX_COLUMNS = 20_000
SEPARATORS = ("\t", ";", "|", ",", " ")  # on a tie, the first wins
INDEX_NAMES = ("row.names", "rownames", "unnamed: 0", "unnamed: 0.1")


@dataclass(frozen=True)
class Layout:
    separator: str
    body: Text  # the rows of data
    first_line: int  # of the body, from 1
    names: list[str]  # one per field; "" where the file gives none
    index: list[int]  # the fields that only number or name the rows
    sample: list[Row]  # the first rows of data


def lines_of(text: Text) -> Iterator[str]:
    return map(bytes.decode, io.BytesIO(text))


def records(lines: Iterable[str], separator: str) -> Iterator[tuple[range, Row]]:
    """Each record, and its lines, from 1. One with a quoted line break has several."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader, first = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            yield range(first, reader.line_num + 1), row
            first = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"A quotation mark is not closed ({error}).") from None


def find_layout(
    text: bytes, separator: str | None, header: bool | None, target: str | None
) -> Layout:
    lines = list(islice(filter(str.strip, lines_of(text)), 40))
    if any(max(map(line.count, SEPARATORS[:-1])) >= MAX_COLUMNS for line in lines):
        raise ValueError(f"The file has more than the limit of {MAX_COLUMNS:,} columns.")
    unquoted = re.sub(r'(?<![^\s,;|])"[^"]*"', "text", "".join(lines)).splitlines()
    separator = separator or max(SEPARATORS, key=lambda choice: _plausibility(unquoted, choice))
    tidy = (
        (at[0], [normalised_spaces(cell) for cell in row])
        for at, row in records(lines_of(text), separator)
    )
    size = 100 if sum(map(len, lines)) < 20_000 else 20
    if not (found := list(islice(((line, row) for line, row in tidy if any(row)), size))):
        raise ValueError("The file is empty.")
    starts, rows = [line for line, _ in found], [row for _, row in found]
    place, has_header = _detect_header(rows, header, target)
    if not (sample := rows[place + has_header :]):
        raise ValueError("The file has a header, but no rows of data.")
    if place:
        report(f"Skipped the text above line {starts[place]}, where the table starts.")
    if header is None and not has_header:
        report("Found no header, so the columns are named x0, x1 and so on.")
    width = mode(map(len, reversed(rows[place:])))
    names = _without_comment_mark(rows[place], sample) if has_header else []
    first_line = starts[place + has_header]
    body = _lines_from(text, first_line)
    if names and len(names) == width - 1 and names[-1] and any(row[-1] for row in sample):
        _require_row_names(sample, quoted=body[:1] == b'"')
        names = ["", *names]  # R writes no name at all above its row names
    names = names + [""] * (width - len(names))
    index = [j for j, name in enumerate(names) if case_folded(name) in INDEX_NAMES]
    index += [0] if has_header and not names[0] else []
    return Layout(separator, body, first_line, names, index, sample)


def _lines_from(text: bytes, line: int) -> Text:
    """Without the closing fence of a table pasted from a chat, or a DOS file's end mark."""
    tail = re.findall(rb"(?:\n```)?[\r\n\x1a]*\Z", text[-100:])[0]
    start = sum(map(len, islice(io.BytesIO(text), line - 1)))
    return memoryview(text)[start : len(text) - len(tail)]


def _plausibility(lines: list[str], separator: str) -> tuple[int, float]:
    """How many rows get the usual length; then, what share of their cells are numbers."""
    rows = [line.split(None if separator == " " else separator) for line in lines]
    width = mode(map(len, reversed(rows))) if rows else 0
    rows = [row for row in rows if len(row) == width > 1]
    cells = [cell.strip() for row in rows[-5:] for cell in row]
    numbers = sum(map(is_number, cells)) / max(1, len(cells))
    if separator != " ":
        return len(rows), numbers
    # Labels such as "18 - 24" hold spaces too, so spaces must leave no other separator behind.
    clean = [row for row in rows if not any(re.search("[,;|]", c) and is_word(c) for c in row)]
    return len(clean), numbers == 1


def _detect_header(rows: list[Row], header: bool | None, target: str | None) -> tuple[int, bool]:
    """The place of the table's first row, below any title, and whether it is a header."""
    # The later rows are surely data, so the earlier ones are judged against them.
    later = zip_longest(*rows[len(rows) // 2 :], fillvalue="")
    columns = [[cell for cell in column if cell not in MISSING][:15] for column in later]
    numeric = [j for j, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > len(cells)]
    width = sum(map(bool, columns))

    def above_numbers(row: Row) -> Row:
        return [row[j] for j in numeric if j < len(row) and row[j] not in MISSING]

    def is_full(row: Row) -> bool:
        return len(row) >= width - 1 and sum(map(bool, row)) >= max(min(2, width), width / 2)

    def is_data(row: Row) -> bool:
        numbers = sum(map(is_number, above_numbers(row)))
        return len(row) >= width and is_full(row) and 2 * numbers > len(numeric)

    def recurs(i: int) -> bool:
        """Whether a word in this row comes again further down its column, as names do not."""
        words = {(j, case_folded(cell)) for j, cell in enumerate(rows[i]) if is_word(cell)}
        # The same row again may be a repeated header, unless the table is all words.
        below = (row for row in rows[i + 1 :] if row != rows[i] or not numeric)
        return any(words & set(enumerate(map(case_folded, row))) for row in below)

    def is_title(i: int) -> bool:
        row = rows[i]
        short = len(row) < width and 0 in numeric if any(map(is_number, row)) else not is_full(row)
        return short and is_word(next(filter(None, row))) and not recurs(i)

    def merit(i: int) -> tuple[int, ...]:
        """A header is the fullest row with the most words; of comments, it is the last."""
        filled, words = (min(sum(map(test, rows[i])), width) for test in (bool, is_word))
        return filled, words, i - len(rows) * 2 if rows[i][0].startswith("#") else -i

    data = next((i for i, row in enumerate(rows) if is_data(row)), min(len(rows) - 1, 20))
    full = [i for i in range(data + 1) if is_full(rows[i])]
    named = [
        i
        for i in full
        if target and case_folded(target) in map(case_folded, rows[i])
        if any(map(is_word, rows[i]))
        and (not recurs(i) or any(map(is_word, above_numbers(rows[i]))))
    ]
    place = max(named or [i for i in full if i < data] or [data], key=merit)
    if header is None:
        cells = above_numbers(rows[place])
        if not any(map(is_number, cells)):
            header = bool(named) or len(cells) > 1 or not recurs(place)
        elif named or (place + 1 < len(rows) and not recurs(place)):
            header = bool(named) or _numbers_are_names(rows[place], cells)
    return (place, True) if header else (next(filterfalse(is_title, range(data)), data), False)


def _numbers_are_names(row: Row, cells: Row) -> bool:
    """Names can be numbers too: 0, 1, 2 from pandas, or years."""
    numbers = list(filter(is_number, cells))
    if not all(map(str.isdecimal, numbers)):
        return False
    rises = {b - a for a, b in pairwise(map(int, numbers))}
    if rises == {1} and (not row[0] or len(cells) > len(numbers)):
        return True
    if (rises == {1} and len(numbers) > 2) or (
        min(rises, default=0) > 0 and any(map(is_word, row))
    ):
        raise ValueError(
            f"The first row, {', '.join(row[:8])}, could be column names or data."
            " Pass header=True or header=False."
        )
    return False


def _without_comment_mark(names: Row, sample: list[Row]) -> Row:
    """numpy writes "# " before its header. In "# of rooms", the sign is part of the name."""
    if names[0] == "#" and len(names) > len(sample[0]):
        return names[1:]
    if re.fullmatch(r"# \S+", names[0]) and not any(map(is_word, sample[0])):
        return [names[0][2:], *names[1:]]
    return names


def _require_row_names(sample: list[Row], quoted: bool) -> None:
    """A header is also one short when a cell holds an unquoted separator, and that is a fault."""
    names = [row[0] for row in sample]
    counting = all(map(str.isdecimal, names)) and names == sorted(names, key=int)
    if len(set(names)) < len(names) or not (quoted or counting or not any(map(is_number, names))):
        raise ValueError(
            f"The rows have one cell more than the header has names, as in {sample[0][:8]}."
            " Name every column, and put quotes around a cell that holds the separator."
        )
