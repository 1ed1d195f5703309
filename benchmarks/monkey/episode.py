"""One app, from its start through a number of steps. It runs inside the sandbox.

The order comes as JSON on standard input. Each step is written out as a line of JSON, with its
answer in short and what the witnesses found.
"""

import base64
import contextlib
import faulthandler
import io
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

from monkey import catalog, checks, home, steps, tree_witness
from monkey.checks import Case, Moment
from monkey.screen_witness import Screen

from rig import Desktop, Hand, until

_CRASHES = {signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGILL, signal.SIGTRAP}
_HANG = 60
# The share of steps that use a ref from before the last step.
_UNLOOKED = 0.15
# The share of the other steps that follow at once. The rest wait until so long after the last.
_HURRIED, _CALM = 0.15, 1.5
# The share of steps after which the user turns to another window.
_INTERRUPTED = 0.04


class Episode:
    def __init__(self, desktop, order):
        self.desktop, self.order, self.app = desktop, order, catalog.APPS[order["app"]]
        self.random = random.Random(f"{self.app.name} {order['seed']}")
        planted = {"PYTHONPATH": str(Path(__file__).with_name("planted"))}
        fault = planted | {"PLANTED_FAULT": order["fault"]} if order.get("fault") else {}
        self.hand = Hand(desktop.env | fault, order["program"])
        self.screen = Screen(desktop.env["DISPLAY"])
        self.chooser = steps.Chooser(self.random, self.ask, order.get("verbs"))
        self.process = desktop.spawn(*self.app.argv)
        self.asked, self.shown = [], {}
        self.stirred_at = 0

    def run(self, *argv):
        try:
            return json.loads(self.hand.raw("--json", *argv, seconds=_HANG).stdout)
        except subprocess.TimeoutExpired:
            return {"ok": False, "error": {"code": "hang", "message": "", "delivered": "unknown"}}

    def ask(self, *argv, wants=None):
        answer = self.run(*argv)
        self.asked.append((argv, answer))
        return (
            answer.get("error", {}).get("details", {}).get(wants) if wants else answer.get("data")
        )

    def look(self):
        """A snapshot of the current window, or of another if that has gone."""
        answer = self.run("snapshot")
        if not answer["ok"] and (windows := until(self.screen.windows, 3)):
            if answer["error"]["code"] == "app_unresponsive":
                self.run("wait", "--stable", "--timeout", "30s")
            answer = self.run("snapshot", "--window", f"id={windows[-1].id}")
        return answer.get("data")

    def start(self):
        def is_up():
            windows = self.screen.windows()
            if not windows or not self.run("grab", f"id={windows[-1].id}")["ok"]:
                return False
            is_still = self.run("wait", "--stable", "--idle", "1s", "--timeout", "10s")["ok"]
            return is_still and [it.id for it in windows] == [it.id for it in self.screen.windows()]

        assert until(self.screen.windows, 120), self.desktop.errors.read_text()[-1000:]
        until(is_up, 40)
        self.run("window", "move", "20,10")
        # deskhand puts the pointer back, and over the app that would light things up.
        self.desktop.run("xdotool", "mousemove", "1279", "899")

    def choose(self, snapshot):
        return self.chooser.next(snapshot, len(self.screen.windows()) > 1)

    def play(self):
        self.start()
        script = self.order.get("script")
        snapshot = None
        for number in range(self.order["actions"]):
            faulthandler.dump_traceback_later(2 * _HANG, exit=True)
            step = steps.Step(*script[number]) if script else None
            if not script and snapshot and self.random.random() < _UNLOOKED:
                step = self.choose(snapshot)._replace(looks=False)
            if (not step or step.looks) and (script or self.random.random() > _HURRIED):
                time.sleep(max(self.stirred_at + _CALM - time.monotonic(), 0))
            if not step or step.looks or not step.target or not snapshot:
                if not (snapshot := self.look()):
                    break
                step = step if script else self.choose(snapshot)
            yield self.take(step, snapshot)
            if not script and self.random.random() < _INTERRUPTED:
                self.desktop.run("xdotool", "windowactivate", self.screen.bystander)
                self.run("wait", "--stable", "--idle", "400ms", "--timeout", "2s")
                self.stirred_at = time.monotonic()
            if self.process.poll() is not None:
                break

    def _element(self, step, snapshot):
        if not step.target:
            return None
        role, name, nth = step.target
        same = steps.namesakes(snapshot["elements"], role, name)
        # A script may name what is no longer there, and deskhand is then left to refuse.
        gone = {"ref": "@x0", "role": role, "name": name, "states": ["disabled"], "bounds": None}
        element = (same[nth] if nth < len(same) else gone) | {"twins": len(same) > 1}
        return element if step.looks else element | {"bounds": None}

    def take(self, step, snapshot):
        screen, element = self.screen, self._element(step, snapshot)
        before = Moment.now(screen)
        is_calm = time.monotonic() >= self.stirred_at + _CALM
        case = Case(step.argv, element, snapshot["window"], before, is_calm)
        if element and (thing := tree_witness.match(before.things, element, before.windows)):
            case.thing, case.box = thing, thing.box(before.windows)
        found = [*self._renumbering(case), *self._asked_wrongly()]
        was_alive = self.process.poll() is None
        screen.presses()
        began = time.monotonic()
        case.answer = self.run(*(element["ref"] if it == steps.TARGET else it for it in step.argv))
        case.seconds, case.presses = time.monotonic() - began, screen.presses()
        if case.verb != "text":
            self.stirred_at = time.monotonic()
        for check in checks.ALL:
            # The object may have gone, and then there is nothing to ask.
            with contextlib.suppress(tree_witness.Unanswered):
                found += check(case, screen)
        # A launcher script may hide how its app has ended.
        has_vanished = case.error.get("code") == "app_unresponsive" and not screen.windows()
        if was_alive and (has_vanished or -(self.process.poll() or 0) in _CRASHES):
            found.append(("crash", self.desktop.errors.read_text()[-300:]))
        _learn(snapshot, case)
        return self._record(step, case, found)

    def _asked_wrongly(self):
        asked, self.asked = self.asked, []
        for argv, answer in asked:
            if answer.get("error", {}).get("code") in ("internal", "hang"):
                yield "internal", f"{argv}: {answer['error']['message']}"

    def _renumbering(self, case):
        """A ref stays with its object for as long as that shows under the same name."""
        if case.thing:
            old = self.shown.get(case.element["ref"])
            self.shown[case.element["ref"]] = case.thing
            living = {it.accessible: it for it in case.before.things}
            if old and old.name and case.thing.name and old.name != case.thing.name:
                if (now := living.get(old.accessible)) and now.name == old.name:
                    yield "ref", f"it has moved from {old.name!r} to {case.thing.name!r}"

    def _record(self, step, case, found):
        record = {
            "step": step,
            "window": case.window["title"],
            "enabled": step.looks
            and bool(case.element)
            and "disabled" not in case.element["states"],
            "code": case.error.get("code", "ok"),
            "said": case.error.get("message") or case.data.get("route"),
            "verified": case.data.get("verified"),
            "seconds": round(case.seconds, 2),
            "witnessed": sorted(case.witnessed),
            "findings": found,
        }
        if found or case.error:
            record["answer"] = case.answer
        if any(kind == "internal" for kind, _ in found):
            record["log"] = self.hand.logs()[-2000:]
        if found or (case.error and self.order.get("pictures")):
            both = case.before.picture.crop((0, 0, 2 * 1280, 900))
            both.paste(self.screen.picture(), (1280, 0))
            both.save(data := io.BytesIO(), "JPEG", quality=60)
            record["picture"] = base64.b64encode(data.getvalue()).decode()
        return record


def _learn(snapshot, case):
    """What an answer shows of an element is what its ref means from then on."""
    diffs = [
        case.data.get("diff"),
        case.data.get("earlier"),
        case.error.get("details", {}).get("diff"),
    ]
    told = {it["ref"]: it for diff in diffs if diff for it in (*diff["added"], *diff["changed"])}
    for element in snapshot["elements"]:
        now = told.get(element["ref"], element)
        element.update(name=now["name"], states=now["states"])


def main():
    order = json.load(sys.stdin)
    with contextlib.closing(Desktop(size="1280x900", **catalog.ENVIRONMENT)) as desktop:
        os.environ.update(desktop.env)
        home.furnish(desktop.home)
        for record in Episode(desktop, order).play():
            print(json.dumps(record), flush=True)


if __name__ == "__main__":
    main()
