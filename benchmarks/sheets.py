"""Reading and writing cells in Calc. Given another version's `deskhand`, it times that too."""

import itertools
import sys

import psutil
from stage import Stage

from rig import Hand, documents


def measure(rows, program=None):
    with Stage() as stage:
        if program:
            stage.hand = Hand(stage.desktop.env, program)
        path = documents.ledger(stage.desktop.home, rows - 1)
        # The first release takes the panes of a frozen sheet for two tables.
        path.write_text(path.read_text().replace("VerticalSplit", "Unused"))
        stage.hand("launch", "soffice", "--", "--nologo", "--norestore", path)
        stage.hand("wait", "--stable", "--idle", "1s", "--timeout", "60s")
        runs, numbers = 1 if program else 5, itertools.count(1)
        whole = ["--json", "table", "--range", f"A1:D{rows}", "--timeout", "300s"]
        times = {f"read {rows * 4:,} cells": stage.deskhand(*whole, runs=runs)[0]}
        times["snapshot"] = stage.deskhand("snapshot", runs=5)[0]
        times["fill one"] = stage.each(lambda: ["fill", "cell=F2", f"text {next(numbers)}"], 7)

        def block(size):
            seed = next(numbers)
            return "".join(f"name {it}\t{it + seed}\t=I{it}*2\n" for it in range(1, size + 1))

        if not program:
            times["fill 600"] = stage.each(lambda: ["fill-cells", "cell=H1", block(200)], 7)
            (stage.desktop.home / "block").write_text(block(rows * 4 // 3))
            large = ["fill-cells", "cell=H1", "--file", stage.desktop.home / "block"]
            times[f"fill {rows * 4:,}"] = stage.deskhand(*large, runs=1)[0]
        times["daemon MB"] = (
            psutil.Process(stage.hand("daemon", "status")["pid"]).memory_info().rss / 1e6
        )
        stage.hand("quit", "soffice", "--force")
    print(
        program or "this version", *(f"{name}: {it:,.0f}" for name, it in times.items()), sep="\n  "
    )


if __name__ == "__main__":
    for other in sys.argv[1:]:
        measure(5000, other)
    measure(5000)
    measure(50_000)
