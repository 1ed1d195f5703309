"""A pytest plugin that writes the docs' table of controls from the routes that the tests saw."""

from collections import defaultdict
from pathlib import Path

TOOLKITS = {
    "gtk3": "GTK 3",
    "gtk4": "GTK 4.8",
    "gtk4new": "newest GTK 4",
    "qt": "Qt 6",
    "chromium": "Chromium",
    "firefox": "Firefox",
    "devtools": "DevTools",
}
START, END = "<!-- routes -->\n", "<!-- /routes -->\n"


class RouteTable:
    def __init__(self, page):
        self.page, self.routes = Path(page), defaultdict(dict)

    def pytest_runtest_logreport(self, report):
        words = report.nodeid.partition("[")[2].removesuffix("]").split("-")
        if {"sway", "gnome"} & set(words):
            return
        toolkit = next((word for word in words if word in TOOLKITS), None)
        for key, value in report.user_properties if report.when == "call" else ():
            if key == "route":
                self.routes[value[0]][toolkit] = value[1] if report.passed else "fails"

    def pytest_sessionfinish(self):
        columns = [it for it in TOOLKITS if any(it in row for row in self.routes.values())]
        rows = [["control", *map(TOOLKITS.get, columns)], ["---"] * (len(columns) + 1)]
        for control, row in sorted(self.routes.items()):
            rows.append([control, *(row.get(toolkit) or "-" for toolkit in columns)])
        head, _, rest = self.page.read_text().partition(START)
        table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
        self.page.write_text(head + START + table + END + rest.partition(END)[2])
