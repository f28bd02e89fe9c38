"""The wheel, `lrlib-book`, and the direction of imports."""

import ast
import importlib
import inspect
import os
import shutil
import subprocess
import sys
import tomllib
from importlib.util import resolve_name
from itertools import chain, product
from pathlib import Path

import numpy as np
import pytest
from chapters import ROOT
from packaging.requirements import Requirement

from lrlib.cli.copies import current_edition

CORE = {"checks", "spelling", "logistic", "multiclass", "optimize", "metrics", "tracing"}
MAY_IMPORT = {
    **dict.fromkeys(CORE, {*CORE, "numpy"}),
    "fitting": {*CORE, "fitting", "numpy"},
    "estimator": {*CORE, "fitting", "numpy", "sklearn"},
    "data": {*CORE, "data", "numpy", "pandas", "chardet", "openpyxl"},
    "teaching": {*CORE, "data", "fitting", "teaching", "numpy", "sympy", "mpmath"}
    | {"matplotlib", "cycler", "PIL", "ipywidgets", "anywidget", "traitlets", "IPython"}
    | {"babel", "noto_cjk_sans_otc"},
    "translation": {"teaching", "translation", "babel", "markdown_it", "myst_parser"},
    "cli": {"checks", "cli", "teaching", "translation", "jupytext", "nbformat", "yaml", "ruamel"},
    "__init__": {*CORE, "fitting", "data"},
}


def imported_parts(file):
    package = ".".join(file.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = ""
            if isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), package) + "."
            yield from (f"{base}{a.name}".removeprefix("lrlib.").split(".")[0] for a in node.names)


def test_imports_run_one_way():
    for file in (ROOT / "lrlib").rglob("*.py"):
        part = file.relative_to(ROOT / "lrlib").parts[0].removesuffix(".py")
        assert set(imported_parts(file)) - sys.stdlib_module_names <= MAY_IMPORT[part], file


def test_importing_lrlib_loads_numpy_alone():
    code = "import sys; a = {*sys.modules}; import lrlib; print(*{*sys.modules} - a)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.split(".")[0] for name in loaded} - sys.stdlib_module_names
    assert packages == {"lrlib", "numpy"}


@pytest.mark.parametrize("module", ["lrlib", "lrlib.data", "lrlib.metrics"])
def test_every_public_function_can_show_its_signature(module):
    functions = inspect.getmembers(importlib.import_module(module), inspect.isfunction)
    assert functions
    assert all(str(inspect.signature(function)) for _, function in functions)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs Python with nothing but numpy and a wheel of lrlib, away from the checkout."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "-t", folder, ROOT], check=True
    )
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (folder / part.name).symlink_to(part)

    def run(code, extras=False):
        command = [sys.executable, *([] if extras else ["-S"]), "-c", code]
        return subprocess.run(command, cwd=folder, env=os.environ, capture_output=True, text=True)

    return run


def test_a_plain_install_fits_bundled_data(installed):
    fit = "import lrlib; d = lrlib.data.challenger(); print(lrlib.fit(d.X, d.y).summary())"
    assert "15.0429" in installed(fit).stdout


@pytest.mark.parametrize(
    ("code", "extra"),
    [
        ("import lrlib.estimator", "sklearn"),
        ("import lrlib; lrlib.data.read_table('a.csv', 0)", "tables"),
        ("import lrlib.teaching.derivation", "book"),
        ("import lrlib.teaching.figures", "book"),
        ("import sys, lrlib.cli as c; sys.argv.append('x'); c.main()", "book"),
    ],
)
def test_a_missing_extra_is_named(installed, code, extra):
    assert f"lrlib[{extra}]" in installed(code).stderr


def test_the_wheel_upgrades_a_copy_and_never_overwrites_edits(installed, tmp_path):
    shutil.unpack_archive(ROOT / "editions" / "0.1.1.zip", tmp_path)
    copy = f"import lrlib.cli as c; c.copy_sources(c.Path({str(tmp_path)!r}))"
    assert installed(copy, extras=True).stdout == ""
    assert all((tmp_path / name).read_bytes() == text for name, text in current_edition().items())
    (tmp_path / "book" / "index.md").write_text("my notes")
    (tmp_path / "book" / "notation.md").unlink()
    assert "index.md" in installed(copy, extras=True).stdout
    assert (tmp_path / "book" / "index.md").read_text() == "my notes"
    assert (tmp_path / "book" / "notation.md").exists()


def test_the_pinned_versions_are_in_the_declared_ranges():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if line[0].isalpha()]
    declared = chain(project["dependencies"], *project["optional-dependencies"].values())
    for wanted, pin in product(map(Requirement, declared), pins):
        assert wanted.name != pin.name or str(pin.specifier)[2:] in wanted.specifier
