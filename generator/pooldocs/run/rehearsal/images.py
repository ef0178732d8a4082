"""Provides the real Apptainer. An image that is not on this machine is replaced by a folder image with its packages."""

import posixpath
import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pooldocs.languages.shell import paths
from pooldocs.pool import catalog
from pooldocs.pool.compat.installed import sif
from pooldocs.pool.inventory import Environment
from pooldocs.pool.inventory.launch import apptainer_opens
from pooldocs.run.rehearsal.cache import cached, digest
from pooldocs.run.rehearsal.environment_sources import EnvironmentSource
from pooldocs.run.rehearsal.host_setup import KIT, BaseSystem
from pooldocs.run.rehearsal.installing import run_installer
from pooldocs.run.rehearsal.local_environment import LocalEnvironment
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.sandbox import INSIDE, KIT_INSIDE

_IMAGES = "/home/.images"  # the machines share /home
_DRAFTS = "/var/lib/images"


def _at_its_path(env: Environment, folder: str) -> str:
    """Return commands that put a stand-in at the image's path.

    For a folder image that is a link. A .sif file cannot run in the sandbox, so it is a text file that tells
    kit/apptainer which folder to use."""
    place = env.launch.word
    if env.launch.place.endswith((".sif", ".simg", ".img")):
        make = f"echo {shlex.quote(f'stand-in: {folder}')} >{place}"
    else:
        make = f"ln -sfn {folder} {place}"
    return f"mkdir -p {paths.as_word(posixpath.dirname(env.launch.place))}\n{make}"


def _unpack(image: Path, system: BaseSystem, folder: Path) -> None:
    """Unpack an image inside bwrap, since the file names in it cannot be trusted."""
    with image.open("rb") as file:
        offset = sif.offset_of_files(file)
    command = ["bwrap", "--die-with-parent", "--unshare-all", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"]
    command += ["--ro-bind", str(system.root), "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
    command += ["--ro-bind", str(image), "/tmp/image", "--bind", str(folder), "/tmp/out"]
    command += ["/usr/bin/unsquashfs", "-quiet", "-no-progress", "-no-xattrs", "-no-exit-code", "-force"]
    command += ["-offset", str(offset), "-dest", "/tmp/out", "/tmp/image"]
    run_installer(command, what=f"the files of {image}", advice="Check the free space in the cache.")
    folder.chmod(0o755)


def _mount_image(found: LocalEnvironment, system: BaseSystem) -> tuple[Provision, str]:
    """Mount an image at its own path. A .sif file cannot run in the sandbox, so Apptainer gets an unpacked copy."""
    path = found.place.path
    name = f"images/{digest(path)}"
    provision = Provision({name: path}, binds={str(path): name})
    if path.is_dir():
        return provision, f"{INSIDE}/{name}"
    status = path.stat()
    recipe = path.resolve(), status.st_size, status.st_mtime_ns
    provision.mounts[f"{name}-files"] = cached("image", recipe, partial(_unpack, path, system))
    return provision, f"{INSIDE}/{name}-files"


def provide(sources: Sequence[EnvironmentSource], system: BaseSystem) -> Provision:
    """Set up Apptainer and the images of these environments. Raises NoAnswer if one cannot be unpacked."""
    environments = [source.env for source in sources]
    programs = dict.fromkeys(["/usr/bin/apptainer", "/usr/bin/singularity"], (KIT / "apptainer").read_text())
    # Apptainer's `--nv` brings the driver's libraries only if the linker knows them.
    provision = Provision(files=programs, libraries=[f"{INSIDE}/driver"])
    provision.commands.append(
        "mkdir -p /var/lib/apptainer/mnt/session /run/pooldocs\ntouch /etc/localtime /etc/pip.conf"
    )
    addresses = []
    for number, source in enumerate(source for source in sources if source.env.launch.kind == "image"):
        env, draft, folder = source.env, f"{_DRAFTS}/{number}", f"{_IMAGES}/{number}"
        if isinstance(source, LocalEnvironment):
            mounts, folder = _mount_image(source, system)
            provision.add(mounts)
            addresses.append(f"{folder} {env.launch.place}\n")
            continue
        provision.files |= source.python.programs(f"{draft}/usr/local/bin", source.folders)
        provision.shared_commands.append(f"bash -e {KIT_INSIDE}/make-image.sh {draft} {folder}")
        if "://" in env.launch.place:
            addresses.append(f"{folder} {catalog.image_name(env.launch.place)}\n")
        elif env.launch.own:
            provision.shared_commands.append(_at_its_path(env, folder))
        else:
            provision.commands.append(_at_its_path(env, folder))
    if schemes := {env.launch.place.partition(":")[0] for env in environments if not apptainer_opens(env.launch.place)}:
        plugin = (KIT / "transfer-plugin").read_text().replace("@SCHEMES@", ",".join(sorted(schemes)))
        provision.files["/usr/local/libexec/transfer-plugin"] = plugin
        setting = "FILETRANSFER_PLUGINS = $(FILETRANSFER_PLUGINS), /usr/local/libexec/transfer-plugin\n"
        provision.files["/etc/condor/config.d/90-images.conf"] = setting
    provision.files["/etc/pooldocs/images"] = "".join(addresses)
    return provision
