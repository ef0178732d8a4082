"""A Markdown extension that fails. The plugin takes it out of the configuration before any page is converted.

Zensical ignores a plugin that it does not know and would publish the raw templates, but it does load extensions.
"""

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor


class _Refusal(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        raise RuntimeError(
            "These pages are templates, and the pooldocs plugin did not run. "
            "Build with MkDocs and `plugins: [pooldocs]`, or run `pooldocs render DIR` and build DIR."
        )


class Guard(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        md.preprocessors.register(_Refusal(md), "pooldocs_guard", 1000)


def makeExtension() -> Guard:
    return Guard()
