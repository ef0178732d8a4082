"""The stage in which a template yields prose and steps, once for each walk. It never sees a record."""

from pooldocs.expand.pages import expand

__all__ = ["expand"]
