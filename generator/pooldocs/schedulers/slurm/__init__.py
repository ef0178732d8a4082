"""Slurm, as a `Scheduler`."""

from typing import Any

TITLE = "Slurm"
LOGIN = "login node"
MANAGER = "controller"
REQUEST_LANGUAGE = "shell"


def check_pool(pool: Any) -> Any:
    return []


def has_request(text: str) -> bool:
    return False


def fence(pool: Any, env: Any, model: Any) -> Any:
    return ""


request_lines = fence


def __getattr__(name: str) -> Any:
    raise AttributeError(f"Slurm's {name} is not written yet")
