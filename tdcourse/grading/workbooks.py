"""An .xlsx as rows of text, in which a few cells can be changed."""

import io
import warnings
import zipfile
from copy import copy
from itertools import islice
from typing import Any

from tdcourse.grading.limits import MAX_TABLE_BYTES, MAX_TABLE_ROWS, MEGABYTE
from tdcourse.grading.refusals import Refusal

MAX_COLUMNS = 500


class Workbook:
    def __init__(self, file: str, content: bytes) -> None:
        self.file, self.content = file, content
        if len(content) > MAX_TABLE_BYTES:
            raise Refusal("too_large", file, limit=MAX_TABLE_BYTES // MEGABYTE)
        self.book = self.load(rich_text=True)
        values = self.load(data_only=True, read_only=True)  # what its formulas last gave
        shown = [sheet for sheet in self.book.worksheets if sheet.sheet_state == "visible"]
        self.sheets = [Worksheet(file, sheet, values[sheet.title]) for sheet in shown]

    def load(self, **options: bool) -> Any:
        import openpyxl

        try:
            with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
                size = sum(member.file_size for member in archive.infolist())
            if size <= MAX_TABLE_BYTES:
                with warnings.catch_warnings(action="ignore"):
                    return openpyxl.load_workbook(io.BytesIO(self.content), **options)
        except Exception:  # Each damaged part of a workbook raises its own kind.
            raise Refusal("not_a_workbook", self.file) from None
        raise Refusal("too_large", self.file, limit=MAX_TABLE_BYTES // MEGABYTE)

    def saved(self) -> bytes:
        from openpyxl.workbook.properties import CalcProperties

        self.book.calculation = self.book.calculation or CalcProperties()  # Some writers give none.
        self.book.calculation.fullCalcOnLoad = True
        self.book.save(buffer := io.BytesIO())
        return buffer.getvalue()


class Worksheet:
    def __init__(self, file: str, sheet: Any, values: Any) -> None:
        self.sheet = sheet
        values.reset_dimensions()  # Some writers state wrong ones.
        rows = values.iter_rows(values_only=True)
        self.rows = [
            ["" if value is None else str(value) for value in row[:MAX_COLUMNS]]
            for row in islice(rows, MAX_TABLE_ROWS)
        ]
        if any(value is not None for row in rows for value in row):
            raise Refusal("too_many_rows", file, limit=MAX_TABLE_ROWS)

    def formula(self, row: int, column: int) -> str:
        """Or the range of which the cell is a hidden part: neither may be written over."""
        cell = self.sheet.cell(row + 1, column + 1)
        if not hasattr(cell, "column_letter"):
            return next(str(r) for r in self.sheet.merged_cells.ranges if cell.coordinate in r)
        return str(getattr(cell.value, "text", cell.value)) if cell.data_type == "f" else ""

    def set(self, row: int, column: int, value: str | float | None) -> None:
        cell = self.sheet.cell(row + 1, column + 1)
        cell.value = value
        if isinstance(value, str):
            cell.data_type = "s"  # even if it starts with =

    def add_heading(self, row: int, column: int, title: str) -> None:
        self.set(row, column, title)
        cell, beside = self.sheet.cell(row + 1, column + 1), self.sheet.cell(row + 1, column)
        for style in ("font", "fill", "border", "alignment"):
            setattr(cell, style, copy(getattr(beside, style)))
