"""Each `module load` is held to the module list. tests/sync/test_modules.py has the real programs."""

import json

import pytest

from pooldocs.base.findings import errors
from support import host, slurm_with

LIST = """\
# system: lmod
cuda/11.8.0
cuda/12.1.1
cuda/12.6.0 default
cuda/.10.2 hidden
fftw/3.3 after=gcc/12.3.0,openmpi/4.1.5
foss/2023a loads=gcc/12.3.0,openmpi/4.1.5
gcc/12.3.0
gcc/13.2.0 default
lang/Python/3.11.4-GCCcore-12.3.0
openmpi/4.1.5 after=gcc/12.3.0
openmpi/5.0 after=gcc/13.2.0
use.own extends
"""
JOB = "#!/bin/bash\n#SBATCH --gres=gpu:1\n{}\n"
GONE, NEEDS = "stale-module", "missing-module"


def with_list(site, text=LIST, environments=None):
    inventory = slurm_with(environments or {}, {"n": host("T4")}, module_list="m.txt")
    return site.write({"inventory.yml": inventory, "m.txt": text})


def findings(site, page):
    output = site.write({"page.md": page}).pooldocs("check", "page.md", "--format", "json").stdout
    return json.loads(output)["findings"]


def codes(site, *blocks):
    return [each["code"] for each in findings(site, "".join(f"```bash\n{block}\n```\n\n" for block in blocks))]


@pytest.mark.parametrize(
    ("word", "nearest"),
    [
        ("cuda/12.2", "cuda/12.6.0. There are also cuda/12.1.1 and cuda/11.8.0."),
        ("cuda/9.0", "cuda/11.8.0."),
        ("cuda/10.2", "cuda/.10.2."),
        ("CUDA/12.1.1", "cuda/12.1.1."),
        ("Python/3.8", "lang/Python/3.11.4-GCCcore-12.3.0."),
        ("opnmpi", "openmpi."),
    ],
)
def test_a_module_that_is_gone_is_an_error_that_names_the_nearest(site, word, nearest):
    (finding,) = findings(with_list(site), f"Run `module load {word}` first.\n")
    assert (finding["code"], finding["severity"], finding["subject"]) == (GONE, "error", word)
    assert f"The nearest is {nearest}" in finding["message"]


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("ml cuda cuda/12 cuda/.10.2 cuda/default lang/Python/3.11.4", []),
        ("module add matlab", [GONE]),
        ("ml lang/Py\nml tools/Singularity\nml oldtool/1.0", [GONE, GONE, GONE]),
        ("ml gcc -cuda; ml av matlab; ml spider matlab; module try-load matlab; module unload matlab", []),
        ("module swap gcc gcc/9", [GONE]),
        ("module --ignore_cache load \\\n  gcc cuda/9", [GONE]),
        ("V=9.0; module load cuda/$V", [GONE]),
        ("module load fftw", [NEEDS]),
        ("module load gcc openmpi/4.1.5", [NEEDS]),
        ("module load gcc/12 openmpi fftw", []),
        ("module load foss fftw", []),
        ("module load foss; module purge; module load fftw", [NEEDS]),
        ("module load gcc/12; module swap gcc gcc/13; module load openmpi/4.1.5", [NEEDS]),
        ("module load gcc/9 openmpi/4.1.5 fftw", [GONE]),
        ("if [ $A ]; then ml gcc/12; else ml gcc/13; fi\nml openmpi/4.1.5", []),
        ("module load gcc/$V openmpi/4.1.5", []),
        ("module load $COMPILER; module load fftw", []),
        ("module load <compiler>\nmodule load openmpi", []),
        *[
            (f"{first}\nmodule load mine/1.0 fftw", [])
            for first in (
                "module use ~/modules",
                "module restore work",
                "module load use.own",
                "export MODULEPATH=/a:$MODULEPATH",
                "source /cvmfs/software.eessi.io/versions/2023.06/init/bash",
                "eb mine-1.0.eb",
                "cp template /lab/modulefiles/mine/1.0",
                "nano ~/privatemodules/mine/1.0.lua",
                "mkdir -p $HOME/.modules",
                "echo text > ~/modulefiles/mine/1.0.lua",
                'cat >"$HOME/privatemodules/mine/1.0" <<END\ntext\nEND',
            )
        ],
        ("source /etc/profile.d/modules.sh\nmodule load mine/1.0", [GONE]),
        ("cp /opt/modulefiles/mine/1.0 copy\nmodule load mine/1.0", [GONE]),
        ("mkdir node_modules\nmodule load mine/1.0", [GONE]),
    ],
)
def test_a_job_script(site, commands, expected):
    assert codes(with_list(site), JOB.format(commands)) == expected


@pytest.mark.parametrize(
    "words",
    [
        *("modulename", "module_name", "mpimodule", "MPI/version", "some/module another/module", "MODULE1 MODULE2"),
        *("<software>[/<version>]", "lang/Python[/<version>]", "cuda/<version>", "cuda/1<n>", "cuda/X.Y", "cuda/12.x"),
        *("...", "foo/1.0", "{{ name }}", "[name]", "./own.lua", "loads the given module", "package/1.2"),
    ],
)
def test_a_placeholder_is_no_finding(site, words):
    assert codes(with_list(site), f"module load {words}") == []


def test_a_fragment_may_follow_other_loads(site):
    with_list(site)
    assert codes(site, "ml fftw") == []
    assert codes(site, "ml gcc/12.3.0\nml gcc/13.2.0\nml openmpi/4.1.5\nml openmpi/5.0") == []
    assert codes(site, "ml gcc/13.2.0 openmpi/4.1.5") == codes(site, "module purge\nml fftw") == [NEEDS]
    assert codes(site, "ml foss", JOB.format("ml fftw")) == codes(site, "module use /a", "ml mine") == []
    assert codes(site, JOB.format("module use /a\nml foss"), JOB.format("ml fftw mine")) == [NEEDS, GONE]
    assert findings(site, "First run `module use /a`.\n\n```\nml mine\n```\n") == []


def test_a_page_may_show_the_error(site):
    error = 'Lmod has detected the following error: The following module(s) are unknown: "matlab"'
    assert codes(with_list(site), f"$ ml matlab\n{error}\n$ ml cuda/9") == [GONE]
    assert codes(site, "ml matlab", error) == []


def test_the_message_names_the_modules_to_load_first(site):
    (finding,) = findings(with_list(site), f"```\n{JOB.format('ml gcc/12.3.0 fftw')}```\n")
    assert (
        "fftw without openmpi/4.1.5, which must be loaded first.\nLoad gcc/12.3.0 openmpi/4.1.5" in finding["message"]
    )


@pytest.mark.parametrize(
    ("system", "word", "expected"),
    [
        ("tcl", "lang/Python/3.11.4", [GONE]),
        ("tcl", "cuda@12 +debug", []),
        ("tcl ignores-case", "CUDA/12.1", []),
        ("lmod", "cuda@12", [GONE]),
        ("lmod exact-versions", "cuda/12", [GONE]),
        ("unknown", "cuda@12 lang/Python/3.11.4", []),
    ],
)
def test_the_programs_differ(site, system, word, expected):
    assert codes(with_list(site, LIST.replace("lmod", system)), f"module load {word}") == expected


def test_an_incomplete_list_gives_warnings_and_only_where_no_level_can_be_open(site):
    with_list(site, "# system: lmod saved incomplete\ncuda/12.6.0\ngcc/13.2.0\n")
    assert [each["severity"] for each in findings(site, "`ml cuda/9`")] == ["warning"]
    assert codes(site, "ml gcc fftw") == []
    site.replace("m.txt", "incomplete", "incomplete hierarchy")
    assert codes(site, "ml fftw") == codes(site, JOB.format("ml cuda fftw")) == []
    assert codes(site, JOB.format("ml gcc/9")) == [GONE]


def test_a_page_that_may_be_about_a_cluster_without_a_list_is_not_held_to_another_one(site):
    inventory = json.loads(with_list(site).read("inventory.yml"))
    inventory["pools"]["other"] = {"scheduler": "slurm", "hosts": {}}
    assert codes(site.write({"inventory.yml": json.dumps(inventory)}), "ml matlab") == []
    assert "Pool other has no module list" in site.pooldocs("check", "page.md").output
    inventory["pools"]["lab"]["docs"] = ["page.md"]
    assert codes(site.write({"inventory.yml": json.dumps(inventory)}), "ml matlab") == [GONE]


def test_the_environments_and_snippets_are_held_to_the_list(site):
    with_list(site, environments={"a": {"modules": ["cuda/9.0"]}, "b": {"modules": ["gcc/12.3.0", "fftw/3.3"]}})
    site.write({"docs/index.md": '{{ run("a.sh") }}', "snippets/a.sh": "ml openmpi/5.0"})
    lines = site.read("inventory.yml").split("\n")
    found = [(each.code, each.file, each.subject) for each in errors(site.open().findings)]
    assert found == [
        (GONE, "inventory.yml", "cuda/9.0"),
        (NEEDS, "inventory.yml", "fftw/3.3"),
        (NEEDS, "snippets/a.sh", "openmpi/5.0"),
    ]
    assert '"modules"' in lines[site.open().findings[0].line - 1]


def test_without_a_list_an_older_application_than_the_environments_is_a_warning(site):
    site.with_case("docs/module-version")
    assert "page.md:4: warning [stale-module]" in site.pooldocs("check", ".").output
    assert codes(site, "ml GCC/12.3.0", "ml R/4.5.0", "ml R/4.4", "ml Julia/1.0") == []


def test_a_module_that_only_a_missing_compiler_may_bring_is_not_reported_too(site):
    with_list(site, "# system: lmod\ngcc/6.3.0 extends\ncuda/12\n")
    found = findings(site, "```bash\n#!/bin/bash\nmodule load gcc-6.3.0\nmodule load mvapich2 cuda/9\n```")
    assert [each["subject"] for each in found] == ["gcc-6.3.0", "cuda/9"]
    assert "The nearest is gcc/6.3.0." in found[0]["message"]
