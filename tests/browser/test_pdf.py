"""The printed books, read by a PDF library that had no part in making them, against the site."""

import functools
import re
import shutil
import unicodedata
from importlib import metadata

import pypdfium2
import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader
from pypdfium2 import raw

from tdcourse.book import pdf
from tdcourse.book.chromium import check_browser
from tdcourse.cli import main
from tdcourse.contents import edition_pages
from tdcourse.errors import UserError
from tdcourse.words import LANGUAGES, words
from tests.browser.conftest import go_without
from tests.leaks import ROOT, leaks_in, leaks_in_text, pieces

MM = 72 / 25.4
LEFT, RIGHT, BOTTOM, TOP = 25 * MM, 185 * MM, 22 * MM, 274 * MM


def squeezed(text):
    # PDFium gives a hyphen at the end of a line as U+0002.
    return "".join(unicodedata.normalize("NFKC", text).replace("\x02", "-").split())


def sample(language):
    """To save time, each edition prints every exercise, but the other pages by turns."""
    pages = edition_pages(ROOT, language)
    turn = pages[LANGUAGES.index(language) :: len(LANGUAGES)]
    return [page for page in pages if page in (pages[0], *turn) or page.startswith("exercises/")]


class Book:
    def __init__(self, path):
        self.path, self.language = path, path.parent.name
        self.words = words("book", self.language)["pdf"]
        self.document = pypdfium2.PdfDocument(path)
        self.pages = list(self.document)
        self.texts = [page.get_textpage() for page in self.pages]
        self.bodies = [squeezed(t.get_text_bounded(bottom=BOTTOM, top=TOP)) for t in self.texts]
        self.text = "".join(self.bodies)

    @functools.cached_property
    def articles(self):
        """The site's pages, less what is folded inside a cell."""
        articles = []
        for name in sample(self.language):
            html = (self.path.parent / f"{name}.html").read_text(encoding="utf-8")
            articles.append(BeautifulSoup(html, "html.parser").article)
            for element in articles[-1].select(".headerlink, .live-off, .cell details"):
                element.extract()
        return articles

    def on_site(self, selector):
        return [element for article in self.articles for element in article.select(selector)]

    def bookmarks(self):
        marks = self.document.get_toc()
        return [(squeezed(m.get_title()), m.get_dest().get_index() + 1, m.level) for m in marks]

    def references(self, wording):
        """(on this page, to that page) for each reference that is worded so."""
        pattern = squeezed(wording).format(label="", page=r"(\d+?)")
        lines = [text.get_text_bounded().splitlines() for text in self.texts]
        found = [[re.search(pattern + "$", squeezed(line)) for line in page] for page in lines]
        return [(on, int(to[1])) for on, page in enumerate(found, 1) for to in page if to]


@pytest.fixture(scope="module")
def chromium():
    try:
        check_browser()
    except UserError as error:
        go_without(str(error))


@pytest.fixture(scope="module", params=LANGUAGES)
def book(request, chromium, site, tmp_path_factory):
    copy = tmp_path_factory.mktemp("printed")
    shutil.copytree(site / request.param, copy / request.param)
    shutil.copy(site / "index.html", copy)
    pdf.add_books(ROOT, copy, [request.param], sample(request.param))
    return Book(copy / request.param / f"tdcourse-{request.param}.pdf")


def test_contents_and_bookmarks_give_the_page_of_each_heading(book):
    marks = book.bookmarks()
    contents = "".join(book.bodies[marks[0][1] - 1 : marks[1][1] - 1])
    headings = book.on_site("h1, h2:has(.section-number)")
    assert len(headings) > 50
    remaining = iter(marks)
    for heading in headings:
        # A formula is TeX on the site's page, so only what comes before it can be compared.
        start = squeezed(heading.get_text().partition(r"\(")[0])
        title, number, level = next(mark for mark in remaining if mark[0].startswith(start))
        assert title + str(number) in contents
        if heading.name == "h1":
            assert book.bodies[number - 1].startswith(title)
        else:
            assert title in book.bodies[number - 1] and level == 2


def test_pages_after_the_cover_have_their_number_and_their_chapter(book):
    title = squeezed(words("book", book.language)["title"])
    assert book.bodies[0].startswith(title)
    starts = {number: name for name, number, level in book.bookmarks() if level < 2}
    chapter = None
    for number, text in enumerate(book.texts, 1):
        chapter = starts.get(number, chapter)
        head, foot = text.get_text_bounded(bottom=TOP), text.get_text_bounded(top=BOTTOM)
        assert (squeezed(head), foot) == ((title + chapter, str(number)) if chapter else ("", ""))


def test_all_the_text_and_code_can_be_selected(book):
    paragraphs = book.on_site("p:not(:has(.math), td p, th p)")
    lines = [line for pre in book.on_site("pre") for line in pre.get_text().splitlines()]
    wanted = [squeezed(text) for text in (*(p.get_text() for p in paragraphs), *lines)]
    assert len(wanted) > 500
    assert [text for text in wanted if text not in book.text] == []


def test_formulas_are_typeset_and_every_font_is_embedded(book):
    assert not re.search(r"\\\(|\\\[|\\(alpha|gamma|frac)", book.text)
    fonts = {}
    for page in PdfReader(book.path).pages:
        for font in page["/Resources"]["/Font"].values():
            font = font.get_object()
            assert "/ToUnicode" in font
            if font["/Subtype"] != "/Type3":  # bold Chinese; its outlines are in the file itself
                fonts[font["/BaseFont"]] = font["/DescendantFonts"][0]["/FontDescriptor"]
    assert all("/FontFile2" in descriptor for descriptor in fonts.values())
    families = {re.search(r"\+([A-Za-z]+)", name)[1] for name in fonts}
    assert families == {"NotoSansCJKsc", "STIXGeneral", "DejaVuSansMono", "MathJax"}


def test_figures_are_drawings(book):
    sources = [image["src"] for image in book.on_site("img")]
    files = [book.path.parent / "_images" / s.rpartition("/")[2] for s in sources if ".svg" in s]
    # A heat map is a bitmap inside its figure, and a player has two, one above the other.
    heat_maps = sum(file.read_text(encoding="utf-8").count("<image") for file in files)
    assert heat_maps < len(files) / 4
    screenshots = 'img[src$=".png"]'
    bitmaps = heat_maps + 2 * len(book.on_site(".tdlib-play")) + len(book.on_site(screenshots))
    kinds = [[each.type for each in page.get_objects()] for page in book.pages]
    assert sum(page.count(raw.FPDF_PAGEOBJ_IMAGE) for page in kinds) <= bitmaps
    for caption in book.on_site(f"figure:not(:has({screenshots})) figcaption:not(:has(.math))"):
        start = squeezed(caption.get_text())[:20]
        page = next(number for number, body in enumerate(book.bodies) if start in body)
        assert kinds[page].count(raw.FPDF_PAGEOBJ_PATH) > 10


def test_the_pictures_share_one_colour_profile(book):
    assert book.path.read_bytes().count(b"/N 3\n") <= 1


def test_the_text_fills_the_column_and_stays_inside_it(book):
    boxes = [text.get_rect(i) for text in book.texts for i in range(text.count_rects())]
    assert min(box[0] for box in boxes) > LEFT - 2
    assert max(box[2] for box in boxes) < RIGHT + 2
    # The contents end at the margin, unless Chromium shrank the book for something too wide.
    contents = book.texts[book.bookmarks()[0][1] - 1]
    assert contents.get_text_bounded(left=RIGHT - 2 * MM, bottom=BOTTOM, top=TOP).strip()


def test_answers_and_hints_are_at_the_back_with_references_both_ways(book):
    back = book.bookmarks()[-1][1]
    there = [(on, to) for on, to in book.references(book.words["to_back"]) if on < back]
    here = [(to, on) for on, to in book.references(book.words["to_question"]) if on >= back]
    folds = book.on_site("details")
    assert there == here and len(there) == len(folds) > 30
    for fold, (question, answer) in zip(folds, there, strict=True):
        text = squeezed(max((s for s in fold.strings if "\\" not in s), key=len))
        assert text in "".join(book.bodies[answer - 1 : answer + 1])
        assert len(text) < 30 or text not in book.bodies[question - 1]


def test_every_link_of_the_site_leads_into_the_book_or_to_the_web(book):
    reader = PdfReader(book.path)
    links = [note.get_object() for page in reader.pages for note in page.get("/Annots", [])]
    assert all(link["/A"]["/URI"].startswith("http") for link in links if "/A" in link)
    inner = [link["/Dest"] for link in links if "/A" not in link]
    assert set(inner) <= set(reader.named_destinations)
    assert len(inner) > len(book.on_site("a.internal"))


def test_there_is_no_solution(book):
    assert leaks_in_text(book.text) == set()


def printed(site, folder, body, *, head="", solutions=False):
    """A book of one made-up page, which stands in the lab's place."""
    edition = folder / LANGUAGES[0]
    shutil.copytree(site / edition.name / "_static", edition / "_static")
    article = f'<article class="bd-article"><section><h1>Title</h1>{body}</section></article>'
    (edition / "lab.html").write_text(f"<head>{head}</head>{article}", encoding="utf-8")
    pdf.add_books(ROOT, folder, [edition.name], ["lab"], solutions=solutions)
    return Book(*edition.glob("*.pdf"))


def test_what_is_wide_moves_or_is_folded_has_a_printed_form(chromium, site, tmp_path):
    code = " ".join(f"word{number}" for number in range(60))
    solution = max(pieces(formulas=False), key=lambda piece: (piece.isascii(), len(piece), piece))
    body = f"""
        <div id="lab"></div> <a href="other.ipynb">notebook</a>
        <pre>{code}</pre> <table><tr><td>{"m" * 62}</td><td>last</td></tr></table>
        <div class="math">\\[{"x + " * 23} 789\\]</div>
        <div class="cell_output"><button>Play</button>
          <input type="range" max="57" oninput="frame.append(this.value)"><p></p>
          <script>frame = document.currentScript.previousElementSibling</script></div>
        <ol start="4"><li>In<details><summary>Hint</summary>one</details></li><li>After</li></ol>
        <details><summary>Solution</summary><p>{solution.replace("<", "&lt;")}</p></details>"""
    head = '<link rel="canonical" href="https://example.org/course/lab.html">'
    book = printed(site, tmp_path, body, head=head, solutions=True)
    words = book.words
    for text in (code, "mlast", "+789", words["lab"], "57" + words["moving"]):
        assert squeezed(text) in book.text
    assert re.search("4.Hint.*one5.Solution", book.bodies[-1])
    assert "Play" not in book.text
    links = [note.get_object() for note in PdfReader(book.path).pages[3]["/Annots"]]
    assert "https://example.org/course/other.ipynb" in [n["/A"]["/URI"] for n in links if "/A" in n]
    test_the_text_fills_the_column_and_stays_inside_it(book)
    # A book with solutions says so, and the search finds them in it.
    assert "solutions" in book.path.name and squeezed(words["with_solutions"]) in book.bodies[0]
    assert solution in leaks_in_text(book.text) & leaks_in(book.path)


def test_what_cannot_be_printed_is_named(chromium, site, tmp_path):
    body = f"""<table><tr><td>{"m" * 200}</td></tr></table> <img src="gone.svg" alt="A cliff">
        <div class="math">\\[{"x + " * 80} y\\]</div>"""
    with pytest.raises(UserError) as refusal:
        printed(site, tmp_path, body)
    for fault in ("too wide for the page: mmm", "too wide for the page: x+x", "picture: A cliff"):
        assert re.search(f"/lab: .*{re.escape(fault)}", str(refusal.value))


def test_the_site_links_to_its_book_only_when_it_has_one(chromium, site, tmp_path):
    language = LANGUAGES[0]
    assert (
        main(["build", "--pdf", "--only=glossary", f"--lang={language}", f"--out={tmp_path}"]) == 0
    )
    page = tmp_path / language / "glossary.html"
    link = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser").select_one(".pdf-button")
    assert len(Book(page.parent / link["href"]).pages) > 3
    plain = site / language / "glossary.html"
    assert ("pdf-button" in plain.read_text(encoding="utf-8")) == any(plain.parent.glob("*.pdf"))


@pytest.mark.parametrize("lacking", ["no such browser", "broken browser", "extra"])
def test_without_its_tools_it_says_what_to_do_before_building(lacking, monkeypatch, capsys):
    monkeypatch.setattr("tdcourse.book.site.build_site", lambda *_, **__: pytest.fail("It built."))
    program = shutil.which("git") if lacking == "broken browser" else lacking
    monkeypatch.setenv("TDCOURSE_BROWSER", program)
    if lacking == "extra":
        monkeypatch.setattr(metadata, "requires", lambda _: ['not-installed; extra == "pdf"'])
    assert main(["build", "--pdf"]) == 2
    advice = 'pip install ".[pdf]"' if lacking == "extra" else "playwright install"
    assert advice in capsys.readouterr().err
