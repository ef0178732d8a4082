"""Draws a step's recorded output as a plot."""


def plot_svg(output: str, title: str) -> str | None:
    """None if the output holds no series."""
    return None
