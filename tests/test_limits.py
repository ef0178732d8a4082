"""Input past a limit is refused with a finding, also in little memory."""

import resource

import pytest

from support import LAB

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
MANY_CARDS = "      h: &h {gpus: [&g {name: T4, count: 64}" + ", *g" * 63 + "]}\n"
MANY_CARDS += "".join(f"      h{n}: *h\n" for n in range(9000))


def in_400_mib():
    resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20,) * 2)


@pytest.mark.parametrize(
    "files",
    [
        {"inventory.yml": BOMB},
        {"inventory.yml": LAB + MANY_CARDS},
        {"inventory.yml": LAB + "".join(f"      h{n}: {{}}\n" for n in range(50_001))},
        {"inventory.yml": "a: [" + "bb," * 5_000_000 + "]"},
        {"docs/index.md": "{% for n in range(10 ** 10) %}many words{% endfor %}"},
        {"docs/index.md": '{{ "x" * 10 ** 10 }}'},
        {"docs/index.md": '{{ run("a.sh") }}', "snippets/a.sh": "true\n" * 300_000},
    ],
    ids=["aliases", "cards", "hosts", "values", "loop", "string", "snippet"],
)
def test_past_a_limit(site, files):
    done = site.write(files).run("pooldocs", "check", preexec_fn=in_400_mib)
    assert (done.returncode, "[limit]" in done.stdout, len(done.stdout) < 2000) == (1, True, True), done.stdout[:2000]


def test_a_file_without_end(site):
    (site.folder / "inventory.yml").unlink()
    (site.folder / "inventory.yml").symlink_to("/dev/zero")
    assert "[limit]" in site.run("pooldocs", "check", preexec_fn=in_400_mib).stdout


def test_a_cache_that_cannot_be_used_does_no_harm(site):
    site.write({"docs/index.md": '{{ run("a.sh") }}', "snippets/a.sh": "true\n"})
    assert site.run("pooldocs", "check", "--strict", env={"XDG_CACHE_HOME": "/dev/null"}).returncode == 0
    env = {"XDG_CACHE_HOME": str(site.folder / "cache")}
    site.run("pooldocs", "check", env=env)
    (compiled,) = site.folder.glob("cache/pooldocs/templates/*")
    compiled.write_bytes(compiled.read_bytes()[:40])
    assert site.run("pooldocs", "check", "--strict", env=env).returncode == 0
