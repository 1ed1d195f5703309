"""A trace as a flow."""

from typing import Any, NamedTuple

import yaml

from deskhand.commands.schema import FLOW_VERSION
from deskhand.engine.outline import MASK
from deskhand.flows.reading import literal
from deskhand.model.errors import DeskhandError
from deskhand.model.traces import Replay, Trace


class Export(NamedTuple):
    text: str
    steps: int
    secrets: list[str]
    notes: list[str]


def export(trace: Trace) -> Export:
    steps: list[Replay] = []
    notes: list[str] = []
    # The window that the flow will have made current by this step.
    current: str | None = None
    for number, step in enumerate(trace.steps, 1):
        if step.error and step.replay:
            if step.error.delivered == "no" or step.command in ("wait", "expect"):
                notes.append(f"step {number} ({step.command}) failed, and is left out")
                continue
            notes.append(f"step {number} ({step.command}) failed, but may have acted, and is kept")
        if not step.replay:
            continue
        if step.grab and (current is None or step.was_in != current):
            steps.append(Replay("grab", {"selector": step.grab}))
            current = step.was_in
        for it in step.replay:
            given = {}
            for key, value in it.given.items():
                if step.error and key.startswith("expect"):
                    continue
                if value is None or MASK in str(value):
                    # The flow then refuses to start, and never acts on a guess.
                    name = f"step{number}_{key}"
                    notes.append(f"step {number}'s {key} is not known: give --var {name}=VALUE")
                    given[key] = f"${{{name}}}"
                else:
                    given[key] = _literal(value)
            steps.append(Replay(it.command, given))
        if step.now_in != step.was_in or step.command in ("grab", "launch", "switch"):
            current = step.now_in
    if not steps:
        message = "the trace has no step that did anything"
        raise DeskhandError("not_found", message, "deskhand trace start", candidates=[])
    if trace.torn:
        notes.append("the trace ends in a part of a step, which is left out")
    secrets = list(dict.fromkeys(it.given["secret"] for it in steps if "secret" in it.given))
    lines = [f"version: {FLOW_VERSION}", "steps:", *(f"  - {_written(it)}" for it in steps)]
    return Export("\n".join(lines) + "\n", len(steps), secrets, notes)


def _literal(value: Any) -> Any:
    if isinstance(value, list):
        return [_literal(it) for it in value]
    return literal(value) if isinstance(value, str) else value


class _OneLine(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = None if data.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_OneLine.add_representer(str, _OneLine.represent_str)


def _written(step: Replay) -> str:
    text: str = yaml.dump(
        {step.command: step.given},
        Dumper=_OneLine,
        default_flow_style=True,
        sort_keys=False,
        allow_unicode=True,
        width=1 << 30,
    )
    return text.strip()[1:-1]
