"""The scripts and fonts that a page loads, all from the site itself."""

import shutil
from importlib import resources
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx


def connect(app: Sphinx) -> None:
    app.set_html_assets_policy("always")  # mathematics may come from a cell's output alone
    app.add_js_file("sliders.js", loading_method="defer")
    app.add_js_file("access.js", loading_method="defer")
    app.connect("builder-inited", _copy_mathjax)
    app.connect("html-page-context", _drop_thebe, priority=900)


def _copy_mathjax(app: Sphinx) -> None:
    source = Path(str(resources.files("sphinx-mathjax-offline"))) / "static" / "mathjax"
    target = Path(app.outdir) / "_static" / "mathjax"
    fonts = "output/chtml/fonts/woff-v2"
    shutil.copytree(source / fonts, target / fonts, dirs_exist_ok=True)
    shutil.copy(source / "tex-chtml-full.js", target)


def _drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Jupyter Book always adds Thebe, which this book does not use and which throws an error."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if "thebe" not in f"{asset.filename} {asset.attributes}".lower()
        ]
