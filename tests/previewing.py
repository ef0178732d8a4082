import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig


class Preview:
    """What `mkdocs serve` does with a site, without its server."""

    def __init__(self, site, output):
        self.config_file, self.output = str(site.folder / "mkdocs.yml"), output
        self.plugins, self.whole_builds = {}, 0
        config = self._config()
        config.plugins.on_startup(command="serve", dirty=False)
        build(config, serve_url="/")

    def _config(self):
        with pytest.MonkeyPatch.context() as patch:  # MkDocs keeps one set of plugins for a whole process
            patch.setattr(MkDocsConfig.plugins, "plugin_cache", self.plugins)
            return load_config(self.config_file, site_dir=str(self.output))

    def _build_all(self):
        self.whole_builds += 1
        build(self._config(), serve_url="/")

    def update(self):
        self.plugins["pooldocs"].rebuild(self._build_all)
        return self

    def read(self, name="index.html"):
        return (self.output / name).read_text()
