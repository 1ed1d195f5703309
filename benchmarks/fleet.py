"""Rows a minute and memory a desktop for `run --each`, with Mousepad.

uv run python benchmarks/fleet.py [ROWS] [PARALLEL]
"""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

FLOW = """steps:
  - launch: mousepad
  - fill: [role=textbox, "Dear ${name}"]
  - expect: {target: role=textbox, value: "Dear ${name}"}
  - get: [value, role=textbox]
"""


def megabytes(home, driver):
    """Proportional set size of all but the driver: workers, daemons, desktops and apps."""
    total, apps = 0, 0
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.pid != driver and process.environ().get("HOME", "").startswith(home):
                total += process.memory_full_info().pss
                apps += process.name() == "mousepad"
    return total / 1e6, apps


def main(rows=12, parallel=2):
    with tempfile.TemporaryDirectory() as home:
        Path(home, "flow.yaml").write_text(FLOW)
        Path(home, "rows.csv").write_text("name\n" + "".join(f"n{it}\n" for it in range(rows)))
        env = {"PATH": os.environ["PATH"], "HOME": home, "XDG_RUNTIME_DIR": home, "LANG": "C.UTF-8"}
        line = [
            Path(sys.executable).with_name("deskhand"),
            "run",
            "flow.yaml",
            "--each",
            "rows.csv",
        ]
        began, peaks, loads = time.monotonic(), [], []
        run = subprocess.Popen([*line, "--parallel", str(parallel)], cwd=home, env=env)
        while run.poll() is None:
            total, apps = megabytes(home, run.pid)
            peaks += [total / parallel] * (apps == parallel)
            loads.append(os.getloadavg()[0])
            time.sleep(0.5)
        minutes = (time.monotonic() - began) / 60
    if run.returncode:
        sys.exit("a row failed")
    memory = f"{max(peaks):.0f} MB a desktop" if peaks else "memory not sampled"
    print(f"{rows / minutes:.1f} rows a minute, {memory}, load {statistics.mean(loads):.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
