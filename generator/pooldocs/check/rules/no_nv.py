"""A GPU program in an Apptainer container needs the option `--nv`."""

import posixpath
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.check.jobs import Job, Trace
from pooldocs.check.rules.no_gpu import needs_gpu

_NAMED_FOR_GPUS = regex(r"(?i)(?!.*cpu).*(?:torch|tensorflow|(?<![a-z])jax|cuda)")


def check(job: Job) -> Iterator[Finding]:
    for start in job.starts:
        if not start.container_at or start.session.has_driver or start.late_option:
            continue
        image_name = posixpath.basename(start.session.image or "")
        is_for_gpus = (start.env and start.env.builds) or _NAMED_FOR_GPUS.match(image_name)
        has_framework = is_for_gpus and (start.is_python or not start.words)
        if needs_gpu(start) or (job.match.wants_gpus and has_framework and "pip" not in start.words):
            message = "Without `--nv`, the container has no NVIDIA driver, so its program sees no GPU."
            yield Finding(Code.NO_NV, *start.container_at, message, "Write `--nv` before the image.")


def check_order(trace: Trace) -> Iterator[Finding]:
    for start in trace.starts:
        if start.container_at and (option := start.late_option):
            message = f"`{option}` comes after the image, so Apptainer takes it for a part of the command to run."
            fix = f"Write `{option}` before the image."
            yield Finding(Code.OPTION_AFTER_IMAGE, *start.container_at, message, fix, subject=option)
