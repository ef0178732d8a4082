"""Which modules of a list a word of `module load` can mean, and which is nearest if it means none."""

import difflib
import itertools
import re
from functools import lru_cache

from pooldocs.base.regex import regex
from pooldocs.pool.modules.listing import NAME, Module, ModuleList, module_family, natural_order

_COMPILER_OR_MPI = regex(
    r"gcc.*|gnu\d*|intel.*|icc.*|ifort|oneapi.*|nvhpc|nvidia|pgi|aocc|llvm|clang|cce|xl|prgenv-.*|compilers?"
    r"|toolchains?|foss(cuda)?|gfbf|.*mpi[c\d]*|.*mpich\d*|mvapich\d*"
    r"|(std|sw|soft)?env|stages|(software-?)?stack|release|20\d\d[ab]?",
    re.IGNORECASE,
)
_FILLER = (
    "module|modulefile|mod|name|version|ver|software|package|pkg|app|application|program|tool|library|lib"
    "|compiler|toolchain|dependency|category|my|your|some|another|other|different|custom|the|to|desired"
    "|required|relevant|appropriate|needed|necessary|foo|bar|baz|example|number|here|load|list|of|or|and|etc"
)
_DESCRIPTION = regex(
    rf"(?:(?:{_FILLER})s?[-_.]?)+[\dabxy]?|.*(?:module|version|name|[-_]ver)s?\d?|mpi|(?:my|your)[-_].*",
    re.IGNORECASE,
)
_UNFINISHED = regex(
    r".*(?:[-_.@]|\.\..*)|(?:.*[-_.])?[rv]?(?:x+|y+|z+|xyz|n+|(?:20)?(?:xx|yy)+[a-z]?|20\dx[a-z]?)(?:[-_.].*)?",
    re.IGNORECASE,
)


def is_compiler_or_mpi(name: str) -> bool:
    """Return whether a module is named like those that open a level of a hierarchy. This is a guess."""
    return any(map(_COMPILER_OR_MPI.fullmatch, module_family(name).split("/")))


def describes_a_module(listed: ModuleList, word: str) -> bool:
    """Return whether a word stands for a module that the reader chooses, such as `modulename` or `gcc/X.Y`."""
    if not NAME.fullmatch(word.rstrip("/")) or word.startswith(("./", "../")):
        return True
    rest = word.removeprefix(f"{known_part(listed, word)}/").split("/")
    parts = rest[-2:] if rest[-1][:1].isdigit() else rest[-1:]  # before those, `tools` or `lib` is a real category
    return any(_DESCRIPTION.fullmatch(part) or _UNFINISHED.fullmatch(part) for part in parts)


def known_part(listed: ModuleList, word: str) -> str:
    """Return the longest leading part of a name that has modules below it. It is empty if there is none."""
    while word and word not in listed.folders:
        word = word.rpartition("/")[0]
    return word


def _is_abbreviation(listed: ModuleList, word: str, name: str) -> bool:
    """Lmod takes `3.11` for `3.11-foss` and `3.11-fo` for it too. Environment Modules cuts only at a dot."""
    if not name.startswith(word) or "exact-versions" in listed.settings:
        return False
    if listed.system == "tcl":
        return name[len(word)] == "."
    return name[len(word)] in "-+_.=" or not (word[-1].isdigit() or "/" in name[len(word) :])


def _spellings(listed: ModuleList, word: str) -> list[str]:
    word = word.rstrip("/")
    spellings = [word, word.removesuffix(".lua")]
    if listed.system != "lmod" and "@" in word:
        name, _, version = word.partition("@")
        spellings.append(name if re.search("[:,]", version) else f"{name}/{version}")
    symbols = ("/default",) if listed.system == "lmod" else ("/default", "/latest")
    spellings += [module_family(each) for each in spellings if each.endswith(symbols)]
    if "ignores-case" in listed.settings:
        spellings += [_in_listed_case(listed, each) for each in spellings]
    return spellings


@lru_cache(maxsize=8)
def _by_lower_case(listed: ModuleList) -> dict[str, str]:
    return {name.lower(): name for name in (*listed.folders, *listed.modules)}


def _in_listed_case(listed: ModuleList, word: str) -> str:
    folder, slash, version = word.rpartition("/")
    names = _by_lower_case(listed)
    return names.get(word.lower()) or f"{names.get(folder.lower(), folder)}{slash}{version}"


def is_dot_file(name: str) -> bool:
    return "/." in f"/{name}"


def _needs_full_name(listed: ModuleList, module: Module, word: str) -> bool:
    """Lmod does not tell which modules are only softly hidden, so there only a dot file is sure to need its name."""
    if module.is_default or (is_dot_file(word) and listed.system != "lmod"):
        return False
    return is_dot_file(module.name) or (module.is_hidden and listed.system == "tcl")


def candidates(listed: ModuleList, word: str) -> list[Module]:
    """Return each module that a word can load, in some state of the hierarchy."""
    found: dict[str, Module] = {}
    for name in _spellings(listed, word):
        exact = listed.modules.get(name)
        siblings = listed.folders.get(name.rpartition("/")[0], ()) if exact is None or exact.after else ()
        close = [each for each in siblings if each.name != name and _is_abbreviation(listed, name, each.name)]
        others = (*listed.folders.get(name, ()), *close)
        found |= {each.name: each for each in others if not _needs_full_name(listed, each, name)}
        found |= {name: exact} if exact else {}
    return list(found.values())


def _shared_parts(first: str, second: str) -> int:
    pairs = zip(*(re.split(r"[-_./]", name.lower()) for name in (first, second)), strict=False)
    return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _nearest_version(word: str, versions: list[Module]) -> str:
    """Return the next newer version, or else the newest, among those with the most leading numbers of the word."""
    shared = {module.name: _shared_parts(word, module.name) for module in versions}
    most = max(shared.values())
    closest = [name for name, count in shared.items() if count == most]
    return next((name for name in closest if natural_order(name) > natural_order(word)), closest[-1])


@lru_cache(maxsize=8)
def _families(listed: ModuleList) -> dict[str, str]:
    """Return the families of the visible modules, by their name in lower case, and also without a category."""
    families = {module.family for module in listed if not (module.is_hidden or module.alias_of)}
    ordered = sorted(families, reverse=True)
    return {name.rpartition("/")[2].lower(): name for name in ordered} | {name.lower(): name for name in ordered}


@lru_cache(maxsize=4096)
def nearest(listed: ModuleList, word: str) -> str:
    """Return the listed module that is most like a word which loads none. It is empty if none is close."""
    recased = _in_listed_case(listed, word)
    hidden = "/.".join(recased.rsplit("/", 1))
    with_slash = re.sub(r"-(?=\d)", "/", recased, count=1)
    if exact := next(
        (name for name in (recased, hidden, with_slash) if name != word and candidates(listed, name)), None
    ):
        return exact
    has_version = bool(re.search(r"/\D?\d", word))
    family = re.split(r"/(?=\D?\d)", recased)[0]
    if not listed.versions(family):
        families, name = _families(listed), family.lower()
        close = [each for each in (name, name.rpartition("/")[2]) if each in families]
        alike = (each for each in families if each[0] == name[0] and abs(len(each) - len(name)) < 3)
        close = close or difflib.get_close_matches(name, alike, n=1, cutoff=0.85)
        parts = set(name.split("-"))  # `intel-mpi` has become `intel-oneapi-mpi`
        close = close or sorted((each for each in families if parts < set(each.split("-"))), key=len)
        if not close:
            return ""
        family = families[close[0]]
    version = word[len(re.split(r"/(?=\D?\d)", word)[0]) :]
    return _nearest_version(family + version, listed.versions(family)) if has_version else family
