"""The table of finding codes. Each code also has a file with its explanation and examples in explanations/.

A released code keeps its name and its severity.
"""

# A row has one line, however long.
# ruff: noqa: E501

from enum import StrEnum
from typing import Literal, NamedTuple, Self

Severity = Literal["error", "warning"]

_INPUT = "Files and the inventory"
_BUILDS = "Builds, GPUs and drivers"
_PAGES = "Pages and snippets"
_SERIES = "The packaged series"
_PLAIN = "Plain docs"
_JOBS = "Submit files and batch scripts"
_CWL = "CWL"
_SYNC = "Reading the pool"
_TESTS = "Test runs and records"


class _Row(NamedTuple):
    severity: Severity
    topic: str
    summary: str
    allowable: bool  # a comment `pooldocs: allow CODE` switches it off
    per_walk: bool  # a snippet is rendered for each GPU model, and such findings on one line count as one


def _error(topic: str, summary: str, allowable: bool = False, per_walk: bool = False) -> _Row:
    return _Row("error", topic, summary, allowable, per_walk)


def _warning(topic: str, summary: str, per_walk: bool = False) -> _Row:
    return _Row("warning", topic, summary, True, per_walk)


class Code(StrEnum):
    row: _Row

    def __new__(cls, name: str, row: _Row) -> Self:
        code = str.__new__(cls, name)
        code._value_, code.row = name, row
        return code

    # fmt: off
    UNREADABLE = "unreadable", _error(_INPUT, "A file cannot be opened, or is not UTF-8 text")
    UNWRITABLE = "unwritable", _error(_INPUT, "A file could not be written")
    EXISTS = "exists", _error(_INPUT, "A command would overwrite files, so it wrote nothing")
    LIMIT = "limit", _error(_INPUT, "The input is larger than one of the [limits](performance.md#limits)")
    NO_INVENTORY = "no-inventory", _error(_INPUT, "The folder has no inventory")
    TWO_INVENTORIES = "two-inventories", _error(_INPUT, "The folder has both `inventory.yml` and `inventory.yaml`")
    NO_PAGES = "no-pages", _error(_INPUT, "There is no page to check or to publish")
    YAML = "yaml", _error(_INPUT, "The file is not one valid YAML document")
    NEWER_FORMAT = "newer-format", _error(_INPUT, "A later release of pooldocs wrote this inventory")
    DUPLICATE_KEY = "duplicate-key", _error(_INPUT, "A key or a host is listed twice")
    UNKNOWN_KEY = "unknown-key", _error(_INPUT, "A key is misspelt or in the wrong place")
    MISSING_KEY = "missing-key", _error(_INPUT, "A required key is missing")
    EMPTY_KEY = "empty-key", _error(_INPUT, "A key has no value")
    BAD_VALUE = "bad-value", _error(_INPUT, "A value has the wrong form or unit, or contradicts another value")
    DUPLICATE_UUID = "duplicate-uuid", _error(_INPUT, "Two GPUs have the same UUID")
    WRONG_CAPABILITY = "wrong-capability", _error(_INPUT, "A GPU's compute capability contradicts the catalog")

    NO_KERNEL = "no-kernel", _error(_BUILDS, "No environment has code for one of the GPUs, or an install line gives a build without that code")
    CPU_BUILD = "cpu-build", _error(_BUILDS, "The pinned build has no CUDA code at all")
    OLD_DRIVER = "old-driver", _error(_BUILDS, "The driver is too old for the GPU or for the build")
    NEW_DRIVER = "new-driver", _error(_BUILDS, "The driver no longer supports this generation of GPU")
    DRIVER_CONFLICT = "driver-conflict", _error(_BUILDS, "The GPUs of one host need different kernel modules")
    WRONG_ARCH = "wrong-arch", _error(_BUILDS, "No environment is built for a host's processors, and the tutorials have no other GPU to use")
    OLD_GLIBC = "old-glibc", _error(_BUILDS, "A host's C library is too old for the build")
    WRONG_PYTHON = "wrong-python", _error(_BUILDS, "The pinned build does not exist for the environment's Python")
    NO_FENCE = "no-fence", _error(_BUILDS, "No GPU constraint can keep jobs off a GPU, because a usable GPU looks the same")
    UNSHARED_HOME = "unshared-home", _error(_BUILDS, "An environment is in the home folder, which the pool's workers cannot see")
    UNKNOWN_BUILD = "unknown-build", _warning(_BUILDS, "The catalog does not know for certain which GPUs a build has code for")
    UNKNOWN_CARD = "unknown-card", _warning(_BUILDS, "A GPU model is not in the catalog, and has no `capability`")
    UNKNOWN_DRIVER = "unknown-driver", _warning(_BUILDS, "A host with GPUs has no `driver`, or has a driver that may be too old for its GPU")
    PTX_ONLY = "ptx-only", _warning(_BUILDS, "The build has no machine code for a GPU, so at best it starts slowly there")
    CAVEAT = "caveat", _warning(_BUILDS, "A build has code for a GPU, but a part of it is known to fail there", per_walk=True)
    UNSERVED_PLATFORM = "unserved-platform", _warning(_BUILDS, "No environment is built for the processors or the make of GPU of some hosts")
    UNUSED_ENVIRONMENT = "unused-environment", _warning(_BUILDS, "An environment runs on no GPU of its pool")
    UNFIT_IMAGE = "unfit-image", _warning(_BUILDS, "An example names a container image that fails on one of its GPUs")
    REPLACES_PIN = "replaces-pin", _warning(_BUILDS, "An install line replaces the pinned build with another", per_walk=True)
    NO_TORCH = "no-torch", _error(_BUILDS, "`wheels --inspect` cannot open the path, or finds no package or library there")
    DAMAGED_LIBRARY = "damaged-library", _warning(_BUILDS, "A library is damaged, so its GPU code is not known")
    STALE_INSTALLED = "stale-installed", _warning(_BUILDS, "An environment's `installed` was read before its pin changed, so it is not used")
    OLD_SCHEDULER = "old-scheduler", _error(_BUILDS, "This release of HTCondor cannot do what the inventory describes")
    UNKNOWN_VERSION = "unknown-version", _warning(_BUILDS, "The inventory lacks a version that a check needs")

    TEMPLATE = "template", _error(_PAGES, "A template has a Jinja mistake, an unknown name or a bad argument, or needs a value that the inventory lacks")
    NOT_RENDERED = "not-rendered", _warning(_PAGES, "A page is written as a template, but the option `pages` does not name it")
    NO_SNIPPET = "no-snippet", _error(_PAGES, "A page uses a snippet that does not exist")
    BAD_PATH = "bad-path", _error(_PAGES, "A path leads out of `snippets/`, or out of the docs")
    UNWRITABLE_VALUE = "unwritable-value", _error(_PAGES, "A value cannot be quoted safely at this place in a snippet", per_walk=True)
    SYNTAX = "syntax", _error(_PAGES, "A snippet is not valid Python, shell or YAML", per_walk=True)
    SHELLCHECK = "shellcheck", _warning(_PAGES, "ShellCheck warns about a shell snippet")
    STALE_MODEL = "stale-model", _warning(_PAGES, "The text names a GPU model that no pool offers")
    STALE_PIN = "stale-pin", _warning(_PAGES, "The text names a version of a framework, or a CUDA variant such as `cu118`, that is not pinned")
    LOGIN_WORK = "login-work", _warning(_PAGES, "A step loads an environment or installs packages on a login host that forbids it")
    TYPED_CODE = "typed-code", _warning(_PAGES, "A tutorial has a code block that does not come from a snippet")
    UNUSED_SNIPPET = "unused-snippet", _warning(_PAGES, "No page uses this snippet")

    NO_BLOCK = "no-block", _error(_SERIES, "A page extends a page of the series, and has an unknown block or text outside any block")
    NO_SERIES = "no-series", _error(_SERIES, "A command or a page needs the series, and the site does not use it")
    SAME_ADDRESS = "same-address", _error(_SERIES, "A page of the site has the same address as a page of the series")
    CHANGED_ORIGINAL = "changed-original", _warning(_SERIES, "The series has changed a page, block or snippet that the site replaces")
    DAMAGED_LOCK = "damaged-lock", _warning(_SERIES, "`series.lock` cannot be read, so no override is compared with its original")

    STALE_PARTITION = "stale-partition", _warning(_PLAIN, "The text names a partition that no pool has")
    RETIRED_NAME = "retired-name", _warning(_PLAIN, "The text names a host, QOS or feature that the inventory lists as retired")
    WRONG_ROW = "wrong-row", _warning(_PLAIN, "A row of a typed table or of pasted `sinfo` output disagrees with the inventory")
    STALE_TABLE = "stale-table", _warning(_PLAIN, "A table that `fill` writes is out of date")
    BAD_MARK = "bad-mark", _error(_PLAIN, "A mark for `fill` or `test` is incomplete, or names something that pooldocs does not know")
    STALE_MODULE = "stale-module", _warning(_PLAIN, "An example loads a module that is gone. With a whole module list, this is an error")
    BAD_ALLOW = "bad-allow", _warning(_PLAIN, "An `allow` comment names a code that does not exist")
    BAD_BASELINE = "bad-baseline", _error(_PLAIN, "The baseline is missing or damaged, or is another kind of file")
    NO_INCLUDE = "no-include", _warning(_PLAIN, "A page includes a file that does not exist, or a symbolic link leads to nothing")

    BAD_REQUEST = "bad-request", _error(_JOBS, "A request has a bad line, option, expression or unit", per_walk=True)
    NO_MATCH = "no-match", _error(_JOBS, "No host can run the job", allowable=True, per_walk=True)
    REFUSED = "refused", _error(_JOBS, "With `--ask`, the real scheduler refuses the request", allowable=True)
    NO_ANSWER = "no-answer", _warning(_JOBS, "With `--ask`, the scheduler, the nodes or a folder are out of reach")
    MISSING_PATH = "missing-path", _error(_JOBS, "With `--ask`, a path below a storage area does not exist", allowable=True)
    WRONG_CARD = "wrong-card", _error(_JOBS, "The job can get an excluded GPU, or a GPU on which its environment fails", per_walk=True)
    STEP_TOO_LARGE = "step-too-large", _error(_JOBS, "An `srun` inside a job asks for more than the job has", allowable=True)
    UNEXPANDED_VARIABLE = "unexpanded-variable", _warning(_JOBS, "An `#SBATCH` line has a variable or `~`, which sbatch does not expand")
    NO_GPU = "no-gpu", _warning(_JOBS, "The job computes on a GPU, and asks for none")
    OPTION_AFTER_IMAGE = "option-after-image", _error(_JOBS, "An Apptainer command has `--nv` after the image, where it is not read", allowable=True)
    NO_NV = "no-nv", _warning(_JOBS, "The job starts a GPU program with Apptainer, without `--nv`")
    MISSING_MODULE = "missing-module", _error(_JOBS, "An example loads a module without the modules that must be loaded first", allowable=True)
    MISSING_FILE = "missing-file", _error(_JOBS, "The job needs a file that the page neither saves nor makes", allowable=True)
    UNKNOWN_COMMAND = "unknown-command", _warning(_JOBS, "A submit command or an option is not known")
    REPEATED_COMMAND = "repeated-command", _warning(_JOBS, "A command or an option is given twice, and the second replaces the first")
    IGNORED_COMMAND = "ignored-command", _warning(_JOBS, "A command or an option has no effect at this place", per_walk=True)
    DIVIDED_MEMORY = "divided-memory", _warning(_JOBS, "A memory constraint is compared with one share of a GPU, and so refuses a GPU that is large enough")
    SAME_CARD_TWICE = "same-card-twice", _warning(_JOBS, "The job asks for two GPUs, and can get two shares of one")
    NEVER_STARTS = "never-starts", _warning(_JOBS, "`require_gpus` tests `Id`, so the worker refuses the job after it is matched")
    NOT_CHECKED = "not-checked", _warning(_JOBS, "The inventory lacks a fact that is needed to check this", per_walk=True)
    NO_BINDINGS = "no-bindings", _warning(_JOBS, "HTCondor's Python bindings are missing, so no submit file was matched")
    DEFAULT_PARTITION = "default-partition", _warning(_JOBS, "A Slurm job names no partition, and may not fit the default one")
    NO_ACCOUNT = "no-account", _warning(_JOBS, "The pool requires an account, and the job names none")
    MISSING_JOB_LINE = "missing-job-line", _warning(_JOBS, "The job lacks one of the pool's `job_lines`")
    NO_PARTITION = "no-partition", _warning(_JOBS, "A Slurm host with GPUs is in no partition, or no partition is open to ordinary users")

    OLD_CWLTOOL = "old-cwltool", _error(_CWL, "The pool's cwltool is too old for `cwltool:CUDARequirement`")
    CWL_FIELD = "cwl-field", _error(_CWL, "A field of `cwltool:CUDARequirement` is missing, is not quoted, or belongs to another release")
    CWL_NAMESPACE = "cwl-namespace", _error(_CWL, "`$namespaces` does not map `cwltool` to `http://commonwl.org/cwltool#`")
    CWL_UNMET = "cwl-unmet", _error(_CWL, "A CWL tool needs a higher CUDA version or compute capability than one of the GPUs has")

    TRUNCATED = "truncated", _error(_SYNC, "The saved output is cut short")
    SAVED_ERROR = "saved-error", _error(_SYNC, "The saved output holds an error message")
    NO_HOSTS = "no-hosts", _error(_SYNC, "The output is empty, or lists no host or GPU")
    WRONG_OUTPUT = "wrong-output", _error(_SYNC, "The output has a form that `sync` does not read")
    BAD_OUTPUT = "bad-output", _error(_SYNC, "A line or value is damaged, or the file holds several outputs")
    WRONG_POOL = "wrong-pool", _error(_SYNC, "The output is from another scheduler than the pool has")
    WRONG_HOST = "wrong-host", _error(_SYNC, "The inventory has a GPU with this UUID on another host")
    WHICH_CARD = "which-card", _warning(_SYNC, "One of several identical GPUs is excluded, and the inventory does not say which")
    UNNAMED_CARD = "unnamed-card", _warning(_SYNC, "The output does not show the model of a GPU, or its MIG instances")
    NOT_INSTALLED = "not-installed", _warning(_SYNC, "An environment is on this machine, but the framework that it pins is not in it")
    NOT_EDITED = "not-edited", _error(_SYNC, "A file could not be edited safely, so it was left as it is")

    NO_WALK = "no-walk", _error(_TESTS, "`pooldocs test` found nothing to run")
    STEP_FAILED = "step-failed", _error(_TESTS, "A step failed, did not print the expected text or ran too long, or its job could not run")
    NO_EVIDENCE = "no-evidence", _error(_TESTS, "A job on the real pool did not print its host, GPU, driver and build")
    WRONG_EVIDENCE = "wrong-evidence", _error(_TESTS, "What a job printed about its host differs from the inventory")
    TOO_LARGE = "too-large", _error(_TESTS, "A live run refuses a request of a plain page or job file, because of its size")
    NOT_RUN = "not-run", _warning(_TESTS, "A test run neither passed nor failed")
    OUT_OF_DATE = "out-of-date", _warning(_TESTS, "Something that a record depends on has changed")
    DAMAGED_RECORD = "damaged-record", _warning(_TESTS, "A record cannot be read, so it is ignored")
    # fmt: on
