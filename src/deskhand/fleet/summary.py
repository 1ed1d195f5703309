"""What `run --each` answers."""

from collections import Counter
from pathlib import Path

import msgspec

from deskhand.fleet.journal import Result
from deskhand.model.errors import Code, DeskhandError
from deskhand.model.quoting import escape

RESULTS = "results.csv"
_MOST_LISTED = 20


def lines(results: list[Result], started: int, folder: Path) -> list[str]:
    """Raises unless every row is done."""
    counts = Counter(it.status for it in results)
    tally = ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))
    head = f"rows: {tally} ({started} run now); see {escape(str(folder / RESULTS))}"
    if not (left := [it for it in results if it.status != "done"]):
        return [head]
    failed = [it for it in left if it.status != "waiting"]
    listed = [
        f"row {it.row} {it.status}: {escape(it.message or '')}"
        + (f"\n  deskhand trace report row.html --from {escape(it.trace)}" if it.trace else "")
        for it in failed[:_MOST_LISTED]
    ]
    hint = "run the same command again: it goes on with the rows that have had no effect"
    if doubtful := [it.row for it in failed if it.delivered != "no"]:
        hint = f"see what row {doubtful[0]} has done; --again {doubtful[0]} runs it once more"
    raise DeskhandError(
        msgspec.convert(failed[0].code, Code) if failed else "session_lost",
        head,
        hint,
        delivered="no" if all(it.delivered == "no" for it in results) else "yes",
        output="\n".join(listed),
        rows=msgspec.to_builtins(results),
    )
