"""Reads the GPU code in one ELF file. Only headers are read, and those are never compressed.

The section `.nv_fatbin` is a sequence of bundles, one for each source file. A bundle has an entry for each target. The
file cannot be trusted, so each offset and size is checked against the part that contains it.
"""

import io
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

from pooldocs.pool import catalog

ELF_MAGIC = b"\x7fELF"
MAX_ENTRIES = 500_000  # NVIDIA's largest library has about 7,000
MAX_SECTIONS = 200_000

_ELF_HEADER = struct.Struct("<4xBB10xHH20xQ10xHHH")
_SECTION = struct.Struct("<II16xQQI20x")
_BUNDLE = struct.Struct("<4s2xHQ")
_ENTRY = struct.Struct("<H2xIQ8xHHI8xQ")
_SECTION_NAME = b".nv_fatbin\0"
_BUNDLE_MAGIC = b"\x50\xed\x55\xba"
_PROCESSORS = {21: "ppc64le", 62: "x86_64", 183: "aarch64"}
_PREFIXES = {1: "compute", 2: "sm"}  # the key is an entry's kind; other kinds are only input for a linker
_SUFFIXES = {1 << 20: "a", 1 << 21: "f"}  # the key is one of an entry's flags
_MOST_PADDING = 256
_NO_BITS = 8  # the type of a section that takes no room, as in a file of debugging symbols
_PROGRAM_OR_LIBRARY = (2, 3)


class Damaged(Exception):
    """A file cannot be read. The message completes a sentence that begins with the file's name."""


@dataclass
class Binary:
    arch: str | None = None  # the processors that it is built for
    bundles: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # how many bundles have each target, such as `sm_80`
    ptx_version: tuple[int, int] | None = None  # the newest version of PTX in it

    @property
    def targets(self) -> list[str]:
        return catalog.sorted_targets(self.counts)


@dataclass(frozen=True)
class _Region:
    """A part of a file, outside which nothing can be read."""

    file: IO[bytes]
    start: int
    size: int

    def part(self, offset: int, size: int, what: str) -> "_Region":
        if offset + size > self.size:
            raise Damaged(f"breaks off before the end of {what}")
        return _Region(self.file, self.start + offset, size)

    def read(self, offset: int, size: int) -> bytes:
        """Read this many bytes, or fewer at the end of the region."""
        self.file.seek(self.start + min(offset, self.size))
        return self.file.read(max(min(size, self.size - offset), 0))

    def unpack(self, layout: struct.Struct, offset: int, what: str) -> tuple[Any, ...]:
        data = self.read(offset, layout.size)
        if len(data) < layout.size:
            raise Damaged(f"breaks off before the end of {what}")
        return layout.unpack(data)


def _code_sections(whole: _Region, table_at: int, count: int, names_index: int) -> Iterator[_Region]:
    what = "its table of sections"
    # The first row holds the count and the index if they need more than 16 bits.
    *_, real_count, real_names_index = whole.unpack(_SECTION, table_at, what)
    count, names_index = count or real_count, real_names_index if names_index == 0xFFFF else names_index
    if not names_index < count <= MAX_SECTIONS:
        raise Damaged("has a table of sections that makes no sense")
    table = whole.part(table_at, count * _SECTION.size, what)
    rows = [table.unpack(_SECTION, index * _SECTION.size, what) for index in range(count)]
    _, _, names_at, names_size, _ = rows[names_index]
    names = whole.part(names_at, names_size, "the names of its sections")
    if not any(row[0] for row in rows) or any(row[0] >= names.size for row in rows):
        raise Damaged("has lost the names of its sections")
    for name_at, kind, offset, size, _ in rows:
        if kind != _NO_BITS and names.read(name_at, len(_SECTION_NAME)) == _SECTION_NAME:
            yield whole.part(offset, size, "its GPU code")


def _bundles(section: _Region) -> Iterator[_Region]:
    """Yield the part of each bundle that holds its entries. A linker may put a few zeros between two bundles."""
    offset = 0
    while ahead := section.read(offset, _MOST_PADDING):
        offset += len(ahead) - len(ahead.lstrip(b"\0"))
        if offset == section.size:
            return
        magic, header_size, size = section.unpack(_BUNDLE, offset, "its GPU code")
        if magic != _BUNDLE_MAGIC or header_size < _BUNDLE.size or not size:
            raise Damaged("has other bytes in the middle of its GPU code")
        yield section.part(offset + header_size, size, "its GPU code")
        offset += header_size + size


def _entries(bundle: _Region) -> Iterator[tuple[str | None, tuple[int, int]]]:
    """Yield each entry's target, and the version of its format."""
    offset = 0
    while offset < bundle.size:
        kind, header_size, size, minor, major, capability, flags = bundle.unpack(_ENTRY, offset, "a piece of GPU code")
        if header_size < _ENTRY.size or (kind in _PREFIXES and not 10 <= capability <= 999):
            raise Damaged("has other bytes in the middle of its GPU code")
        bundle.part(offset + header_size, size, "a piece of GPU code")
        suffix = next((letter for flag, letter in _SUFFIXES.items() if flags & flag), "")
        yield f"{_PREFIXES[kind]}_{capability}{suffix}" if kind in _PREFIXES else None, (major, minor)
        offset += header_size + size


def _count(bundles: Iterator[_Region], binary: Binary) -> None:
    entries = 0
    for bundle in bundles:
        targets = set()
        for target, version in _entries(bundle):
            entries += 1
            if entries > MAX_ENTRIES:
                raise Damaged(f"has more than the limit of {MAX_ENTRIES:,} pieces of GPU code")
            if target:
                targets.add(target)
            if target and target.startswith("compute"):
                binary.ptx_version = max(version, binary.ptx_version or version)
        binary.bundles += 1
        binary.counts.update(targets)


def read_binary(file: IO[bytes]) -> Binary:
    """Read the targets of an ELF file, or raise Damaged."""
    whole = _Region(file, 0, file.seek(0, io.SEEK_END))
    if whole.read(0, len(ELF_MAGIC)) != ELF_MAGIC:
        raise Damaged("does not begin as a library does" if whole.size else "is empty")
    width, order, kind, machine, table_at, row_size, count, names_index = whole.unpack(_ELF_HEADER, 0, "its header")
    if width not in (1, 2) or order not in (1, 2):
        raise Damaged("has a header that makes no sense")
    if (width, order) != (2, 1) or kind not in _PROGRAM_OR_LIBRARY or machine not in _PROCESSORS:
        return Binary()  # CUDA exists only for these kinds of file
    if not table_at or row_size != _SECTION.size:
        raise Damaged("has no table of sections")
    binary = Binary(_PROCESSORS[machine])
    sections = _code_sections(whole, table_at, count, names_index)
    _count((bundle for section in sections for bundle in _bundles(section)), binary)
    return binary
