"""Checks some Python files. Usage: python3 -m bench.bench FOLDER [--print]"""
import io
import json
import sys
import time
from pathlib import Path

from pyflakes import api, reporter

sources = [(path.name, path.read_bytes()) for path in sorted(Path(sys.argv[1]).iterdir())]
messages = io.StringIO()

start = time.perf_counter()
for name, source in sources:
    print(name, api.check(source, name, reporter.Reporter(messages, messages)), file=messages)
elapsed = time.perf_counter() - start

print(messages.getvalue() if "--print" in sys.argv else json.dumps({"time_ms": elapsed * 1000}))
