"""The stage in which prose, steps and records become Markdown, labels and downloads."""

from pooldocs.publish.layout import Publication, publish

__all__ = ["Publication", "publish"]
