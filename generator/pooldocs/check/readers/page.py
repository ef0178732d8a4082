"""The part that the readers of Markdown and reStructuredText share. It separates code and comments from prose."""

import html
import re
import textwrap
from collections.abc import Sequence

from pooldocs.base.regex import regex
from pooldocs.check.readers.transcripts import PROMPT, SUBMIT_COMMAND, examples_in
from pooldocs.tutorial import CodeBlock, Document, Example, Include

CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "code-cell", "code-tab", "prompt", "parsed-literal")
INCLUDE_DIRECTIVES = ("include", "literalinclude", "mdinclude")

_DIRECTIVE_OPTION = regex(r"\s*:[\w-]+:(?:\s|$)")
_BEGINS_CODE = regex(r"\s*(?:#! */|#SBATCH +-|s(?:run|batch|alloc) +-)")
_BEGINS_INDENTED_CODE = regex(r"\s{4,}(?:module +[a-z]+ |ml |(?:uv |python3? -m )?pip3? install )")
_HIGHLIGHT_MARK = regex(r"\s*// *highlight-[\w-]+\s*")  # Docusaurus does not show such a line
_TABLE_FROM_A_FILE = regex(r"csv-table(?:::|\}).*(?:\n *:[\w-]+:.*){0,12}?\n *:file: *(\S+)")
_SPAN = regex(r"(?<!`)(`{1,3})([^`\n]{1,500})\1(?!`)|<(code|tt|kbd)\b[^<>\n]{0,200}>(.{1,500}?)</\3>")
_REQUEST_IN_A_SPAN = regex(r"(?:\$ )?((?:#SBATCH |s(?:run|batch|alloc) +-|--(?:gres|gpus|part|qos|constraint)).*)")
_MODULE_IN_A_SPAN = regex(r"(?:\$ )?((?:module +(?:load|add|swap|switch|use|restore)|ml) +\S.*)")


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def unmarked(text: str) -> str:
    """Return HTML as plain text. A name in angle brackets that is no usual tag is a placeholder, and stays."""
    return html.unescape(re.sub(r"</?(?:pre|code|span|b|i|em|strong|a|font|td|tr|br|div)\b[^<>\n]{0,300}>", "", text))


class PageReader:
    """Collects a page's examples, includes and prose. An index counts the lines from 0."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.written = path, tuple(text.split("\n"))
        self.lines = [line.expandtabs(4).replace("\xa0", " ") for line in self.written]
        self.shown, self.prose = list(self.lines), list(self.lines)
        self.blocks: list[range] = []
        self.code: list[CodeBlock] = []
        self.examples: list[Example] = []
        self.includes: list[Include] = []

    def end_of_indented(self, start: int, indent: int) -> int:
        """Return the index after the run of lines, from `start` on, that are indented by more than `indent`."""
        end = start
        for index in range(start, len(self.lines)):
            if self.lines[index].strip():
                if indent_of(self.lines[index]) <= indent:
                    break
                end = index + 1
        return end

    def add_code(self, opener: int, start: int, body: Sequence[str], label: str = "") -> None:
        """`start` is the index of the body's first line, and `opener` that of the line which announces it."""
        self.prose[start : start + len(body)] = [""] * len(body)
        self.blocks.append(range(opener + 1, start + len(body) + 1))
        body = ["" if _HIGHLIGHT_MARK.fullmatch(line) else line for line in body]
        dedented = textwrap.dedent("\n".join(body)).split("\n")
        self.code.append(CodeBlock(opener + 1, start + 1, tuple(dedented)))
        self.examples += examples_in(self.path, [line.rstrip() for line in dedented], start + 1, label.lower())

    def add_directive(self, opener: int, name: str, argument: str, body: Sequence[str]) -> None:
        """Read a Sphinx or MyST directive for code or an include. Its options stand above its content."""
        if name in INCLUDE_DIRECTIVES:
            target = argument or next((line.strip() for line in body if line.strip()), "")
            if not target.startswith("<"):  # one of docutils' own files
                self.includes.append(Include(opener + 1, target, is_exact=True))
            return
        options = next((n for n, line in enumerate(body) if not _DIRECTIVE_OPTION.match(line)), len(body))
        texts = [line.strip() for line in body]
        if texts[:1] == ["---"] and "---" in texts[1:] and not argument.startswith(("yaml", "yml")):
            options = texts.index("---", 1) + 1  # MyST also takes the options as YAML
        self.add_code(opener, opener + 1 + options, body[options:], argument.partition(" ")[0])

    def hide(self, start: int, end: int) -> None:
        self.shown[start:end] = self.prose[start:end] = [""] * (end - start)

    def read_bare_code(self, index: int) -> int | None:
        """Read code that has no fence or directive, and return the index after it.

        It is recognized by its first line, since lists and notes are indented too."""
        line, indent = self.lines[index], indent_of(self.lines[index])
        is_prompted = line.lstrip().startswith("$ ") or (indent and PROMPT.match(line))
        follows_text = index > 0 and self.prose[index - 1].strip() and indent_of(self.prose[index - 1]) >= indent
        is_code = (
            _BEGINS_CODE.match(line) or _BEGINS_INDENTED_CODE.match(line) or (indent and SUBMIT_COMMAND.match(line))
        )
        if not (is_prompted or (is_code and not follows_text)):
            return None
        end = index + 1
        while end < len(self.lines) and self._continues_bare_code(end, indent):
            end += 1
        self.add_code(index, index, self.lines[index:end])
        return end

    def _continues_bare_code(self, index: int, indent: int) -> bool:
        line = self.lines[index]
        if not line.strip():
            return indent >= 4
        return indent_of(line) >= indent and not line.lstrip().startswith(("```", "~~~", "===", "!!!", ".. "))

    def _read_spans(self, index: int) -> None:
        for span in _SPAN.finditer(self.prose[index]):
            text = (span[2] or unmarked(span[4])).strip()
            if request := _REQUEST_IN_A_SPAN.fullmatch(text) or _MODULE_IN_A_SPAN.fullmatch(text):
                self.examples.append(Example(self.path, index + 1, request[1] + "\n", "shell", has_blanks=True))
            elif SUBMIT_COMMAND.match(text):
                self.examples.append(Example(self.path, index + 1, text + "\n", "submit", has_blanks=True))

    def document(self) -> Document:
        for index, line in enumerate(self.prose):
            if "`" in line or "</" in line:
                self._read_spans(index)
        shown, prose = "\n".join(self.shown), "\n".join(self.prose)
        for table in _TABLE_FROM_A_FILE.finditer(prose) if "csv-table" in prose else ():
            self.includes.append(Include(prose.count("\n", 0, table.end()) + 1, table[1], is_exact=True))
        found = tuple(self.blocks), tuple(sorted(self.examples, key=lambda each: each.line)), tuple(self.includes)
        return Document(self.path, self.written, shown, prose, *found, tuple(self.code))
