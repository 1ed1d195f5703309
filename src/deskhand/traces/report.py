"""A trace as one page, which has no script and loads nothing."""

import base64
import html
import time
from importlib import resources
from pathlib import Path

from deskhand.commands.core import lines
from deskhand.commands.core.recording import tracefile
from deskhand.model.quoting import escape
from deskhand.model.traces import Picture, Step, Trace

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_KINDS = {"+": "added", "-": "removed", "~": "changed"}
_DELIVERED = {"no": "nothing reached the app", "yes": "it reached the app"}
_LONGEST_VALUE = 300


def page(trace: Trace, folder: Path) -> str:
    steps, began = trace.steps, trace.header.started
    failed = sum(bool(it.error) for it in steps)
    facts = [
        time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(began)),
        f"{len(steps)} step{'s' * (len(steps) != 1)}",
        f"{failed} failed",
        f"{_duration(sum(it.seconds for it in steps))} in commands",
        *[f"{len(trace.holes)} missing"] * bool(trace.holes),
    ]
    longest = max((it.seconds for it in steps), default=0) or 1
    timeline = "".join(
        f'<a href="#step-{number}" class="{_state(it)}"><b>{number}</b><span>{_title(it)}</span>'
        f"<time>{_duration(it.seconds)}</time>"
        f'<i style="width:{it.seconds / longest:.1%}"></i></a>'
        for number, it in enumerate(steps, 1)
    )
    sections = _holes(trace, 0) + "".join(
        _section(number, it, began, folder) + _holes(trace, number)
        for number, it in enumerate(steps, 1)
    )
    style = resources.files(__package__).joinpath("report.css").read_text("utf-8")
    title = f"Trace of session {_text(trace.header.session)}"
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{title}</title><style>{style}</style>"
        f"<header><h1>{title}</h1><p>{' · '.join(facts)}</p></header>"
        f'<nav aria-label="Timeline">{timeline}</nav>'
        f"<main>{sections or '<p>No command was recorded.</p>'}</main></html>\n"
    )


def _holes(trace: Trace, after: int) -> str:
    return "".join(
        f'<section class="failed"><p class="error">The trace is not whole: {_text(str(it))}.</p>'
        "</section>"
        for it in trace.holes
        if it.after == after
    )


def _section(number: int, step: Step, began: float, folder: Path) -> str:
    parts = [
        f"<h2><b>{number}</b> <code>{_title(step)}</code>"
        f"<time>at {step.started - began:.1f} s, took {_duration(step.seconds)}</time></h2>"
    ]
    if error := step.error:
        delivered = _DELIVERED.get(error.delivered, "it may have reached the app")
        parts.append(
            f'<p class="error"><b>{_text(error.code)}</b>: {_text(error.message)} ({delivered})'
            f"<br>try: {_text(error.hint)}</p>"
        )
    shown = [f"<div>{_text(line)}</div>" for line in step.output]
    for line in lines.diff(step.diff) if step.diff else ():
        shown.append(f'<div class="{_KINDS.get(line[0], "")}">{_text(line)}</div>')
    if shown:
        parts.append(f'<div class="output">{"".join(shown)}</div>')
    if figures := "".join(_figure(it, number, folder) for it in step.pictures):
        parts.append(f'<div class="pictures">{figures}</div>')
    return f'<section id="step-{number}" class="{_state(step)}">{"".join(parts)}</section>'


def _figure(picture: Picture, number: int, folder: Path) -> str:
    if not (path := tracefile.picture(folder, picture.file)):
        return ""
    area, mark = picture.area, ""
    if (it := picture.target) and area.width and area.height:
        mark = (
            f'<mark title="target" style="left:{(it.x - area.x) / area.width:.2%};'
            f"top:{(it.y - area.y) / area.height:.2%};width:{it.width / area.width:.2%};"
            f'height:{it.height / area.height:.2%}"></mark>'
        )
    data = base64.b64encode(path.read_bytes()).decode()
    return (
        f"<figure><figcaption>{picture.when}</figcaption><div>"
        f'<img alt="The window {picture.when} step {number}" src="data:image/png;base64,{data}">'
        f"{mark}</div></figure>"
    )


def _title(step: Step) -> str:
    words = [step.command]
    for key, value in step.given.items():
        text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
        text = text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"
        word = text if text[:1] == "@" and text[1:].isalnum() else lines.word(text)
        words.append(key if value is True else f"{key}={word}")
    return _text(" ".join(words))


def _state(step: Step) -> str:
    return "failed" if step.error else "ok"


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def _text(text: str) -> str:
    return html.escape(escape(text))
