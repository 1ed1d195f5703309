"""Tables and spreadsheets"""

import csv
import io
from typing import Annotated

from msgspec import Struct

from deskhand.backends.seam.reading import Reach
from deskhand.commands.core import lines
from deskhand.commands.core.common import OptionalTarget, TargetArg
from deskhand.commands.core.declare import Arg, Text, command
from deskhand.engine.act.kinds import blocks
from deskhand.engine.act.passwords import Written
from deskhand.engine.act.pipeline import Action, perform
from deskhand.engine.content import tables
from deskhand.engine.find import listing, matching, paging
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.call import Call
from deskhand.model import roles
from deskhand.model.blocks import is_csv_name, parse_block
from deskhand.model.cells import is_range_name, parse_area
from deskhand.model.elements import Outcome
from deskhand.model.errors import DeskhandError
from deskhand.model.formulas import inert
from deskhand.model.quoting import escape, escape_lines
from deskhand.model.selectors import Selector

_MOST_NAMED = 8


class Rows(Struct, omit_defaults=True):
    rows: list[list[str]]
    complete: bool
    notes: list[str] = []
    csv: str | None = None
    # Of a spreadsheet: the range that holds all that is filled in.
    used: str | None = None
    # Its first cell, if that is not A1, and neither --range nor a note gives it.
    start: str | None = None
    # How many of these rows a filter hides.
    filtered: int = 0
    # The sheet's hidden columns and rows in this range, such as D:D and 5:7.
    hidden: list[str] = []
    # The number of each row in its sheet, if --visible has left anything out.
    numbers: list[int] = []
    # How many rows of a tree are collapsed, and so stand without those under them.
    folded: int = 0


def _rows_text(result: Rows) -> list[str]:
    if result.csv is not None:
        return escape_lines(result.csv.removesuffix("\n"))
    rows = ("\t".join(map(escape, row)) for row in result.rows)
    if result.numbers:
        rows = (f"{number}: {row}" for number, row in zip(result.numbers, rows, strict=True))
    return [*rows, *(f"note: {note}" for note in result.notes)]


def _asides(result: Rows) -> list[str]:
    start = [f"the first of these cells is {result.start}"] if result.start else []
    hidden = [f"a filter hides {result.filtered:,} of these rows"] if result.filtered else []
    if result.hidden:
        named = " ".join(result.hidden[:_MOST_NAMED]) + " …" * (len(result.hidden) > _MOST_NAMED)
        is_cut = result.numbers or not result.rows
        hidden += [
            f"hidden{' and left out' if is_cut else ' (--visible leaves them out)'}: {named}"
        ]
    if result.csv is None and any("\n" in it for row in result.rows for it in row):
        hidden += ["\\n stands for a line break; --csv keeps those for fill-cells --csv"]
    if result.folded:
        hidden += [f"collapsed rows, which may hold others: {result.folded}; deskhand expand ROW"]
    return start + hidden + ([] if result.csv is None else result.notes)


def _checked(cells: str) -> str:
    if not is_range_name(cells):
        parse_area(cells)
    return cells


@command(
    example="table --range A1:C20",
    text=_rows_text,
    asides=_asides,
)
async def table(
    call: Call,
    target: OptionalTarget = None,
    *,
    range: Annotated[str | None, Arg("these cells, or a named range", _checked, "A1:C20")] = None,
    all: Annotated[bool, Arg("every row; a list that must be is scrolled, and put back")] = False,
    tail: Annotated[int | None, Arg("only the last N rows", metavar="N", span=(1, 10**7))] = None,
    sheet: Annotated[str | None, Arg("all of this sheet, by default", metavar="NAME")] = None,
    formulas: Annotated[bool, Arg("formulas in place of their results")] = False,
    visible: Annotated[bool, Arg("all of a sheet but its hidden rows and columns")] = False,
    csv: Annotated[bool, Arg("as CSV, with a ' before text that would be a formula")] = False,
) -> Rows:
    """Read a table, list or spreadsheet as rows, with a tab between cells.

    Row 1 is the headers, if there are any. Of a spreadsheet, the default is the part on screen.
    """
    if (range is not None) + all + (tail is not None) > 1:
        raise DeskhandError("usage", "--range, --all and --tail exclude each other", "give one")
    finder = (await Finder.begin(call)).thorough(styles=True)
    view, top = await (finder.one(target, roles.COLLECTIONS) if target else finder.window())
    node = tables.only_table(call, view, top)
    area = await tables.area_named(call, [node], range) if range else None
    wanted = tables.Wanted(area, all, tail, sheet, formulas, visible)
    if paging.is_lazy(node) is None and any(it.omitted for it in node.walk()):
        # Only with its rows that are scrolled away does a page's list tell if it has more.
        view = await finder.look(view.frame, call.scope(Reach.SCROLLED))
        node = view.by_key.get(node.key, node)
    read = listing.rows if listing.is_needed(node) and not (sheet or formulas) else tables.read
    rows, notes, used, start, filtered, hidden, numbers = await read(call, view, node, wanted)
    as_csv = _as_csv(rows) if csv else None
    folded = len(matching.folded_rows(node.walk()))
    return Rows(
        rows, not notes, notes, as_csv, used, start, filtered, [*hidden], [*numbers], folded
    )


def _as_csv(rows: list[list[str]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([map(inert, row) for row in rows])
    return out.getvalue()


@command(
    name="fill-cells",
    effect="action",
    example="fill-cells cell=A2 --file costs.csv",
    text=lines.outcome("filled from"),
)
async def fill_cells(
    call: Call,
    target: TargetArg,
    text: Annotated[Text, Arg("a line for each row, with tabs between cells", metavar="TEXT")],
    *,
    file: Annotated[str | None, Arg("read the rows from this file", metavar="F")] = None,
    csv: Annotated[bool, Arg("commas or semicolons are between cells, as in a .csv file")] = False,
    hidden: Annotated[bool, Arg("write into hidden rows and columns too")] = False,
) -> Outcome:
    """Write a block of cells, from a first one on, and read it back.

    In Calc it is one step of undo, all or nothing, and nothing is corrected or completed.
    A cell that starts with = is a formula, and one that starts with ' is text, whatever follows.
    """
    rows = parse_block(text.value, is_csv=csv or is_csv_name(file or ""))
    named = dict(target.steps[-1]).get("cell") if isinstance(target, Selector) else None
    area = parse_area(named) if named and not is_range_name(named) else None
    written = Written(text.value, text.secret, replaces=True)
    action = Action(
        lambda act: blocks.fill_block(act, rows, area, hidden), {"cell"}, edits=True, writes=written
    )
    return await perform(call, target, action)
