"""A template must not name a framework version that the inventory does not pin."""

from collections.abc import Iterator, Sequence

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed
from pooldocs.check.allow import how_to_allow
from pooldocs.check.context import Text
from pooldocs.pool import catalog

_RELEASE = r"[ =`*v-]{1,4}([012]\.\d{1,2}(?:\.\d{1,2})?)\b"
_VERSIONS = {
    catalog.TORCH: regex(rf"(?i)\b(?:py)?torch{_RELEASE}|\b([12]\.\d{{1,2}}\.\d)(?=\+cu)"),
    catalog.TENSORFLOW: regex(rf"(?i)\btensorflow(?:\[[\w-]+\])?{_RELEASE}"),
    catalog.JAX: regex(rf"(?i)\bjax(?:\[[\w-]+\])?{_RELEASE}"),
}
_VARIANT = regex(r"\bcu\d{3}\b")
_DIGIT = regex(r"\d")


def _unpinned(line: str, builds: Sequence[catalog.Build]) -> Iterator[tuple[str, str]]:
    """Yield each version in the line that no build has, with the template name to print in its place."""
    for framework, pattern in _VERSIONS.items():
        for found in pattern.finditer(line):
            version = found[found.lastindex or 0]
            releases = (f"{build.release}." for build in builds if build.framework == framework)
            if not any(release.startswith(f"{version}.") for release in releases):
                yield f"{framework.name} {version}", "env.build.release"
    for variant in _VARIANT.findall(line):
        if all(build.variant != variant for build in builds):
            yield variant, "env.build.variant"


def check(text: Text) -> Iterator[Finding]:
    """A text that cannot print the pin may name any version. The rule `installs` judges its install lines."""
    if not text.document.is_template:
        return
    builds = [build for pool in text.pools for env in pool.environments for build in env.builds]
    for number, line in enumerate(text.document.shown.split("\n"), 1):
        for version, name in _unpinned(line, builds) if _DIGIT.search(line) else ():
            pins = f"The pins are {listed(build.title for build in builds)}." if builds else "Nothing is pinned."
            message, fix = f"This names {version}. {pins}", f"Print `{name}`. {how_to_allow(Code.STALE_PIN)}"
            yield Finding(Code.STALE_PIN, text.document.path, number, message, fix, subject=version)
