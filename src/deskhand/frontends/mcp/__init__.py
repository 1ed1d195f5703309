"""The Model Context Protocol server."""

import os

# The library loads, as it is imported, whatever OpenTelemetry plug-ins these name. They are set for
# other programs, and apps still get them, from the copy of the environment that was made earlier.
for _name in [it for it in os.environ if it.startswith("OTEL_")]:
    del os.environ[_name]
