"""`read_table`, told nothing, against a `pandas.read_csv` that is told the dialect."""

import csv
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lrlib.data import read_table

from .timing import duration, heading, row, seconds

# Each reader runs in a process of its own, because much of pandas' memory is not Python's.
PEAK = """
import chardet, pandas, psutil, lrlib.data
before = psutil.Process().memory_info().rss
{call}
status = open("/proc/self/status").read()
print(int(status.split("VmHWM:")[1].split()[0]) * 1024 - before)
"""


def make_table(kind: str, rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        random.normal(size=(rows, 8)).round(4) * 100, columns=list("abcdefgh")
    ).round(2)
    table["age"] = random.integers(18, 90, rows)
    if kind != "numbers":
        for name in ("town", "birthplace", "branch"):
            table[name] = random.choice(["Lyon", "Orléans", "São Paulo", "Köln"], rows)
        table.loc[random.random(rows) < 0.01, ["a", "town"]] = np.nan
    if kind == "with an identifier":
        table["customer"] = [f"C{number:08}" for number in random.permutation(rows)]
    return table.assign(y=random.integers(0, 2, rows))


def peak_memory(call: str) -> int:
    printed = subprocess.check_output([sys.executable, "-c", PEAK.format(call=call)])
    return int(printed.split()[-1])


def run(seed: int) -> None:
    heading("read_table", ["File", "Rows", "Time", "Against pandas", "Memory", "Against pandas"])
    dialects: dict[str, dict[str, Any]] = {
        "numbers": {},
        "text and gaps": {},
        "quoted text, CRLF": {"quoting": csv.QUOTE_NONNUMERIC, "lineterminator": "\r\n"},
        "semicolons, Windows-1252": {"sep": ";", "decimal": ",", "encoding": "cp1252"},
        "with an identifier": {},
    }
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "table.csv")
        for kind, saved in dialects.items():
            dialect = {key: saved[key] for key in saved.keys() - {"quoting", "lineterminator"}}
            for rows in (100_000, 1_000_000):
                make_table(kind, rows, seed).to_csv(path, index=False, **saved)
                with redirect_stdout(None):
                    ours = seconds(partial(read_table, path, "y"), 2)
                theirs = seconds(partial(pd.read_csv, path, **dialect), 2)
                our_peak, their_peak = (
                    peak_memory(call)
                    for call in (
                        f"lrlib.data.read_table({path!r}, 'y')",
                        f"pandas.read_csv({path!r}, **{dialect})",
                    )
                )
                memory = f"{our_peak / 1e6:.0f} MB", f"{our_peak / their_peak:.2f}×"
                row(kind, f"{rows:,}", duration(ours), f"{ours / theirs:.2f}×", *memory)
