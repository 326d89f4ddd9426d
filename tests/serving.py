"""Run the workbench as its user does."""

import subprocess
import sys
from contextlib import contextmanager

import httpx2


@contextmanager
def served(folder):
    """Run `glyphwise workbench` on a free port, and give its process and a client."""
    command = [sys.executable, "-m", "glyphwise", "workbench", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            with httpx2.Client(base_url=f"{address}api/", trust_env=False, timeout=60) as client:
                yield process, client
        finally:
            process.kill()
