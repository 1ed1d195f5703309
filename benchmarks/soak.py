"""Random actions from four clients, while apps are frozen, killed and covered and the daemon is
killed. Every answer is held against the app's own account.

    uv run python benchmarks/soak.py [ACTIONS] [SEED]

The seed fixes each client's choices and the order of faults, but not how they interleave.
"""

import contextlib
import json
import random
import signal
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from rig import App, Desktop, Hand, until

TOOLKITS = ("gtk3", "qt", "gtk4", "gtk3")
HANG = 60
MOST_MEGABYTES = 150
FAULTS = ("false success", "wrong target", "hang", "internal error")


class Client:
    """Works one app, so that all that happens to that app is this client's doing."""

    def __init__(self, soak, toolkit, seed):
        self.soak, self.toolkit, self.random = soak, toolkit, random.Random(seed)
        self.refs, self.killed = {}, False
        self.start_app()

    def start_app(self):
        with self.soak.starting:
            self.app = App(self.soak.desktop, self.toolkit)
        self.known, self.killed = self.state(), False
        # Old refs are kept on purpose: they must not come to mean something in the new app.
        self.outdated = set(self.refs.values())

    def state(self):
        return {key: value for key, value in self.app.state.items() if key != "barrier"}

    def plan(self):
        """A verb, its target, its other arguments, and what the app must then report."""
        known, choose = self.known, self.random.choice
        token = "".join(self.random.choices("abcXYZ09 é世", k=6)).strip() or "x"
        number, on = self.random.randrange(30), choose([True, False])
        return choose(
            [
                ("click", "Count", [], {"clicks": known["clicks"] + 1}),
                ("click", "Count", [], {"clicks": known["clicks"] + 1}),
                ("fill", "Name", [token], {"name": token}),
                ("fill", "Notes", [token], {"notes": token}),
                ("fill", "Volume", [number + 1], {"volume": number + 1}),
                ("check" if on else "uncheck", "Subscribe", [], {"subscribe": on}),
                ("select", "Items", [f"Item {number}"], {"item": f"Item {number}"}),
                ("fill", "Serial", [token], None),
                ("click", "Locked", [], None),
            ]
        )

    def step(self):
        if self.killed:
            self.start_app()
        verb, name, arguments, effect = self.plan()
        window = ["--window", f"pid={self.app.process.pid}"]
        by_ref = name in self.refs and self.random.random() < 0.6
        target = [self.refs[name]] if by_ref else [name, *window]
        via = self.random.choice(["auto", "auto", "auto", "api", "input"])
        patience = "2s" if effect else "100ms"
        answer = self.soak.run(verb, *target, *arguments, "--via", via, "--timeout", patience)
        if answer["ok"] and by_ref and target[0] in self.outdated:
            self.soak.report("wrong target", answer)
        if answer["ok"]:
            self.refs[name] = answer["data"]["target"]["ref"]
        elif by_ref:
            del self.refs[name]
        self.judge(answer, effect)

    def judge(self, answer, effect):
        def holds():
            state = {"subscribe": False, **self.state()}
            return all(state.get(key) == value for key, value in effect.items())

        if answer["ok"]:
            # An app that is killed may not have got round to a click. The answer then shows no
            # change, or only the end of the window.
            data = answer["data"]
            unseen = not (data["verified"] or data["diff"]["changed"] or data["diff"]["added"])
            unseen = unseen and answer["asked"][0] == "click"
            until(lambda: not effect or holds() or self.killed)
            if not effect or not (holds() or (self.killed and unseen)):
                self.soak.report("false success", answer, effect, self.state())
        reached = answer["ok"] or answer["error"]["delivered"] != "no"
        if reached and not answer["ok"]:
            self.work_off()
        state = self.state()
        changed = {key for key in state if state[key] != self.known.get(key)}
        allowed = set(effect or ()) if reached else set()
        if changed - allowed or state["clicks"] > self.known["clicks"] + 1:
            self.soak.report("wrong target", answer, self.known, state)
        self.known = state

    def work_off(self):
        """Wait until whatever may have been delivered has had its effect."""
        token = str(self.random.random())
        self.app.file.with_suffix(".barrier").write_text(token)
        until(lambda: self.killed or self.app.state.get("barrier") == token, HANG)

    def finish(self):
        self.work_off()
        if self.state() != self.known:
            self.soak.report("wrong target", "after the last answer", self.known, self.state())


class Soak:
    def __init__(self, desktop, actions, seed):
        self.desktop, self.hand, self.actions = desktop, Hand(desktop.env), actions
        self.random = random.Random(seed)
        self.counts, self.memory = Counter(), []
        self.done, self.starting = threading.Event(), threading.Lock()
        self.typed, self.clicked = desktop.home / "typed", desktop.home / "clicked"
        reader = ("sh", "-c", f"stty raw; cat > {self.typed}")
        desktop.spawn("xterm", "-T", "Bystander", "-geometry", "20x3+1400+1100", "-e", *reader)
        self.bystander = desktop.window("^Bystander$")
        self.clients = [Client(self, it, seed * 10 + n) for n, it in enumerate(TOOLKITS)]

    def run(self, *argv):
        self.counts["actions"] += 1
        try:
            answer = json.loads(self.hand.raw("--json", *argv, seconds=HANG).stdout)
        except subprocess.TimeoutExpired:
            answer = {"ok": False, "error": {"code": "hang", "delivered": "unknown"}}
        code = "ok" if answer["ok"] else answer["error"]["code"]
        self.counts[f"answer: {code}"] += 1
        if code in ("hang", "internal"):
            self.report(code.replace("internal", "internal error"), argv, self.hand.logs())
        return answer | {"asked": argv}

    def report(self, fault, *evidence):
        self.counts[fault] += 1
        print(fault, *evidence, file=sys.stderr, flush=True)

    def work(self, client):
        for _ in range(self.actions // len(self.clients)):
            client.step()
        client.finish()

    def disturb(self):
        last = 0
        while not self.done.wait(0.05):
            if self.counts["actions"] >= last + 25:
                last = self.counts["actions"]
                faults = [
                    self.freeze,
                    self.cover,
                    self.steal_focus,
                    self.steal_focus,
                    self.kill_app,
                ]
                # The second half is one daemon's, to show what its memory does.
                fault = self.random.choice(faults + [self.kill_daemon] * (last < self.actions / 2))
                self.counts[f"fault: {fault.__name__.replace('_', ' ')}"] += 1
                fault(self.random.choice(self.clients))
                with contextlib.suppress(psutil.Error):
                    if daemon := self.daemon():
                        self.memory.append((last, daemon.memory_info().rss / 1e6))

    def daemon(self):
        pid = self.hand("daemon", "status")["pid"]
        return pid and psutil.Process(pid)

    def freeze(self, client):
        process = client.app.process
        process.send_signal(signal.SIGSTOP)
        self.done.wait(self.random.choice([0.1, 0.5, 2.5]))
        process.send_signal(signal.SIGCONT)

    def cover(self, _):
        with self.clicked.open("a") as log:
            cover = ("-name", "Cover", "-geometry", "1500x1100+0+0", "-event", "button")
            process = self.desktop.spawn("xev", *cover, "-event", "keyboard", stdout=log)
        self.desktop.run("wmctrl", "-i", "-r", self.desktop.window("^Cover$"), "-b", "add,above")
        self.done.wait(1)
        process.terminate()
        process.wait()

    def steal_focus(self, _):
        self.desktop.run("xdotool", "windowactivate", self.bystander)

    def kill_app(self, client):
        process = client.app.process
        process.kill()
        process.wait()
        client.killed = client.app.process is process

    def kill_daemon(self, _):
        with contextlib.suppress(psutil.Error):
            if daemon := self.daemon():
                daemon.kill()

    def figures(self):
        with ThreadPoolExecutor(len(self.clients) + 1) as pool:
            disturbing = pool.submit(self.disturb)
            try:
                list(pool.map(self.work, self.clients))
            finally:
                self.done.set()
            disturbing.result()
        strays = self.clicked.read_text().count("Press event") if self.clicked.exists() else 0
        if strays or self.typed.read_text():
            self.report("wrong target", "input reached a bystander", strays, self.typed.read_text())
        late = [round(size) for at, size in self.memory if at >= self.actions * 0.6]
        return {
            **dict.fromkeys(FAULTS, 0),
            **dict(sorted(self.counts.items())),
            "daemon MB at 60%": late[0],
            "daemon MB at the end": late[-1],
            "daemon MB at most": round(max(size for _, size in self.memory)),
        }


def soak(actions, seed):
    with contextlib.closing(Desktop()) as desktop:
        return Soak(desktop, actions, seed).figures()


def is_clean(figures):
    return not any(figures[it] for it in FAULTS) and figures["daemon MB at most"] < MOST_MEGABYTES


if __name__ == "__main__":
    given = [int(word) for word in sys.argv[1:]]
    result = soak(*given, *(10_000, 1)[len(given) :])
    print(json.dumps(result, indent=1))
    sys.exit(not is_clean(result))
