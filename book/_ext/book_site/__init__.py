"""The glue between Sphinx and this book. Each module wires up one job."""

from typing import Any

from sphinx.application import Sphinx

from . import assets, cells, downloads, punctuation, runtime, strict


def setup(app: Sphinx) -> dict[str, Any]:
    for job in (strict, assets, punctuation, cells, downloads, runtime):
        job.connect(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
