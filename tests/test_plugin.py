import socket
import urllib.request
from contextlib import suppress

import pytest

from support import wait_until

PAGE = '# {{ pool.gpus | length }} cards\n\n{{ save("a.txt.j2") }}\n'


@pytest.fixture
def site(site):
    return site.write({"docs/index.md": PAGE, "snippets/a.txt.j2": "first\t{{ env.torch }}\n"})


def test_a_failed_build_exits_non_zero_and_keeps_the_last_site(site):
    good = site.html()
    assert "first\t2.8.0+cu126" in good
    built = site.replace("inventory.yml", "cu126", "cu128").run("mkdocs", "build", "-q")
    assert built.returncode == 1
    assert "NVIDIA GeForce GTX 1080 (6.1) on gpu-a" in built.stdout
    assert site.read("site/index.html") == good


def test_a_page_that_no_pool_suits_is_left_out_with_its_links(site):
    site.write({"docs/slurm.md": "---\nneeds: [slurm]\n---\n# S", "docs/index.md": PAGE + "See [Slurm](slurm.md)."})
    site.write({"mkdocs.yml": site.read("mkdocs.yml") + "strict: true\nnav: [index.md, {More: [slurm.md]}]\n"})
    assert "slurm" not in site.html()
    assert not (site.folder / "site/slurm").exists()


def test_the_build_imports_no_torch_and_nothing_of_the_rehearsal(site):
    imported = site.run("mkdocs", "build", "-q", env={"PYTHONPROFILEIMPORTTIME": "1"}).stdout
    assert " pooldocs.site" in imported
    assert not [name for name in (" torch", " pooldocs.run") if name in imported]


def test_serving_follows_edits_and_outlives_mistakes(site):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def shows(text):
        with (
            suppress(OSError),
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://{address}/") as page,
        ):
            return text in page.read().decode()

    site.replace("inventory.yml", "divide", "divid")
    server = site.start("mkdocs", "serve", "-a", address)
    try:
        wait_until(lambda: shows("[unknown-key]"))
        for file, old, new, text in [
            ("inventory.yml", "divid", "divide", "3 cards"),
            ("inventory.yml", "TITAN RTX}", "TITAN RTX, count: 3}", "5 cards"),
            ("snippets/a.txt.j2", "first", "second", "second"),
            ("snippets/a.txt.j2", "env.torch", "env.troch", "snippets/a.txt.j2:1: error"),
            ("snippets/a.txt.j2", "env.troch", "env.name", "second\tpytorch"),
            ("docs/index.md", "cards", "GPUs", "5 GPUs"),
        ]:
            site.replace(file, old, new)
            wait_until(lambda text=text: shows(text))
        assert server.poll() is None
    finally:
        server.kill()
        server.communicate()
