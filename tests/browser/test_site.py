"""The built site, in Chromium."""

import re
import subprocess
import tarfile

import pytest
from chapters import PAGES, text_of
from playwright.sync_api import expect

from benchmarks.browser import open_page

AXE = "4.14.2"

UNTYPESET_TEXT = """() => {
    const article = document.querySelector(".bd-article").cloneNode(true);
    const exempt = "pre, code, script, textarea, mjx-container";
    article.querySelectorAll(exempt).forEach((element) => element.remove());
    return article.textContent;
}"""
PICTURE = "(figure) => [...figure.querySelectorAll('.moving')].map((e) => e.innerHTML).join()"


@pytest.mark.parametrize("name", PAGES)
def test_from_a_file_the_mathematics_shows_and_every_slider_moves(new_page, site, edition, name):
    page = new_page()
    open_page(page, site.as_uri() + edition, name)
    assert not re.findall(r"\$.{0,20}|\\[a-zA-Z(\[]+|:::", page.evaluate(UNTYPESET_TEXT))
    assert page.locator("mjx-merror, .stderr, .traceback, .problematic").count() == 0
    figures = page.locator("figure.scene:has([data-readouts])").all()
    assert len(figures) == text_of(name).count("@interactive(")
    for figure in figures:
        assert figure.get_by_role("img").get_attribute("aria-label")
        for control in figure.locator("input, select, [role=slider]").all():
            before = figure.evaluate(PICTURE)
            is_handle = control.get_attribute("role") == "slider"
            kind, start = control.get_attribute("type"), is_handle or control.input_value()
            pictures = set()
            for key in ["Space", "Space"] if kind == "checkbox" else ["Home", "End"]:
                control.press(key)
                pictures.add(figure.evaluate(PICTURE))
            assert len(pictures) == 2
            if is_handle:
                assert control.get_attribute("aria-valuetext")
                continue
            if kind == "range":
                shown = control.locator("+ .readout").inner_text()
                assert shown
                assert control.get_attribute("aria-valuetext") == shown
                control.fill(start)
            elif kind is None:
                control.select_option(start)
            assert figure.evaluate(PICTURE) == before


@pytest.fixture(scope="session")
def axe(npm, site):
    archive = site.parent / f"axe-core-{AXE}.tgz"
    if not archive.exists():
        subprocess.run([npm, "pack", f"axe-core@{AXE}"], cwd=site.parent, check=True)
    with tarfile.open(archive) as package:
        return package.extractfile("package/axe.min.js").read().decode()


@pytest.mark.parametrize(("width", "scheme"), [(1300, "light"), (375, "dark")])
@pytest.mark.parametrize("name", PAGES)
def test_a_served_page_is_accessible_and_fits_the_screen(
    new_page, address, axe, edition, name, width, scheme
):
    page = new_page(width, color_scheme=scheme)
    open_page(page, address + edition, name)
    page.evaluate("document.querySelectorAll('article details').forEach((d) => (d.open = true))")
    page.evaluate("Promise.all(document.getAnimations().map((a) => a.finished)).then(() => null)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    spills = """() => [...document.querySelectorAll('.bd-article :is(p, li, td) > span.math')]
        .filter((e) => !e.closest('table') && e.getBoundingClientRect().right > innerWidth)
        .map((e) => e.textContent)"""
    assert not page.evaluate(spills)
    page.evaluate(axe)
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert not [(v["id"], len(v["nodes"]), v["nodes"][0]["html"][:200]) for v in serious]


@pytest.mark.parametrize("width", [1300, 375])
def test_the_first_screen_has_a_slider_for_mouse_and_finger(new_page, address, width):
    page = new_page(width, has_touch=True)
    page.goto(f"{address}/index.html")
    slider = page.get_by_role("slider", name="learning rate")
    expect(slider).to_be_in_viewport()
    picture = page.locator("figure.scene svg").first
    expect(picture).to_be_in_viewport(ratio=0.99)
    bar = page.locator(".controls").bounding_box()
    assert bar["y"] + bar["height"] <= picture.bounding_box()["y"]
    pictures = {picture.screenshot()}
    slider.click(position={"x": 2, "y": 16})
    pictures.add(picture.screenshot())
    slider.tap(position={"x": slider.bounding_box()["width"] - 2, "y": 16})
    assert len(pictures | {picture.screenshot()}) == 3


def test_without_javascript_the_starting_picture_shows(new_page, address):
    page = new_page(java_script_enabled=False)
    page.goto(f"{address}/book/05-climbing.html")
    expect(page.locator("figure.scene .moving path").first).to_be_visible()
    expect(page.get_by_role("slider").first).to_be_disabled()


def test_the_phone_menu_opens(new_page, address):
    page = new_page(375)
    open_page(page, address, "index")
    page.locator("button.primary-toggle:visible").click()
    expect(page.get_by_role("dialog").get_by_role("link", name="Notation")).to_be_in_viewport()


def test_the_formulas_print_on_one_page(new_page, address, edition):
    page = new_page()
    open_page(page, address + edition, "formulas")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
