"""Reads a Writer document along FLOWS_TO, timed inside its process. Takes a pid."""

import json
import sys
import time

import pyatspi


def following(node):
    flows = (
        it for it in node.getRelationSet() if it.getRelationType() == pyatspi.RELATION_FLOWS_TO
    )
    return next((it.getTarget(0) for it in flows), None)


app = next(it for it in pyatspi.Registry.getDesktop(0) if it.get_process_id() == int(sys.argv[1]))
document = pyatspi.findDescendant(app, lambda it: it.getRole() == pyatspi.ROLE_DOCUMENT_TEXT)
node = next(it for it in document if it.getRole() == pyatspi.ROLE_HEADING)
began, size = time.perf_counter(), 0
while node is not None:
    size += len(node.queryText().getText(0, -1))
    node = following(node)
print(json.dumps({"characters": size, "ms": (time.perf_counter() - began) * 1000}))
