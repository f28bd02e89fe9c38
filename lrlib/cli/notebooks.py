"""Tell a reader's edit of a page from JupyterLab's way of writing the same page."""

from typing import Any

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# What Jupyter records by itself, when a notebook is opened or a cell unfolded.
AUTOMATIC_METADATA = {"jupytext", "kernelspec", "language_info", "jupyter", "user_expressions"}


def same_page(one: str, other: str) -> bool:
    import yaml
    from jupytext import reads

    def content(text: str) -> list[Any]:
        notebook = reads(text.replace("\r\n", "\n"), "md")
        parts = [notebook, *notebook.cells]
        chosen = [
            {k: v for k, v in p.metadata.items() if k not in AUTOMATIC_METADATA} for p in parts
        ]
        return [chosen, [(cell.cell_type, cell.source.strip("\n")) for cell in notebook.cells]]

    try:
        return one == other or content(one) == content(other)
    except ValueError, yaml.YAMLError:  # an edit has broken its metadata
        return False
