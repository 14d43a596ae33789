"""`tdcourse build`: run the chapters and write the site."""

import argparse
import time
from pathlib import Path

from tdcourse import extras
from tdcourse.errors import UserError
from tdcourse.pages import default_output, find_checkout, find_root
from tdcourse.words import LANGUAGES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="default: _build/site (_build/self-study with --solutions, _build/preview for a part)",
    )
    parser.add_argument(
        "--solutions", action="store_true", help="include the exercises' solutions, folded away"
    )
    parser.add_argument(
        "--pdf", action="store_true", help="also print each edition as a book; needs Chromium"
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="PAGE",
        help="build just this page, such as 05-cliff; may be repeated",
    )
    parser.add_argument("--lang", choices=LANGUAGES, help="build just this edition")


def run(args: argparse.Namespace) -> int:
    from tdcourse.book.site import build_site

    if args.solutions and find_checkout() is None:
        raise UserError(
            "--solutions needs a checkout of the repository: the package holds no solutions."
        )
    if args.pdf:
        extras.require("pdf", "--pdf")
        from tdcourse.book.chromium import check_browser

        check_browser()
    # Neither solutions nor a partial build may land in the published folder by accident.
    kind = "self-study" if args.solutions else "preview" if args.only or args.lang else "site"
    out = args.out or default_output(kind)
    languages = [args.lang] if args.lang else list(LANGUAGES)

    started = time.perf_counter()
    if not build_site(
        find_root(), out, languages, args.only, solutions=args.solutions, pdf=args.pdf
    ):
        print(f"The build failed; {out} is as it was.")
        return 1
    print(f"Built {out} in {time.perf_counter() - started:.0f} s.")
    return 0
