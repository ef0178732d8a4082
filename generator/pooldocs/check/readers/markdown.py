"""Finds the code, comments and includes in the Markdown of MkDocs, MyST, Jekyll and GitHub.

These disagree about indentation, so a fence counts wherever it stands: in a list, a quotation, a note or a tab.
"""

import re

from pooldocs.base.regex import regex
from pooldocs.check.readers.page import CODE_DIRECTIVES, INCLUDE_DIRECTIVES, PageReader, unmarked
from pooldocs.check.readers.rst import read_rst
from pooldocs.tutorial import Include

_FENCE = regex(r"(?P<margin>[ >]*+(?:(?:[-*+:]|\d{1,3}[.)]) ++)?)(?P<fence>`{3,}+|~{3,}+|:{3,}+) *+(?P<info>[^`]*)")
_DIRECTIVE = regex(r"\{([a-z][\w:-]*)\} *(.*)")
_LABEL = regex(r"[{:. ]*+([\w+-]*+)(?!=)")
_CHUNKS = ("bash", "sh", "r", "python", "julia", "mermaid")  # braces around these make code, in Quarto and R Markdown
_SNIPPET = regex(r"""[ >]*+-++8<-++(?: +["'](.+)["'])?\s*""")
_SECTION = regex(r"(?::[\w,-]*)+$")
_INCLUDE = regex(
    r"""\{%-?\s*+include(?:[-_]markdown|_relative)?\s++["']?([^\s"'%]+)|\{!-?\s*+(?:include\s++)?([\w./-]+)\s*+-?!\}"""
)
_RAW_CODE = regex(  # in HTML, Jekyll and Hugo
    r"<pre\b[^<>]{0,300}>|\{%-? *highlight +(?P<label>\w+)[^%]{0,100}%\}"
    r"|\{\{[<%] *(?P<shortcode>highlight|command|terminal|code[\w-]*)\b[^{}]{0,200}(?<!/)[>%]\}\}"
)
_END_OF_RAW_CODE = regex(
    r"</pre>|\{%-? *endhighlight *-?%\}|\{\{[<%] */ *(?:highlight|command|terminal|code[\w-]*) *[>%]\}\}"
)
_COMMENT = regex(r"<!--|\{%-? *comment *-?%\}")
_END_OF_COMMENT = regex(r"-->|\{%-? *endcomment *-?%\}")
_ONE_LINE_COMMENT = regex(r" *(?:% |\[[^]]{1,20}\]: +(?:#|<>) )")


class _MarkdownReader(PageReader):
    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text)
        self.open_notes: list[str] = []  # the fences of the MyST directives around this line
        self.never_closed: set[re.Pattern[str]] = set()

    def find(self, closer: re.Pattern[str], start: int) -> int | None:
        if closer not in self.never_closed:
            for index in range(start, len(self.lines)):
                if closer.search(self.lines[index]):
                    return index
        self.never_closed.add(closer)
        return None

    def read_snippet_lines(self) -> None:
        """Take out the `--8<--` lines, which pymdownx.snippets obeys inside fences too."""
        in_list = False
        for index, line in enumerate(self.lines):
            snippet = _SNIPPET.fullmatch(line) if "8<" in line else None
            if snippet and not snippet[1]:
                in_list = not in_list
            elif snippet or (in_list and re.fullmatch(r"\s*[\w./:-]+\s*", line)):
                target = _SECTION.sub("", snippet[1] if snippet else line.strip())
                self.includes.append(Include(index + 1, target, is_exact=False))
                self.lines[index] = re.sub(r"[^ >].*", "...", line)

    def read_fence(self, index: int, opener: re.Match[str]) -> int | None:
        fence, info = opener["fence"], opener["info"].strip()
        if not info and self.open_notes[-1:] == [fence]:
            self.open_notes.pop()
            return index + 1
        directive = _DIRECTIVE.fullmatch(info)
        name = directive[1] if directive and directive[1] not in _CHUNKS else ""
        if name and name not in (*CODE_DIRECTIVES, *INCLUDE_DIRECTIVES, "eval-rst"):
            self.open_notes.append(fence)
            return index + 1
        if fence.startswith(":") and not name:
            return None
        end = self.find(re.compile(rf"^[ >]*+{fence}{fence[0]}*+ *$"), index + 1)
        if end is None:
            return None
        quotation = re.compile(r"(?: *> ?)?" * min(opener["margin"].count(">"), 8))
        body = [quotation.sub("", line, count=1) for line in self.lines[index + 1 : end]]
        if name == "eval-rst":
            read_rst(self, index + 1, end)
        elif directive and name:
            self.add_directive(index, name, directive[2], body)
        else:
            label = _LABEL.match(info)
            self.add_code(index, index + 1, body, label[1] if label else "")
        self.prose[index] = self.prose[end] = ""
        return end + 1

    def read_raw_code(self, index: int, opener: re.Match[str]) -> int | None:
        if (end := self.find(_END_OF_RAW_CODE, index)) is None:
            return None
        text = "\n".join(self.lines[index : end + 1])[opener.end() :]
        code = _END_OF_RAW_CODE.split(text, maxsplit=1)[0].split("\n")
        if opener["shortcode"] and any(map(_FENCE.fullmatch, code)):  # it only groups fences
            return None
        code = ["" if line.startswith("(out)") else line for line in code]  # the output in a shortcode `command`
        body = code if opener["label"] or opener["shortcode"] else [unmarked(line).replace("\n", " ") for line in code]
        self.add_code(index, index, body, opener["label"] or "")
        return end + 1

    def read_comment(self, index: int, opener: re.Match[str]) -> int | None:
        if (end := self.find(_END_OF_COMMENT, index)) is None:
            return None
        before, after = self.lines[index][: opener.start()], _END_OF_COMMENT.split(self.lines[end], maxsplit=1)[1]
        self.hide(index, end + 1)
        self.shown[index] = self.prose[index] = before
        self.shown[end] = self.prose[end] = self.shown[end] + after
        return end + 1

    def read_line(self, index: int) -> int | None:
        """Return the index of the next line to read, or None if that is the line below."""
        line = self.lines[index]
        if opener := _FENCE.fullmatch(line):
            return self.read_fence(index, opener)
        if (comment := _COMMENT.search(line)) and line.count("`", 0, comment.start()) % 2 == 0:
            return self.read_comment(index, comment)
        if (raw := _RAW_CODE.search(line)) and line.count("`", 0, raw.start()) % 2 == 0:
            return self.read_raw_code(index, raw)
        if end := self.read_bare_code(index):
            return end
        if _ONE_LINE_COMMENT.match(line):
            self.hide(index, index + 1)
        return None

    def read_includes(self) -> None:
        """Find the includes of Jekyll, markdown-include and include-markdown. Some span several lines."""
        text, line, counted_to = "\n".join(self.shown), 1, 0
        for found in _INCLUDE.finditer(text):
            line, counted_to = line + text.count("\n", counted_to, found.start()), found.start()
            if not text.endswith("`", 0, found.start()):
                self.includes.append(Include(line, found[1] or found[2], is_exact=False))


def read_markdown(path: str, text: str) -> PageReader:
    page = _MarkdownReader(path, text)
    page.read_snippet_lines()
    index = 0
    while index < len(page.lines):
        index = (page.lines[index].strip() and page.read_line(index)) or index + 1
    page.read_includes()
    return page
