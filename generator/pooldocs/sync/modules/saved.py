"""Reads what `module avail` and `module spider` print, terse or not, from Lmod and from Environment Modules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.pool.modules import Module, ModuleList, module_family
from pooldocs.pool.modules.listing import NAME, UNKNOWN_TARGET
from pooldocs.pool.modules.names import is_dot_file

_HEADING = re.compile(r"-+ (?P<wide>.*?[^-\s].*?)(?: \(via (?P<via>.*)\))? -+|(?P<terse>(?:[/~]|global/user).*):")
_ENTRY = re.compile(r"([^\s(<{]+)((?: *(?:\([^()]*\)|<[^<>]*>|\{[^{}]*\}))*)(?: +|$)")
_ALIAS = re.compile(r"(\S+) +-> +(\S+)")
_LONG_ENTRY = re.compile(r"(\S+) +(?:(\S+) +)?\d{4}/\d\d/\d\d +[\d:]+")
SPIDER_TITLE = "The following is a list of the modules"
_SPIDER_ENTRY = re.compile(r"(\S+): (\S.*)")
_END = re.compile(r"Where:|Key:|Use \"module |If the avail list |Module defaults are |These extensions |Names marked ")
_SIGN_OF_LMOD = re.compile(r"(?m)^\s*(?:Where:|Use \"module spider\"|[\w.][^\s:]*/\s*$|\S+\(@\S+\))|\((?:\w+,)*D[,:)]")
_SIGN_OF_TCL = re.compile(r"(?m)^\s*Key:|\S\((?:\w+:)*default[:)]|\(@\)|- Package/Alias -|\(via ")
_LEVEL = re.compile(r"(?i)\b(?:core|compiler|moduledeps|dependent)\b|/MPI/")
_HOME = re.compile(r"~.*|/(?:[\w.-]+/){0,2}?(?:u?homes?\d*|users?)/(?:users/)?([^/]+)(?:/.*)?", re.IGNORECASE)
_SHARED_HOME = re.compile(r"apps?|soft.*|sw|module.*|share.*|opt|local|groups?|.*admin|spack|easybuild|hpc.*|public")
_OTHER_OUTPUT = (
    (r"(?m)^\s*(?:--More--.*|lines \d+-\d+.*|\[\.\.\.\]|\.\.\.)$", "cut short"),
    (r"(?m)^\s*Currently Loaded Module", "the output of `module list`"),
    (r"(?m)^\s+Versions:$|This module can be loaded directly|You will need to load all", "about one package only"),
    (r"(?m)^\s*\S+ +\(\d+\)(?:  |$)", "the output of `module overview`"),
    (r"Lmod has detected the following error|(?m:^ERROR: Unable to locate)", "an error of the module system"),
)
_HOW_TO_SAVE = "Give sync the file that `module -t spider > FILE 2>&1` writes, or `module -t avail` likewise."


@dataclass(frozen=True)
class ModulesSeen:
    source: str
    modules: ModuleList
    private: tuple[str, ...] = ()  # the folders that were left out, because they are a user's own


@dataclass
class ModuleFolder:
    """The modules that are shown below one heading."""

    path: str = ""
    via: tuple[str, ...] = ()
    modules: list[Module] = field(default_factory=list)


def _entries(name: str, notes: str) -> Iterator[Module]:
    """Yield a module and its symbolic versions. `notes` is what follows its name, such as `(D:stable) <H>`."""
    if not NAME.fullmatch(name):
        return
    if alias := re.search(r"\(@(\S*)\)", notes):
        yield Module(name, alias_of=alias[1] or UNKNOWN_TARGET)
        return
    symbols = [word for group in re.findall(r"\((.*?)\)", notes) for word in re.split("[,:]", group)]
    tags = {*symbols, *(word for group in re.findall("<(.*?)>", notes) for word in group.split(":"))}
    marks = {
        "default": {"D", "default"} & tags,
        "hidden": "H" in tags or is_dot_file(name),
        "sticky": {"S", "sS"} & tags,
    }
    yield Module(name, frozenset(mark for mark, applies in marks.items() if applies))
    for symbol in symbols:
        is_property = symbol.isalpha() and len(symbol) < 3
        if not (is_property or symbol == "default") and NAME.fullmatch(other := f"{module_family(name)}/{symbol}"):
            yield Module(other, alias_of=name)


def _modules_on(line: str) -> Iterator[Module]:
    """Return the modules on a line. Columns must be two spaces apart or hold versions, so a sentence gives none."""
    if alias := _ALIAS.match(line):
        pairs = _ALIAS.findall(line) if line.count("->") > 1 else [alias.groups()]
        yield from (Module(name, alias_of=target) for name, target in pairs if NAME.fullmatch(name))
    elif long := _LONG_ENTRY.fullmatch(line):
        yield from _entries(long[1], f"({long[2] or ''})")
    else:
        entries = _ENTRY.findall(line)
        is_sentence = re.search(r"[^\s)>] [^\s(<]", line) and 2 * sum("/" in name for name, _ in entries) < len(entries)
        yield from (module for entry in ([] if is_sentence else entries) for module in _entries(*entry))


def folders_in(text: str) -> list[ModuleFolder]:
    """Return the sections of `module avail`. The first has whatever stands above the first heading."""
    folders, is_open = [ModuleFolder()], True
    for line in map(str.strip, text.splitlines()):
        if heading := _HEADING.fullmatch(line):
            is_open = "module extensions" not in line
            via = tuple(name for name in (heading["via"] or "").split(" > ") if NAME.fullmatch(name))
            folders.append(ModuleFolder(heading["wide"] or heading["terse"], via))
        elif _END.match(line):
            is_open = False
        elif is_open and len(line) < 2000:
            folders[-1].modules += _modules_on(line)
    return folders


def merged(modules: Iterable[Module]) -> list[Module]:
    """Return one module for each name. It needs nothing loaded first if any of its modulefiles needs nothing."""
    by_name: dict[str, Module] = {}
    for module in modules:
        first = by_name.setdefault(module.name, module)
        if first is not module:
            after = tuple(sorted({*first.after, *module.after})) if first.after and module.after else ()
            marks = (first.marks | module.marks) - ({"hidden"} - (first.marks & module.marks))
            alias_of = min(first.alias_of, module.alias_of)
            loads = {*first.loads, *module.loads, first.alias_of, module.alias_of} - {"", alias_of}
            by_name[module.name] = Module(module.name, marks, after, tuple(sorted(loads)), alias_of)
    return list(by_name.values())


def _spider_modules(text: str) -> Iterator[Module]:
    """Yield the modules that `module spider` lists. It cuts a line that is too long, and ends it with three dots."""
    for line in text.partition(SPIDER_TITLE)[2].splitlines():
        if entry := _SPIDER_ENTRY.fullmatch(line.strip()):
            family, names = entry[1], [name.strip() for name in entry[2].split(",")]
            own = [name for name in names if NAME.fullmatch(name) and f"{name}/".startswith(f"{family}/")]
            marks = frozenset(["more-versions"] if names[-1] == "..." else [])
            yield from (Module(name, marks) for name in own or [f"{family}/default"] * (names == ["..."]))


def _is_private(folder: str) -> bool:
    home, own = _HOME.fullmatch(folder), Path.home()
    is_below_own = own != Path("/") and Path(folder).is_relative_to(own)
    return is_below_own or "privatemodules" in folder or bool(home and not _SHARED_HOME.fullmatch(home[1] or ""))


def _refuse_other_output(text: str, typed: list[str], file: str, others: Iterable[tuple[str, str]]) -> None:
    names = [word for word in typed[1:] if not word.startswith("-")][1:]
    is_filtered = names or {"-d", "--default", "-L", "--latest"} & set(typed)
    causes = [what for pattern, what in others if re.search(pattern, text)]
    if causes or is_filtered:
        message = f"This is {causes[0] if causes else 'only a part of the modules'}, so sync cannot use it."
        raise BadInput(Finding(Code.WRONG_OUTPUT, file, 1, message, _HOW_TO_SAVE))


def _typed_words(command: str) -> list[str]:
    """Return the words of the `module avail` or `module spider` that was typed at a prompt, without redirections."""
    found = re.search(r"\b(?:module|ml)(?: +-\S+)* +(?:av\w*|spider)\b(?:(?! (?:module|ml) |\d?>)[^|>&;])*", command)
    return found[0].split() if found else []


def read(text: str, command: str, file: str) -> ModulesSeen | None:
    """Read a listing of modules, or return None for the output of another program. Raises BadInput.

    `command` is what was typed at the prompt, if that was saved too."""
    if SPIDER_TITLE in text:
        _refuse_other_output(text, [], file, _OTHER_OUTPUT[:1])
        return ModulesSeen(file, ModuleList.of(merged(_spider_modules(text)), "lmod", ["saved"]))
    typed = _typed_words(command)
    top, *folders = folders_in(text)
    folders = [folder for folder in folders if folder.modules]
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    names = [line for line in lines if "/" in line and " " not in line]
    is_bare_list = not folders and bool(typed or len(names) * 2 > len(lines))
    has_versions = any("/" in module.name for folder in (folders or [top]) for module in folder.modules)
    is_listing = has_versions and bool(folders or is_bare_list)
    if is_listing or typed or re.search(r"(?i)\bmodule", text):
        _refuse_other_output(text, typed, file, _OTHER_OUTPUT)
    if not is_listing:
        return None
    system = "lmod" if _SIGN_OF_LMOD.search(text) else "tcl" if _SIGN_OF_TCL.search(text) else ""
    is_whole = "spider" in typed or (is_bare_list and system == "lmod" and not typed) or any(f.via for f in folders)
    settings = ["saved"] if is_whole else ["saved", "incomplete"]
    if not is_whole and any(_LEVEL.search(folder.path) for folder in folders):
        settings.append("hierarchy")
    top.modules = [module for module in top.modules if module.alias_of or is_bare_list]
    private = [folder.path for folder in folders if _is_private(folder.path)]
    modules = (
        module._replace(after=(folder.via,)) if folder.via else module
        for folder in (top, *folders)
        for module in (() if folder.path in private else folder.modules)
    )
    return ModulesSeen(file, ModuleList.of(merged(modules), system, settings), tuple(private))
