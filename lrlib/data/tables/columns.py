"""Turn a column of text into numbers, truth values or labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ...spelling import alphabetical_key, label_key, normalised_spaces
from ..source import report
from .cells import MISSING, as_number, decimal_mark, is_number

# Such as AB 7, 12B, 3+, 1-2 and >5; not a number with a unit, a footnote or a slip of the finger.
_CODE = re.compile(r"[A-Z].*\d.*|\d+ ?([A-Fa-f+]|[-–/] ?\d+|(or )?more)|[<>≤≥]=? ?\d+")
_TOTAL = re.compile("((grand|sub)-?)?(totals?|sum):?|合计|总计|合計")
_MISSING_NUMBER = {word.casefold() for word in MISSING}

RowToLine = Callable[[int], int]


class TextColumn:
    """A column of text, in which each distinct text is looked at only once."""

    def __init__(
        self, column: pd.Series, name: str, missing: Collection[str], line_of: RowToLine
    ) -> None:
        self._column, self._name, self._line_of = column, name, line_of
        counts = column.value_counts(sort=False)
        self._texts = {typed: normalised_spaces(typed) for typed in counts.index.tolist()}
        self._counts: Counter[str] = Counter()
        for text, count in zip(self._texts.values(), counts.tolist(), strict=True):
            if text not in MISSING and text not in missing:
                self._counts[text] += count

    def as_typed(self) -> Any:
        return self._labels({text: text for text in self._counts})

    def values(self, decimal: str | None, likely_marks: Collection[str]) -> Any:
        """Numbers if it mostly holds numbers that are not codes; else truth values or labels."""
        numbers = list(filter(is_number, self._counts))
        cells = sum(self._counts[text] for text in numbers)
        if 2 * len(numbers) > len(self._counts) or 2 * cells >= self._counts.total():
            if not (code := self._first_code(numbers)):
                return self._numbers(decimal or decimal_mark(numbers), likely_marks)
            report(f"Read column {self._name!r} as text, because it has codes such as {code!r}.")
        if self._counts.total() > 2:
            self._refuse(
                (t for t, n in self._counts.items() if n == 1 and _TOTAL.fullmatch(label_key(t))),
                "as a row of totals would. Pass skip_lines=[...] to leave it out,"
                f" or text=[{self._name!r}] if it is a label.",
            )
        labels = self._commonest_spellings()
        if {label.casefold() for label in labels.values()} - {"true", "false"}:
            return self._labels(labels)
        truths = self._spread({k: v.casefold() == "true" for k, v in labels.items()}, "float64")
        return truths if truths.isna().any() else truths.astype(bool)

    def _first_code(self, numbers: list[str]) -> str | None:
        """A cell which shows that the column's numbers are names, and not amounts."""
        if not all(map(str.isdecimal, numbers)):
            return None
        codes = [text for text in self._counts if not text.isdecimal() and _CODE.fullmatch(text)]
        many = len(codes) >= max(2, len(self._counts) / 10)
        small_counts = all(len(text) < 3 and int(text) <= 12 for text in numbers)
        if codes and (many or (small_counts and len(codes) + len(numbers) == len(self._counts))):
            return codes[0]
        return next((text for text in numbers if text[0] == "0" and text[1:]), None)

    def _numbers(self, mark: str | None, likely_marks: Collection[str]) -> Any:
        texts = [text for text in self._counts if text.casefold() not in _MISSING_NUMBER]
        if not mark and len(likely_marks) != 1:
            self._refuse(
                (text for text in texts if as_number(text, ".") != as_number(text, ",")),
                "whose mark could be for decimals or for thousands."
                " Pass decimal='.' or decimal=','.",
            )
        mark = mark or max(likely_marks, default=".")
        numbers = {text: number for text in texts if (number := as_number(text, mark))}
        self._refuse(
            (text for text in texts if text not in numbers),
            f"among numbers whose decimal mark is {mark!r}. Mend the cell; or pass missing=[...] if"
            " it means 'no value', header=True if the first row holds names, skip_lines=[...] if"
            f" its line is not data, or text=[{self._name!r}] if these are labels.",
        )
        # A bare 35 may be $35, but beside 40% it could be 35% or 3500%.
        percent = any(unit == "%" for _, unit in numbers.values())
        units = {text: unit for text, (value, unit) in numbers.items() if unit or percent and value}
        first = next(iter(units), "")
        self._refuse(
            (text for text, unit in units.items() if unit != units[first]),
            f"whose unit is not that of {first!r}. Write the whole column in one unit.",
        )
        return self._spread({text: value for text, (value, _) in numbers.items()}, "float64")

    def _commonest_spellings(self) -> dict[str, str]:
        groups = defaultdict(list)
        for text, _ in self._counts.most_common():
            groups[label_key(text)].append(text)
        # Where case is all that tells the labels apart, as in AA, Aa and aa, it must be meant.
        if len(caseless := {key.casefold(): key for key in reversed(groups)}) > 1:
            for key, (text, *_) in groups.items():
                if (twin := caseless[key.casefold()]) != key:
                    self._refuse(
                        [text],
                        f"which may or may not mean {groups[twin][0]!r}. Spell them alike, or"
                        f" pass text=[{self._name!r}] to keep them apart.",
                    )
        if merged := [group for group in groups.values() if len(group) > 1]:
            shown = "; ".join(f"{str(rest[:5])[1:-1]} as {best!r}" for best, *rest in merged[:10])
            report(f"In column {self._name!r}, read {shown}{'; and more' * (len(merged) > 10)}.")
        return {text: group[0] for group in groups.values() for text in group}

    def _labels(self, labels: dict[str, str]) -> Any:
        """Labels that look like numbers become a category, so that `fit` knows they are meant."""
        if not any(map(is_number, labels)):
            return self._spread(labels, "str")
        levels = sorted(set(labels.values()), key=alphabetical_key)
        return self._spread(labels, pd.CategoricalDtype(levels))

    def _spread(self, values: dict[str, Any], dtype: Any) -> Any:
        """Each row's value. A missing cell has the code -1, and so picks the NaN at the end."""
        if dtype == "str" and all(values.get(text) == typed for typed, text in self._texts.items()):
            return self._column
        codes, distinct = self._column.factorize()
        by_code = [values.get(self._texts[typed], np.nan) for typed in distinct.tolist()]
        return pd.Series([*by_code, np.nan], dtype=dtype).array.take(codes)

    def _refuse(self, suspects: Iterable[str], problem: str) -> None:
        for text in suspects:
            row = int((self._column.map(self._texts) == text).argmax())
            place = f"row {row + 1} (line {self._line_of(row)} of the file)"
            raise ValueError(f"Column {self._name!r}, {place}, has {text[:60]!r}, {problem}")
