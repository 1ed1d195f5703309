"""Finding, selecting and replacing in a large text, beside the same at a tenth of its size."""

import itertools
import json
import sys
from pathlib import Path

import psutil
from stage import SYSTEM_PYTHON, Stage

from rig import documents

RUNS = 7


def steps(stage, words):
    """Milliseconds of each command. `words` stands once in the text."""
    there = itertools.cycle([words, f"{words}X"])
    pairs = itertools.pairwise(there)
    sides = itertools.cycle(["--before", "--after"])
    find = stage.deskhand("find", words, runs=RUNS)[0]
    select = stage.each(lambda: ["select-text", words, next(sides)], RUNS)
    return {
        "find": find,
        "select-text": select,
        "replace": stage.each(lambda: ["replace", *next(pairs)], RUNS),
    }


def writer(paragraphs):
    with Stage() as stage:
        path = documents.report(stage.desktop.home, paragraphs)
        window = stage.hand("launch", "soffice", "--", "--nologo", "--norestore", path)["window"]
        stage.hand("text", "--page", 2, "--timeout", "60s")
        stage.hand("wait", "--stable", "--idle", "2s", "--timeout", "120s")
        times = {"text": stage.deskhand("text", "role=document", "--max-output", 0, runs=RUNS)[0]}
        walk = stage.desktop.run(
            SYSTEM_PYTHON, Path(__file__).with_name("pyatspi_flow.py"), window["pid"]
        )
        # The chain of FLOWS_TO breaks off in a long document, so its time is scaled to the whole.
        walked, size = json.loads(walk), len(stage.hand("text", "role=document")["text"])
        times["pyatspi"] = walked["ms"] * size / walked["characters"]
        times |= steps(stage, f"mark{paragraphs * 2 // 3:04}")
        return finish(stage, times)


def editor(app, lines):
    with Stage() as stage:
        stage.hand("launch", app, "--", documents.source(stage.desktop.home, lines, "long.txt"))
        stage.hand("wait", f"f{lines}()", "--timeout", "60s")
        stage.hand("wait", "--stable", "--idle", "2s", "--timeout", "120s")
        return finish(stage, steps(stage, "needle"))


def finish(stage, times):
    daemon = psutil.Process(stage.hand("daemon", "status")["pid"])
    times["daemon MB"] = daemon.memory_info().rss / 1e6
    stage.hand("quit", stage.hand("window", "get")["window"]["app"], "--force")
    return times


def compare(title, small, large):
    print(title)
    for name in small:
        ratio = large[name] / small[name]
        print(f"  {name:12} {small[name]:7.0f} {large[name]:7.0f}  ratio {ratio:.1f}")


if __name__ == "__main__":
    compare("Writer, 260 and 2,600 paragraphs (31 and 307 pages)", writer(260), writer(2600))
    for app in sys.argv[1:] or ["mousepad", "featherpad"]:
        compare(f"{app}, 3,000 and 30,000 lines", editor(app, 3000), editor(app, 30_000))
