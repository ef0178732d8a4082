"""Libraries with real GPU code of known targets, and packages and environments that hold them."""

import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path

FATBINS = Path(__file__).parent / "data/fatbins"
TARGETS = sorted(path.stem for path in FATBINS.glob("*.fatbin"))
SITE = "lib/python3.11/site-packages"


def bundle(targets):
    """One with an entry for each of `sm_80 sm_90`, as nvcc makes of one source file."""
    files = [(FATBINS / f"{target}.fatbin").read_bytes() for target in targets.split()]
    entries = b"".join(file[16:] for file in files)
    return files[0][:8] + len(entries).to_bytes(8, "little") + entries


@cache
def library(*bundles):
    """Linked by the real linker. Its symbol `code` is the first bundle."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "code").write_bytes(b"".join(map(bundle, bundles)))
        section = '.section .nv_fatbin,"a"\n.balign 8\n.globl code\ncode: .incbin "code"\n' if bundles else ""
        Path(folder, "a.s").write_text(section + '.section .note.GNU-stack,""\n')
        subprocess.run(
            ["cc", "-shared", "-nostdlib", "-Wl,-z,noseparate-code", "-o", "a.so", "a.s"], cwd=folder, check=True
        )
        return Path(folder, "a.so").read_bytes()


def package(name, version, files, requires=()):
    """Its files as pip leaves them."""
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    about = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {each}" for each in requires)]
    files = files | {
        f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *about, ""]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    return files | {f"{info}/RECORD": "".join(f"{path},,\n" for path in (*files, f"{info}/RECORD"))}


def torch(version="2.8.0+cu126", targets="sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90", stated=None, **libraries):
    """By default as the catalog has it. Importing it is a failure."""
    files = {
        "torch/__init__.py": "raise SystemExit('imported')\n",
        "torch/version.py": f"__version__ = '{version}'\ncuda = '{version[-3:-1]}.{version[-1]}'\n",
        "torch/lib/libtorch_python.so": library() + f"{stated or targets}\0".encode(),
        "torch/lib/libtorch_cuda.so": library(targets, targets),
    }
    files |= {f"torch/lib/{name}.so": library(code) for name, code in libraries.items()}
    return package("torch", version, files, ["nvidia-cusparselt-cu12"])


def below(folder, *packages):
    return {f"{folder}/{path}": content for files in packages for path, content in files.items()}


def environment(folder, *packages):
    return below(f"{folder}/{SITE}", *packages) | {f"{folder}/pyvenv.cfg": "", f"{folder}/bin/python": ""}


def write_wheel(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, content in files.items():
            wheel.writestr(name, content)
    return path


def write_sif(stage, folder, path, compression="gzip"):
    """By the real Apptainer of the rehearsal's root."""
    for name in ("bin", "etc", "usr"):
        (folder / name).mkdir(exist_ok=True)
    command = ["bwrap", "--unshare-all", "--uid", "0", "--gid", "0", "--ro-bind", stage.root, "/", "--dev", "/dev"]
    command += ["--proc", "/proc", "--tmpfs", "/tmp", "--bind", folder, "/tmp/in", "--bind", path.parent, "/tmp/out"]
    script = f"""
        mksquashfs /tmp/in /tmp/files -quiet -no-progress -comp {compression}
        apptainer sif new "$0"
        apptainer sif add --datatype 4 --partarch 2 --partfs 1 --parttype 2 "$0" /tmp/files
    """
    users = ["--tmpfs", "/etc", "--ro-bind", "/etc/passwd", "/etc/passwd"]
    users += ["--ro-bind", stage.root / "etc/apptainer", "/etc/apptainer", "--setenv", "HOME", "/tmp"]
    subprocess.run([*command, *users, "/usr/bin/bash", "-ec", script, f"/tmp/out/{path.name}"], check=True)
    return path
