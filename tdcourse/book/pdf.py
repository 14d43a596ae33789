"""`tdcourse build --pdf`: Chromium prints each built edition as a book."""

import io
import json
import tempfile
from importlib import metadata
from pathlib import Path
from typing import Any

import matplotlib
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit

from tdcourse.book.binding import bind
from tdcourse.book.chromium import chromium
from tdcourse.book.theme import frame_words
from tdcourse.book.truetype import convert_to_truetype
from tdcourse.contents import edition_parts
from tdcourse.errors import UserError
from tdcourse.fonts import write_font

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates") / "pdf"), autoescape=True
)
LINK_PLACE = "<!-- pdf -->"  # in the pages' header


def add_books(
    root: Path, site: Path, languages: list[str], only: list[str], *, solutions: bool = False
) -> None:
    """Write each edition's PDF in its folder, and link to it from every page."""
    with chromium() as browser, tempfile.TemporaryDirectory(prefix="tdcourse-") as temporary:
        for language in languages:
            target = site / language / f"tdcourse-{language}{'-solutions' * solutions}.pdf"
            document = Path(temporary, f"{language}.html")
            write_document(root, site / language, only, document, solutions=solutions)
            write_fonts(site / language, document)
            with browser.new_page(offline=True) as page:
                book = print_book(page, document)
            book.write(target)
            link_to(target, frame_words(language)["pdf"])
            print(f"{len(book.pages):4d} pages  {language}/{target.name}", flush=True)


def write_document(
    root: Path, edition: Path, only: list[str], target: Path, *, solutions: bool
) -> None:
    words = frame_words(edition.name)
    parts = edition_parts(root, edition.name)
    names = [name for part in parts for name in part["chapters"] if name in only or not only]
    chapters = bind(edition, names, words["pdf"])
    contents = [
        (part["caption"], [chapters[name] for name in part["chapters"] if name in chapters])
        for part in parts
    ]
    # The landing page's picture, and the site's own settings for MathJax.
    landing = [parsed(path).select("figure svg")[0] for path in edition.parent.glob("index.html")]
    for picture in landing:
        picture.select("text")[-1].string = words["cliff"]
    scripts = (parsed(edition / f"{name}.html").select("head script") for name in names)
    mathjax = next((s for page in scripts for s in page if "window.MathJax" in s.get_text()), "")
    html = TEMPLATES.get_template("book.html").render(
        words=words,
        language=edition.name,
        contents=contents,
        chapters=list(chapters.values()),
        picture=landing,
        mathjax=mathjax,
        solutions=solutions,
        version=metadata.version("tdcourse"),
        static=(edition / "_static").as_uri(),
        fonts=Path(matplotlib.get_data_path(), "fonts", "ttf").as_uri(),
        quoted=lambda text: json.dumps(text, ensure_ascii=False).replace("<", r"\3c "),
    )
    target.write_text(html, encoding="utf-8")


def write_fonts(edition: Path, document: Path) -> None:
    chinese = document.with_name("chinese.woff")
    write_font([document], chinese, characters=r"\s\S")  # its Latin letters and quotes too
    for font in (chinese, *edition.glob("_static/mathjax/**/*.woff")):
        convert_to_truetype(font, document.with_name(font.name))


def parsed(path: Path) -> BeautifulSoup:
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def print_book(page: Page, document: Path) -> PdfWriter:
    """Chromium cannot refer to a page by its number, so one printing finds them for the next."""
    numbers: dict[str, int] = {}
    for _ in range(6):  # two do, unless a number moves a line
        # Afresh, since Chromium breaks the pages of one document differently from print to print.
        page.goto(document.as_uri(), timeout=0)
        if faults := page.evaluate("prepare()"):
            raise UserError("\n".join(["The PDF cannot be made:", *faults]))
        page.evaluate("numbers => showPageNumbers(numbers)", numbers)
        printed = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))
        places = {name.lstrip("/"): place for name, place in printed.named_destinations.items()}
        found = {
            name: (printed.get_destination_page_number(place) or 0) + 1
            for name, place in places.items()
        }
        if found == numbers:
            break
        numbers = found
    else:
        raise UserError("The PDF cannot be made: its page numbers do not settle.")

    # A clone would copy the colour profile for each picture, and then warn of too many objects.
    book = PdfWriter(printed, full=True)
    parents: dict[int, Any] = {}
    for level, title, name in page.evaluate("bookmarks()"):
        top = Fit.xyz(top=places[name].top)
        parents[level] = book.add_outline_item(
            title=title,
            page_number=numbers[name] - 1,
            parent=parents.get(level - 1),
            fit=top,
            is_open=level == 0,
        )
    book.page_mode = "/UseOutlines"
    return book


def link_to(book: Path, words: dict[str, str]) -> None:
    for path in book.parent.rglob("*.html"):
        address = "../" * (len(path.parents) - len(book.parents)) + book.name
        link = TEMPLATES.get_template("link.html").render(address=address, words=words)
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace(LINK_PLACE, link), encoding="utf-8")
