"""Author-year citations and bibliography entries, worded for the site and the notebooks alike."""

import functools
from collections.abc import Iterable, Mapping
from pathlib import Path

from pybtex.backends.html import Backend
from pybtex.database import Entry, Person
from pybtex.database.input.bibtex import Parser
from pybtex.richtext import BaseText, HRef, Tag, Text

from tdcourse.errors import UserError
from tdcourse.words import words

VENUE_FIELDS = ("journal", "booktitle", "publisher", "school", "institution", "howpublished")


class Wording:
    """The role "t" gives Sutton y Barto (2018), and "p" gives (Sutton y Barto, 2018)."""

    def __init__(self, language: str) -> None:
        self.says = words("notebooks", language)["citations"]

    def work(self, role: str, entry: Entry) -> Text:
        says, year = self.says, entry.fields["year"]
        date = [says["comma"], year] if role == "p" else [says["space"], self.bracket(Text(year))]
        return Text(self.authors(entry), *date)

    def works(self, role: str, works: list[BaseText]) -> Text:
        joined = Text(self.says["semicolon"]).join(works)
        return self.bracket(joined) if role == "p" else joined

    def authors(self, entry: Entry) -> str:
        names = [str(surname(person)) for person in entry.persons["author"]]
        return names[0] + self.says["others"] if len(names) > 2 else self.says["and"].join(names)

    def bracket(self, text: Text) -> Text:
        return Text(self.says["left"], text, self.says["right"])

    def describe(self, entry: Entry) -> Text:
        """How the bibliography lists a work. Titles stay in their own language."""
        fields, says = entry.fields, self.says
        details = [fields[name] for name in VENUE_FIELDS if name in fields]
        if entry.type in ("phdthesis", "techreport"):
            details.insert(0, says[entry.type])
        if "edition" in fields:
            details.insert(0, says["edition"] % fields["edition"])
        if "volume" in fields and "number" in fields:
            details.append(f"{fields['volume']}({fields['number']})")
        else:
            details += [fields[name] for name in ("volume", "number") if name in fields]
        details += [fields[name] for name in ("pages", "note") if name in fields]

        authors = Text("; ").join([short_name(person) for person in entry.persons["author"]])
        parts = [
            authors,
            f" ({fields['year']}). ",
            Tag("em", Text.from_latex(fields["title"])),
            ".",
        ]
        if details:
            parts += [" ", Text.from_latex(", ".join(details)), "."]
        if url := f"https://doi.org/{fields['doi']}" if "doi" in fields else fields.get("url"):
            parts += [" ", HRef(url, url)]
        return Text(*parts)


def surname(person: Person) -> Text:
    return Text(" ").join(person.rich_prelast_names + person.rich_last_names)


def short_name(person: Person) -> Text:
    initials = [name.abbreviate() for name in person.rich_first_names + person.rich_middle_names]
    return Text(surname(person), ", ", Text(" ").join(initials)) if initials else surname(person)


# The parser and the backend are given as classes: by name, pybtex searches every installed package.
@functools.cache
def read_entries(bib: str) -> Mapping[str, Entry]:
    return Parser().parse_string(bib).entries


class Citations:
    """A notebook's citations as text, and the list of the works that it cited."""

    def __init__(self, bib: Path, language: str) -> None:
        self.entries = read_entries(bib.read_text(encoding="utf-8"))
        self.wording = Wording(language)
        self.cited: set[str] = set()

    def cite(self, role: str, keys: str) -> str:
        names = [key.strip() for key in keys.split(",")]
        if unknown := [name for name in names if name not in self.entries]:
            raise UserError(f"references.bib has no entry {unknown[0]}")
        self.cited.update(names)
        works = [self.wording.work(role, self.entries[name]) for name in names]
        return str(self.wording.works(role, works))

    def listing(self, keys: Iterable[str]) -> str:
        entries = sorted(
            (self.entries[key] for key in sorted(keys)),  # a set's order would settle ties
            key=lambda entry: (self.wording.authors(entry).casefold(), entry.fields["year"]),
        )
        return "\n".join(f"- {self.wording.describe(entry).render(Backend())}" for entry in entries)
