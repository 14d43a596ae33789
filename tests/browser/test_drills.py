"""The chapters' drills, and an exam on paper."""

import io
import re

import pytest
from playwright.sync_api import expect
from pypdfium2 import PdfDocument

from tdcourse.cli import main
from tdcourse.pages import find_root
from tdcourse.questions.drills import ON_PAGE, drawn
from tdcourse.questions.wording import fill, wording, written
from tdcourse.words import LANGUAGES, words

PLACED = {
    path.stem: re.findall(r"\{drill\} (\S+)", path.read_text(encoding="utf-8"))
    for path in sorted(find_root().glob("chapters/es/[0-9]*.md"))
}
SAYS = words("questions", "es")["drill"]


def plain(html):
    return re.sub("<[^>]+>", "", html)


def answer(drill, text):
    drill.locator("input").fill(text)
    drill.locator("input").press("Enter")
    return drill.get_by_role("status").text_content()


def work_through(page, kind, first, second, language):
    """Every mistake in the first variant, and then the second one right."""
    says, texts = words("questions", language)["drill"], wording(kind, language)
    drill = page.locator(f".drill[data-kind={kind.name}]")
    # In one call, since typing each would take most of the test's time.
    verdicts = drill.locator("form").evaluate(
        """(form, values) => values.map((value) => {
            form.querySelector("input").value = value;
            form.requestSubmit();
            return form.querySelector("[role=status]").innerHTML;
        })""",
        [f"{value:.2f}" for value in (*first.mistakes.values(), 999)],
    )
    reasons = [says["mistaken"] + texts.mistakes[mistake] for mistake in first.mistakes]
    assert verdicts == [*reasons, says["wrong"]]
    drill.get_by_role("button", name=says["another"]).click()
    assert drill.locator(".drill-question").text_content() == plain(fill(texts.question, second))
    expect(drill.locator("details p").last).to_be_hidden()
    assert answer(drill, f"{second.answer:.2f}") == says["right"]
    expect(drill.locator("details p").last).to_have_text(plain(fill(texts.working, second)))
    expect(drill.locator("details p").last).to_be_visible()
    assert drill.evaluate("box => box.scrollWidth <= box.clientWidth")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_drill_on_a_dark_phone(page, site_url, language):
    """In one tab, since a new one for each chapter would load the theme and the fonts again."""
    page.set_viewport_size({"width": 390, "height": 844})
    page.emulate_media(color_scheme="dark")
    page.route("**/mathjax/*.js*", lambda route: route.fulfill(body=""))  # most of a page's time
    asked, badges = [], []
    page.on("request", lambda request: asked.append(request.url))
    for chapter, names in PLACED.items():
        page.goto(f"{site_url}{language}/{chapter}.html")
        assert 1 <= len(names) <= 3, chapter
        for name in names:
            kind, variants = drawn(name, 2)
            assert kind.chapter == int(chapter[:2])
            work_through(page, kind, *variants, language)
        badges.append(f"✓ {len(names)}/{len(names)}")
        assert page.locator(".live-progress").all_text_contents() == badges
    assert not [url for url in asked if "/live/" in url]


def test_numbers_as_people_type_them(page, site_url):
    page.goto(f"{site_url}es/04-q-learning.html")
    page.locator(".drill[data-kind=q-learning]").evaluate(
        """(drill) => {
            const data = JSON.parse(drill.querySelector("script").text);
            data.variants = [[-12.5, [], []]];
            const copy = drill.cloneNode(true);
            copy.querySelector("script").text = JSON.stringify(data);
            drill.replaceWith(copy);
        }"""
    )
    page.add_script_tag(url="_static/drills.js")
    states = {
        "right": "-12.5|−12,5|–12.50| − 12.5 |－１２．５|-12。5|－１２，５|-25/2|25 / −2|－２５／２"
        "|-12 1/2|-12½|-1,25/.1|-12.49|-12.51",
        "wrong": "12.5|+12.5|-12.52|-125|-12.|-25/-2|-12 1/3|0",
        "unreadable": "| |-|x|--12.5|-12.5.0|-1 2.5|-12,5,|-25/0|0/0|-25/2/1|-5²/2|-13+0.5|<b>",
    }
    expected = {text: state for state, texts in states.items() for text in texts.split("|")}
    found = page.locator(".drill[data-kind=q-learning] form").evaluate(
        """(form, texts) => Object.fromEntries(texts.map((text) => {
            form.querySelector("input").value = text;
            form.requestSubmit();
            return [text, form.querySelector("[role=status]").dataset.state];
        }))""",
        list(expected),
    )
    assert found == expected


@pytest.mark.everywhere
def test_a_drill_counts_only_unaided_and_is_kept_for_both_editions(page, site_url):
    _, (first, second, third) = drawn("sarsa", 3)
    page.goto(f"{site_url}es/03-sarsa.html")
    drill, badge = page.locator(".drill[data-kind=sarsa]"), page.locator(".live-progress")
    drill.locator("summary").click()
    assert answer(drill, written(first.answer)) == SAYS["right_but_seen"]
    expect(badge).to_have_count(0)
    page.reload()
    assert answer(drill, written(second.answer)) == SAYS["right"]
    page.goto(f"{site_url}zh/04-q-learning.html")
    assert page.locator("a[href='03-sarsa.html'] .live-progress").text_content() == "✓ 1/1"
    page.goto(f"{site_url}zh/03-sarsa.html")
    assert "✓" in answer(drill, written(third.answer))


def test_the_variants_start_again_and_need_no_storage(page, site_url):
    page.goto(f"{site_url}es/03-sarsa.html")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    drill = page.locator(".drill[data-kind=sarsa]")
    questions = drill.evaluate(
        """(drill, count) => Array.from({length: count}, () => {
            drill.querySelector("[type=button]").click();
            return drill.querySelector(".drill-question").textContent;
        })""",
        ON_PAGE,
    )
    assert len(set(questions)) == ON_PAGE
    assert answer(drill, written(drawn("sarsa", 1)[1][0].answer)) == SAYS["right"]


def test_without_scripts_a_drill_is_a_question_with_a_folded_solution(browser, site_url):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site_url}es/03-sarsa.html")
        drill = page.locator(".drill[data-kind=sarsa]")
        expect(drill.locator("input:visible, button:visible")).to_have_count(0)
        drill.locator("summary").click()
        assert drill.inner_text().strip().endswith(written(drawn("sarsa", 1)[1][0].answer))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("chapters", "size"), [("3", "A4"), ("1-15", "Letter")])
def test_no_two_papers_share_a_sheet(browser, tmp_path, language, chapters, size):
    options = ["--variants=2", f"--chapters={chapters}", "--seed=one", f"--lang={language}"]
    assert main(["quiz", "--out", str(tmp_path), *options]) == 0
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((tmp_path / "papers.html").as_uri())
        page.evaluate("document.fonts.ready")
        laid_out = page.locator(".page").count()
        pdf = PdfDocument(io.BytesIO(page.pdf(format=size)))
    texts = [each.get_textpage().get_text_range() for each in pdf]
    numbers = [re.search(r"\d+", text)[0] for text in texts]
    assert words("questions", language)["exam"]["title"] in texts[0]  # so the font has it
    assert laid_out % 4 == 0
    assert numbers == ["1"] * (laid_out // 2) + ["2"] * (laid_out // 2)
