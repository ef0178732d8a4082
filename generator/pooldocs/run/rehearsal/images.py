"""Provides the real Apptainer. Each image of the inventory is stood in for by a folder image with its packages."""

import posixpath
import shlex
from collections.abc import Sequence

from pooldocs import catalog
from pooldocs.inventory import Environment
from pooldocs.inventory.launch import apptainer_opens
from pooldocs.languages.shell import paths
from pooldocs.run.rehearsal import python
from pooldocs.run.rehearsal.packages import Packages
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.sandbox import INSIDE, KIT_INSIDE
from pooldocs.run.rehearsal.stage import KIT

_IMAGES = "/home/.images"  # the machines share /home
_DRAFTS = "/var/lib/images"


def _at_its_path(env: Environment, folder: str) -> str:
    """A folder image is a link. A .sif file cannot run in the sandbox, so it names the folder for kit/apptainer."""
    place = env.launch.word
    if env.launch.place.endswith((".sif", ".simg", ".img")):
        make = f"echo {shlex.quote(f'stand-in: {folder}')} >{place}"
    else:
        make = f"ln -sfn {folder} {place}"
    return f"mkdir -p {paths.as_word(posixpath.dirname(env.launch.place))}\n{make}"


def provide(environments: Sequence[Environment]) -> Provision:
    programs = dict.fromkeys(["/usr/bin/apptainer", "/usr/bin/singularity"], (KIT / "apptainer").read_text())
    provision = Provision(files=programs, libraries=[f"{INSIDE}/driver"])  # `--nv` takes what the linker knows
    provision.commands.append(
        "mkdir -p /var/lib/apptainer/mnt/session /run/pooldocs\ntouch /etc/localtime /etc/pip.conf"
    )
    addresses = []
    for number, env in enumerate(env for env in environments if env.launch.kind == "image"):
        draft, folder = f"{_DRAFTS}/{number}", f"{_IMAGES}/{number}"
        provision.files |= python.programs(f"{draft}/usr/local/bin", Packages(env).folders)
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
