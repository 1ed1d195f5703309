"""Choosing the next step from what a snapshot shows. A step can be replayed in another run."""

import re
from typing import NamedTuple

TARGET = "{}"
_WORDS = ["tea", "Blue lamp", "plum 42", "naïve café", "a-b_c.d", "世界", "O'Neil & Co", "7"]
_KEYS = ["tab", "shift+tab", "down", "up", "right", "home", "end", "ctrl+a", "ctrl+z"]
# These would end the episode, or open a browser or a printer that is not there.
_ENDING = re.compile(
    r"quit|exit|^close( (all )?windows?)?$|minimi[sz]e|full ?screen|online|website|home ?page|"
    r"donat|report|translate this|get involved|release notes|contents|handbook|manual|^help$|faq",
    re.I,
)
_ITEMS = ("listitem", "treeitem", "tab")
_LISTS = ("list", "tree", "table", "tablist")


class Step(NamedTuple):
    argv: list
    # The role and name of the element that stands in for TARGET, and which of its namesakes it is.
    target: list | None = None
    # Whether a snapshot is taken first.
    looks: bool = True

    def __str__(self):
        role, name, nth = self.target or ("", "", 0)
        selector = f"'role={role} name=\"{name}\" index={nth}'"
        return " ".join(
            selector if it == TARGET else repr(it) if " " in it else it for it in self.argv
        )


def namesakes(elements, role, name):
    return [it for it in elements if (it["role"], it["name"]) == (role, name)]


def _on(elements, element, verb, *rest):
    role, name = element["role"], element["name"]
    nth = namesakes(elements, role, name).index(element)
    return Step([*verb.split(), TARGET, *map(str, rest)], [role, name, nth])


class Chooser:
    def __init__(self, random, ask, verbs=None):
        """`ask` runs a command that only reads, and gives its data or None."""
        self._random, self._ask, self._verbs = random, ask, verbs

    def next(self, snapshot, has_owner):
        """Without another window to go back to, a dialog is not closed."""
        while True:
            step = self._any(snapshot, has_owner)
            if step and (not self._verbs or step.argv[0] in self._verbs):
                return step

    def _any(self, snapshot, has_owner):
        random, elements = self._random, snapshot["elements"]
        in_dialog, dice = has_owner and elements[0]["role"] == "dialog", random.random()
        if in_dialog and dice < 0.14:
            return Step(["dialog", "cancel" if dice < 0.11 else "accept"])
        if dice > 0.86:
            return self._untargeted(snapshot, has_owner or elements[0]["role"] != "dialog")
        by_role = {}
        for it in elements:
            if "disabled" not in it["states"] or random.random() < 0.05:
                is_final = _ENDING.search(it["name"])
                if it["name"] in ("Close", "Cancel", "OK"):
                    is_final = not has_owner
                if not is_final and it["ref"][1] not in "wxi":
                    by_role.setdefault(it["role"], []).append(it)
        if not by_role:
            return Step(["press", "escape"])
        # Rare kinds of control get their turn beside a hundred buttons.
        (role,) = random.choices([*by_role], [len(it) ** 0.4 for it in by_role.values()])
        element = random.choice(by_role[role])
        step = self._for(elements, element)
        if step and step.argv[0] != "perform" and random.random() < 0.25:
            step.argv.extend(["--via", "input"])
        return step

    def _untargeted(self, snapshot, may_close):
        random, bounds = self._random, snapshot["window"]["bounds"]
        size = f"{random.randrange(700, 1100)}x{random.randrange(500, 760)}"
        is_main = snapshot["elements"][0]["role"] == "window" and bounds
        commands = [
            ["press", random.choice(_KEYS)],
            ["press", "escape" if may_close else "tab"],
            ["scroll", random.choice(["down", "up", "top", "bottom"])],
            ["window", "move", f"{random.randrange(120)},{random.randrange(80)}"],
            ["window", "resize", size] if is_main else ["press", "tab"],
            ["text"],
        ]
        return Step(random.choices(commands, [4, 2, 3, 1, 1, 2])[0])

    def _for(self, elements, element):
        random, role, states = self._random, element["role"], element["states"]
        inside = [it for it in elements if it["parent"] == element["ref"] and it["name"]]
        word = random.choice(_WORDS)
        if role == "menu" and element["name"] and random.random() < 0.8:
            return self._menu(element) if element["depth"] <= 2 else None
        if role == "textbox" and "readonly" not in states:
            if re.fullmatch(r"\d+(\.\d+)? ?%?", element["value"] or ""):
                word = str(random.randrange(1, 4))
            old = re.findall(r"[a-z]{4,}", element["value"] or "")
            options = [("fill", word)] * 3 + [("clear",), ("focus",), ("click",), ("select-all",)]
            options += [("type --into", word)] * 2
            if old and "multiline" in states:
                phrase = random.choice(old)
                options += [("select-text --in", phrase), ("replace --in", phrase, word)] * 2
            if "focused" in states and random.random() < 0.2:
                return Step([random.choice(["paste", "type"]), word])
        elif role in ("checkbox", "switch"):
            options = [("check",), ("uncheck",), ("toggle",), ("click",)]
        elif role == "radio":
            options = [("check",), ("click",)]
        elif role in ("spinbutton", "slider"):
            now = re.match(r"-?\d+", element["value"] or "")
            options = [("fill", int(now[0] if now else 0) + random.choice([-1, 1, 2, 10]))]
        elif role == "combobox":
            return self._drop_down(elements, element)
        elif role in _LISTS and (items := [it for it in inside if it["role"] in _ITEMS]):
            options = [("select", random.choice(items)["name"])]
        elif {"expanded", "collapsed"} & set(states):
            options = [("expand",), ("collapse",), ("click",)]
        elif role in ("listitem", "treeitem", "cell", "row"):
            options = [("click",)] * 4 + [("right-click",), ("double-click",), ("scroll-to",)]
            options += (
                [("fill", word)] * 4 if role == "cell" and element["value"] is not None else []
            )
            if random.random() < 0.05 and (others := [it for it in elements if it["role"] == role]):
                box = random.choice(others)["bounds"] or element["bounds"]
                options = [("drag", f"{box['x'] + 5},{box['y'] + 5}")] if box else options
        elif element["ref"][1] in "blmo" and (element["name"] or role != "menu"):
            is_in_form = role == "button" and elements[0]["role"] == "dialog"
            options = [("click",)] * 9 + [("hover",)] + [("focus",)] * is_in_form
            actions = (
                self._ask("get", "actions", element["ref"]) if random.random() < 0.04 else None
            )
            if actions and actions["value"]:
                options = [("perform", actions["value"][0])]
        else:
            return None
        return _on(elements, element, *random.choice(options))

    def _menu(self, element):
        path = element["name"]
        for _ in range(3):
            listed = self._ask("menu", "list", path) or {"items": []}
            items = [it for it in listed["items"] if not _ENDING.search(it["name"])]
            if not (items := [it for it in items if "disabled" not in it["states"]]):
                break
            item = self._random.choice(items)
            path += f" > {item['name']}"
            if not item["submenu"]:
                return Step(["menu", path])
        return None

    def _drop_down(self, elements, element):
        # Asked for an option that it lacks, deskhand names those that it has.
        offered = self._ask("select", element["ref"], "?", wants="candidates")
        if not offered:
            return _on(elements, element, "click")
        if self._random.random() < 0.15:
            return _on(elements, element, self._random.choice(["expand", "click"]))
        return _on(elements, element, "select", self._random.choice(offered)["name"])
