"""Makes the test of a batch script or submit file: it is submitted from a copy of its folder."""

import os
import shlex
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from pooldocs.base.codes import Code
from pooldocs.base.files import MAX_SNIPPET, MIB
from pooldocs.base.findings import BadInput, Finding
from pooldocs.languages.escaping import language_of
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers import scheduler_of
from pooldocs.site.plain_tests.walks import plain_walk
from pooldocs.tutorial import Document, Run, Snippet, Walk

MAX_FILES, MAX_BYTES = 2_000, 200 * MIB  # in the folder of a job file
_LONGEST_RUN = 3600  # seconds


def _files_to_copy(folder: Path, shown_as: str) -> Iterator[Path]:
    """Yield the ordinary files, apart from hidden ones. A link to a file counts as that file."""
    count = size = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        for file in (Path(parent, name) for name in names if not name.startswith(".")):
            if file.is_file():
                count, size = count + 1, size + file.stat().st_size
                if count > MAX_FILES or size > MAX_BYTES:
                    limit = f"{MAX_FILES:,} files and {MAX_BYTES // MIB} MiB"
                    message = f"This job's folder is too large to copy: the limit is {limit}."
                    fix = "Put the job and its inputs into a folder of their own."
                    raise BadInput(Finding(Code.LIMIT, shown_as, 1, message, fix))
                yield file


def _copy(folder: Path, copies: Path, shown_as: str) -> Path:
    """Copy a folder once. The copy is readable for all, as a rehearsal may run as another user, and `copies` is not."""
    copy = copies / "-".join(map(str, (folder.stat().st_dev, folder.stat().st_ino)))
    if copy.exists():
        return copy
    try:
        for file in list(_files_to_copy(folder, shown_as)):
            target = copy / file.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
            target.chmod(0o755 if file.stat().st_mode & stat.S_IXUSR else 0o644)
        for parent, folders, _ in os.walk(folder):  # a job may write its log into a folder that is empty now
            folders[:] = [name for name in folders if not name.startswith(".")]
            (copy / Path(parent).relative_to(folder)).mkdir(parents=True, exist_ok=True)
            (copy / Path(parent).relative_to(folder)).chmod(0o755)
    except OSError as problem:
        shutil.rmtree(copy, ignore_errors=True)
        message = f"Cannot copy {problem.filename}: {problem.strerror}."
        raise BadInput(Finding(Code.UNREADABLE, shown_as, 1, message, "Check its permissions.")) from None
    return copy


def _named_in(text: str, folder: Path) -> Iterator[tuple[str, str]]:
    """Yield the name and text of each script in the folder that a job file names."""
    for file in sorted(folder.iterdir()):
        if file.name in text and file.is_file() and file.stat().st_size <= MAX_SNIPPET:
            own = file.read_text(errors="replace")
            if own != text and language_of(file.name, own) in ("shell", "python"):
                yield file.name, own


def walk_of_job(document: Document, pool: Pool, start: Path, copies: Path) -> Walk:
    """Return the walk that submits a job file from a copy of its folder. Raises BadInput."""
    file, text, scheduler = start / document.path, document.shown, scheduler_of(pool)
    is_job_file = "#SBATCH" in text if scheduler.REQUEST_LANGUAGE == "shell" else True
    if not (is_job_file and scheduler.has_request(text)):
        message = f"This is neither a page nor a job file for {scheduler.TITLE}, which pool {pool} uses."
        raise BadInput(
            Finding(Code.NO_WALK, document.path, 1, message, "Name a job file, or choose a pool with --pool.")
        )
    inputs = _copy(file.absolute().parent, copies, document.path)
    command = "".join(
        f"{line}\n" for line in [*pool.login_lines, f"{scheduler.SUBMITS} {shlex.quote(f'./{file.name}')}"]
    )
    step = Run(
        snippet=Snippet(document.path, "", "shell", command, command), file=document.path, line=1, timeout=_LONGEST_RUN
    )
    job = Snippet(
        document.path, file.name, scheduler.REQUEST_LANGUAGE, text, text, tuple(range(1, len(document.lines) + 1))
    )
    scripts = (Snippet(name, name, language_of(name, own), own, own) for name, own in _named_in(text, inputs))
    return plain_walk(document.path, pool, [step], inputs, (job, *scripts))
