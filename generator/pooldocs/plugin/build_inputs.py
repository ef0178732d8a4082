"""Everything that a build depends on beside its pages' Markdown and the files that we generate."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from pooldocs.base.files import PAGE_ENDINGS
from pooldocs.base.findings import BadInput
from pooldocs.series.sources import Sources
from pooldocs.site import read_config
from pooldocs.site.inputs import snapshot


def other_inputs(config: MkDocsConfig, sources: Sources) -> object:
    """Return a value that stays equal for as long as those inputs are unchanged."""
    shown = {uri: path for uri, path in sources.docs_files.items() if not sources.is_hidden(uri)}
    paths = [Path(config.config_file_path), *(path for uri, path in shown.items() if not uri.endswith(PAGE_ENDINGS))]
    paths += map(Path, filter(None, [config.theme.custom_dir, *config.watch]))
    try:
        inherited = read_config(sources.folder).tree
    except BadInput:
        inherited = None
    return list(shown), snapshot(paths), inherited
