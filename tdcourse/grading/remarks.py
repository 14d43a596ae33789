"""What the terminal says after a run. The class page gives the names."""

from collections.abc import Iterator

from tdcourse.grading.summary import Summary


def remarks(summary: Summary, is_assigned: bool) -> Iterator[str]:
    counts = {
        "Submissions with ungraded questions, and so no total yet": sum(
            bool(row.ungraded) for row in summary.ungraded
        ),
        "Submissions with no total until you set their late penalty": sum(
            row.penalty is None for row in summary.ungraded
        ),
        "Submissions with a zero that their files put in doubt": (
            len(summary.attention) - len(summary.ungraded)
        ),
        "No late penalty was applied where nothing says when the work came": len(summary.undated),
    }
    if (book := summary.gradebook) and (matching := summary.matching):
        yield f"Filled in {book.count} rows of {book.title!r} in {book.out / book.file}"
        counts |= {
            "In the export, with nothing handed in": len(summary.absent),
            "Handed in, and not in the export": len(matching.strangers),
            "Handed in, with no row that is surely theirs": len(matching.doubtful),
            "Marks that the export already held, and keeps": sum(
                not clash.is_replaced for clash in book.clashes
            ),
        }
    yield from (f"{text}: {count}." for text, count in counts.items() if count)
    is_assigned = is_assigned or bool(summary.assignment.exercises)
    if not is_assigned and (unanswered := summary.unanswered_exercises()):
        listed = ",".join(map(str, unanswered))
        yield f"Nobody answered these exercises: {listed}. --exercises names those assigned."
