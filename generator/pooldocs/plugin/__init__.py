"""The MkDocs plugin: the only package that knows MkDocs."""

from pooldocs.base.memory import lasting_objects

with lasting_objects():
    from pooldocs.plugin.hooks import PooldocsPlugin

__all__ = ["PooldocsPlugin"]
