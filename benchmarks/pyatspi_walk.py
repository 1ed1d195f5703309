"""A bare walk that reads only role, name and state, timed inside its process. Takes a pid."""

import json
import sys
import time

import pyatspi


def walk(node):
    node.getRole(), node.name, node.getState()
    return 1 + sum(walk(child) for child in node if child)


apps = pyatspi.Registry.getDesktop(0)
app = next(app for app in apps if app.get_process_id() == int(sys.argv[1]))
began = time.perf_counter()
nodes = walk(app)
print(json.dumps({"nodes": nodes, "ms": (time.perf_counter() - began) * 1000}))
