"""Every page of both editions, at desktop and phone width, in the light and the dark theme."""

import functools
import gzip
import re
from pathlib import Path

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from tdcourse.contents import edition_pages

ROOT = Path(__file__).parents[2]
PAGES = ["index"] + [
    f"{language}/{page}"
    for language in ("es", "zh")
    for page in [*edition_pages(ROOT, language), "search"]
]
DESKTOP, PHONE = {"width": 1400, "height": 900}, {"width": 390, "height": 844}
FIRST_LOAD_LIMIT = 1_500_000

SETTLED = """async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    await Promise.allSettled(document.getAnimations().map(each => each.finished));
}"""
# The theme makes what scrolls reachable by keyboard 300 ms after the last change.
SCROLLERS_FOCUSABLE = """() =>
    [...document.querySelectorAll("pre, .pst-scrollable-table-container")]
    .every(each => each.scrollWidth <= each.clientWidth || each.tabIndex === 0)"""
UNRENDERED = """() => [...document.querySelectorAll(".math")]
    .filter(each => !each.querySelector("mjx-container") || each.querySelector("mjx-merror"))
    .map(each => each.textContent)"""
PROSE = """() => {
    const copy = document.querySelector("main").cloneNode(true);
    copy.querySelectorAll("pre, code, textarea, script, style, .math, .cm-editor")
        .forEach(each => each.remove());
    return copy.textContent;
}"""
# Whatever reaches past the window's edge with nothing around it that scrolls.
OVERFLOWING = """() => {
    const scrolls = box => box && box.tagName !== "MAIN" && !box.matches(".bd-article-container")
        && (getComputedStyle(box).overflowX === "auto" || scrolls(box.parentElement));
    return [...document.querySelectorAll("main *:not(mjx-container *)")]
        .filter(each => each.getBoundingClientRect().right > innerWidth + 1)
        .filter(each => each.checkVisibility({visibilityProperty: true}))
        .filter(each => !scrolls(each.parentElement))
        .map(each => each.outerHTML.slice(0, 120));
}"""
# Tables with a column out of sight.
CUT_TABLES = """() => [...document.querySelectorAll(".pst-scrollable-table-container")]
    .filter(each => each.scrollWidth > each.clientWidth + 1)
    .map(each => each.textContent.slice(0, 80))"""
# Computed values in a caption or a sentence, which should look like the text around them.
BOXED_VALUES = """() => [...document.querySelectorAll("span.output")]
    .filter(each => getComputedStyle(each).backgroundColor !== "rgba(0, 0, 0, 0)")
    .map(each => each.parentElement.textContent)"""
# A Chinese character is one em wide. The box that stands for a missing one is narrower.
MISSING_GLYPHS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const missing = [];
    while (texts.nextNode()) {
        const text = texts.currentNode, at = text.data.search(/[\u4e00-\u9fff]/);
        if (at < 0 || text.parentElement.closest("svg, mjx-container")) continue;
        const range = new Range();
        range.setStart(text, at);
        range.setEnd(text, at + 1);
        const em = parseFloat(getComputedStyle(text.parentElement).fontSize);
        const width = range.getBoundingClientRect().width;
        if (width > 0 && width < 0.9 * em) missing.push(text.data);
    }
    return missing;
}"""

# Highlighting and MathJax's drawing are most of a page's elements, and of axe's time. They are the
# same everywhere, so one test checks them and the others reduce them to boxes of the same size.
SIMPLIFY = """() => {
    const drawn = [...document.querySelectorAll("mjx-math, mjx-assistive-mml")];
    const sizes = drawn.map(each => `width: ${each.offsetWidth}px; height: ${each.offsetHeight}px`);
    drawn.forEach((each, index) => { each.replaceChildren(); each.style = sizes[index]; });
    document.querySelectorAll(".highlight pre").forEach(each => each.textContent += "");
}"""
UNFOLD = "document.querySelectorAll('main details').forEach(each => each.open = true)"
# Only the rules whose faults are serious or critical are run.
AXE = """async () => {
    const slight = axe._audit.rules.filter(rule => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(slight.map(rule => [rule.id, {enabled: false}]));
    // Axe would fetch the style sheets again, which a page on disk may not.
    const {violations} = await axe.run({rules, resultTypes: ["violations"], preload: false});
    return violations.flatMap(({id, nodes}) =>
        nodes.slice(0, 3).map(node => [id, node.html.slice(0, 150), node.failureSummary]));
}"""


def serious_faults(page):
    page.wait_for_function(SCROLLERS_FOCUSABLE, polling=100)
    if page.evaluate("!window.axe"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(AXE)


@functools.cache
def compressed_size(file):
    return len(gzip.compress(file.read_bytes(), 6))


@pytest.mark.parametrize("name", PAGES)
def test_page(page, site, site_url, name):
    loaded = set()
    page.on("request", lambda request: loaded.add(request.url))
    page.set_viewport_size(PHONE)
    page.goto(f"{site_url}{name}.html")
    page.evaluate(SETTLED)

    files = [re.split(r"[?#]", url.removeprefix(site_url))[0] for url in loaded if site_url in url]
    assert sum(compressed_size(site / file) for file in files) < FIRST_LOAD_LIMIT
    assert page.evaluate(UNRENDERED) == []
    assert re.findall(r".{0,20}(?:\*\*|\$|`|\\[a-z]+|np\.float).{0,20}", page.evaluate(PROSE)) == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate(MISSING_GLYPHS) == []

    page.evaluate(UNFOLD)
    page.evaluate("dispatchEvent(new Event('resize'))")
    for window, scheme in ((PHONE, "light"), (DESKTOP, "dark")):
        page.set_viewport_size(window)
        page.emulate_media(color_scheme=scheme)
        page.evaluate(SETTLED)
        assert page.evaluate("document.documentElement.scrollWidth") <= window["width"]
        assert page.evaluate(OVERFLOWING) == []
        assert page.evaluate(CUT_TABLES) == []
        assert page.evaluate(BOXED_VALUES) == []
        page.evaluate(SIMPLIFY)
        assert serious_faults(page) == [], f"{window['width']} px, {scheme}"


@pytest.mark.parametrize("site_url", ["http"], indirect=True)
@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("name", ["zh/04-q-learning.html", "es/search.html?q=tríada"])
def test_code_formulas_and_search_results_are_accessible(page, site_url, name, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(site_url + name)
    page.evaluate(SETTLED)
    assert serious_faults(page) == []


def test_the_checks_notice_damage(page, site_url):
    page.goto(f"{site_url}es/01-staircase.html")
    page.evaluate(SETTLED)
    damage = r"""<div class='admonition'><p style='width: 2000px'>a</p></div>
        <span class='math'>\(\undefined\)</span>
        <p style='color: #eee'>pale</p> <button></button>"""
    page.locator("article").evaluate(
        "(to, html) => to.insertAdjacentHTML('beforeend', html)", damage
    )
    page.evaluate("MathJax.typesetPromise()")
    assert page.evaluate(OVERFLOWING) != []
    assert page.evaluate(UNRENDERED) != []
    page.evaluate(SIMPLIFY)
    assert {"color-contrast", "button-name"} <= {rule for rule, *_ in serious_faults(page)}
