"""The English build runs the Chinese one beside it, and puts the result under zh/."""

import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from lrlib.cli import JUPYTER_BOOK
from lrlib.teaching.language import VARIABLE
from lrlib.translation.catalogues import FOLDER
from lrlib.translation.edition import chinese_site_file

from . import runtime
from .chinese import LANGUAGE, is_chinese
from .strict import failed_cells


def connect(app: Sphinx) -> None:
    app.add_config_value("chinese_edition", True, "html")
    app.connect("config-inited", _make_room_for_link)
    app.connect("builder-inited", _start, priority=450)  # once the page's Python is known
    app.connect("html-page-context", _link_to_twin)


def _has_twin(app: Sphinx) -> bool:
    front_page = Path(app.srcdir, FOLDER, f"{Path(app.config.root_doc).name}.po")
    return app.config.chinese_edition and front_page.exists()


def _make_room_for_link(app: Sphinx, config: Config) -> None:
    config.html_theme_options["article_header_end"] = ["twin.html", "article-header-buttons.html"]


def _link_to_twin(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if _has_twin(app):
        twin = ("../", "en", "English") if is_chinese(app) else ("zh/", "zh-CN", "中文")
        address = f"{'../' * page.count('/')}{twin[0]}{page}.html"
        context["twin"] = {"address": address, "language": twin[1], "name": twin[2]}


def _start(app: Sphinx) -> None:
    if is_chinese(app) or not _has_twin(app):
        return
    root, work = Path(app.srcdir), Path(app.outdir).parent / "zh"
    work.mkdir(exist_ok=True)
    settings = yaml.safe_load(chinese_site_file(root, root / "_config.yml"))
    settings["sphinx"]["local_extensions"] = {
        name: str(root / folder) for name, folder in settings["sphinx"]["local_extensions"].items()
    }
    settings["sphinx"]["config"] |= {
        "language": LANGUAGE,
        "suppress_warnings": app.config.suppress_warnings,
        "shared_python": f"../../_static/{runtime.ADDRESS}" * runtime.has_python(app),
    }
    (work / "_config.yml").write_text(yaml.safe_dump(settings), "utf-8")
    contents = chinese_site_file(root, root / app.config.external_toc_path)
    (work / "_toc.yml").write_text(contents, "utf-8")
    command = [sys.executable, "-c", JUPYTER_BOOK, "build", str(root), "--path-output", str(work)]
    command += ["--config", str(work / "_config.yml"), "--toc", str(work / "_toc.yml"), "--quiet"]
    command += ["--warningiserror"] * app.warningiserror
    with (work / "build.log").open("wb") as log:
        build = subprocess.Popen(command, env=os.environ | {VARIABLE: "zh"}, stdout=log, stderr=log)
    app.connect("build-finished", partial(_finish, build, work), priority=950)


def _finish(
    build: subprocess.Popen[bytes], work: Path, app: Sphinx, error: Exception | None
) -> None:
    if build.wait() and not error and not failed_cells(app.env):
        log = (work / "build.log").read_text("utf-8", "replace")[-1500:]
        logging.getLogger(__name__).warning(f"The Chinese edition was not built again:\n{log}")
    if (last_good := work / "_build" / "html").exists():
        shutil.copytree(last_good, Path(app.outdir) / "zh")
