"""The package's version, for the build. It counts the commits, since `pip install -U` skips a version that it has."""

import shutil
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).parent.parent


def version() -> str:
    if not ((REPOSITORY / ".git").exists() and shutil.which("git")):
        return "0.2.0"
    count = subprocess.run(["git", "rev-list", "--count", "HEAD"], cwd=REPOSITORY, capture_output=True, text=True)
    return f"0.2.{count.stdout.strip() or 0}"
