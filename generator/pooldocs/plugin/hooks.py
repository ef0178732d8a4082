"""What pooldocs does at each of MkDocs's events."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
from mkdocs import utils
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException, PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from pooldocs.base.cache import Cache
from pooldocs.base.findings import BadInput, errors
from pooldocs.base.memory import collect_garbage_rarely, lasting_objects
from pooldocs.pages.publish import menu_hook, styling
from pooldocs.plugin.build_inputs import other_inputs
from pooldocs.plugin.messages import BuildMessages
from pooldocs.plugin.patching import SEARCH_PLUGINS, LastFullBuild, can_patch
from pooldocs.series import selection_of
from pooldocs.series.sources import Settings, Sources
from pooldocs.site import menu_of, open_site
from pooldocs.site.notices import Message, Notice, failure_html, left_out_html, notice_html
from pooldocs.site.preview import Preview, open_preview

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

log = get_plugin_logger("pooldocs")
_LAST = -100


class PooldocsConfig(Config):  # type: ignore[no-untyped-call]
    pages = config_options.ListOfItems(config_options.Type(str), default=["*"])
    baseline = config_options.Optional(config_options.Type(str))
    series = config_options.Optional(config_options.Type((bool, list, str)))
    series_dir = config_options.Optional(config_options.Type(str))


def _folder(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path or "mkdocs.yml").absolute().parent


def _clean(config: MkDocsConfig) -> None:
    """Undo `--dirty`, which would skip a page whose snippet or inventory has changed."""
    utils.clean_directory(config.site_dir)
    for name, plugin in config.plugins.items():
        if name in SEARCH_PLUGINS and hasattr(plugin, "search_index_prev"):
            plugin.search_index_prev = None


class PooldocsPlugin(BasePlugin[PooldocsConfig]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self.serving = self.dirty = False
        self.builds_once = False  # the process is `mkdocs build` or `gh-deploy`, and ends after one build
        self.cache = Cache()
        self.preview = Preview()
        self.generated: dict[str, bytes] = {}
        self.nav_setting: Any = None  # as mkdocs.yml has it
        self.nav: Navigation | None = None
        self.build: LastFullBuild | None = None
        self.other_inputs: object = None  # as they were at the last whole build
        self.is_written = False  # MkDocs has written the whole site since the latest change
        self.failure: list[Message] = []  # why there is no site to serve
        self.messages = BuildMessages()
        self.messages.start()  # MkDocs warns about mkdocs.yml before the first event

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving, self.dirty = command == "serve", dirty
        self.builds_once = not self.serving
        if self.builds_once:
            collect_garbage_rarely()

    def on_shutdown(self) -> None:
        self.messages.stop()

    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        guards = styling.guards_among(config.mdx_configs)
        config.markdown_extensions[:] = [name for name in config.markdown_extensions if name not in guards]
        for name, options in styling.EXTENSIONS.items():
            if name not in config.markdown_extensions:
                config.markdown_extensions.append(name)
            config.mdx_configs[name] = {**(config.mdx_configs.get(name) or {}), **options}
        config.extra_css[:0] = [path for path in styling.STYLES if path not in config.extra_css]
        config.extra_javascript[:0] = [path for path in styling.SCRIPTS if path not in config.extra_javascript]
        return config

    def _settings(self, config: MkDocsConfig) -> Settings:
        drafts = None if self.serving else config.draft_docs
        docs = os.path.relpath(config.docs_dir, _folder(config))
        options = self.config
        selection = selection_of(options.series, options.series_dir, docs)
        return Settings(
            docs, options.pages, config.exclude_docs, drafts, options.baseline, config.not_in_nav, selection
        )

    def _sources(self, config: MkDocsConfig) -> Sources:
        return Sources(_folder(config), self._settings(config))

    def _other_inputs(self, config: MkDocsConfig) -> object:
        return other_inputs(config, self._sources(config))

    def _open(self, config: MkDocsConfig) -> None:
        if self.serving:
            self.preview = open_preview(_folder(config), self._settings(config), self.cache, self.preview)
        else:
            site = open_site(_folder(config), self._settings(config), self.cache)
            self.preview = Preview(site.publish(), tuple(site.findings))
        self.generated = self.preview.publication.files | styling.assets(self.preview.publication)
        for page in self.preview.left_out:
            file = File(page.uri, None, config.site_dir, config.use_directory_urls)
            self.generated[file.dest_uri] = left_out_html(page, utils.get_relative_url(".", file.url)).encode()

    def _report(self, config: MkDocsConfig) -> None:
        for finding in self.preview.findings:
            level = logging.ERROR if finding.severity == "error" else logging.WARNING
            must_go_on = self.serving or finding.from_release  # a strict build stops at a warning
            log.log(logging.INFO if config.strict and must_go_on else level, finding)

    def _menu(self, config: MkDocsConfig) -> tuple[Any, Any]:
        """Return the `nav` setting, and the data that fits the menu to each page's readers."""
        navigation = self.preview.publication.navigation
        return menu_of(self.nav_setting, self._sources(config), navigation), navigation.readers()

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Do all the work that can fail, since MkDocs deletes the last good site right after this event."""
        if self.serving:
            self.other_inputs = self._other_inputs(config)
        try:
            with lasting_objects() if self.builds_once else nullcontext():
                self._open(config)
        except BadInput as failure:
            raise PluginError(str(failure)) from None
        self._report(config)
        self.nav_setting = config.nav
        config.nav, readers = self._menu(config)
        if readers:
            config.extra[menu_hook.KEY] = readers
        if self.dirty:
            _clean(config)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        publication = self.preview.publication
        kept = [file for file in files if file.src_uri not in publication.left_out]
        ours = {uri: front_matter.encode() for uri, front_matter in publication.copies.items()} | self.generated
        return Files([*kept, *(File.generated(config, path, content=content) for path, content in ours.items())])

    @event_priority(_LAST)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self.nav = nav

    @event_priority(101)
    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        self.messages.turn_to(page.file.src_uri)

    @event_priority(_LAST)
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self.messages.turn_to(None)

    @event_priority(101)  # other plugins should see the page, not its template. include-markdown has 100.
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        if page.file.src_uri in self.preview.publication.templates:
            page.meta.setdefault("render_macros", False)  # or mkdocs-macros would take its code's braces for Jinja
        if title := self.preview.publication.titles.get(page.file.src_uri):
            page.meta["title"] = page.meta.get("title") or title
        return self.preview.publication.markdown.get(page.file.src_uri, markdown)

    @event_priority(_LAST)
    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        if self.serving and self.nav is not None and can_patch(config):
            self.build = LastFullBuild(config, files, self.nav, env)

    @event_priority(_LAST)  # search has read the page by then
    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        menu_hook.on_page_context(context, page, config, nav)
        uri = page.file.src_uri
        notice = self.preview.notices.get(uri, Notice())
        if self.serving and (notice := self.messages.added_to(notice, uri, _folder(config))):
            page.content = notice_html(notice) + (page.content or "")

    @event_priority(_LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self.is_written = True
        self.messages.stop()

    def on_build_error(self, *, error: Exception) -> None:
        self.build = None

    def _patch(self, build: LastFullBuild) -> bool:
        """Build only the changed pages. Return False if the site needs a whole build instead."""
        start, config, last, generated = time.monotonic(), build.config, self.preview, self.generated
        if self._other_inputs(config) != self.other_inputs:
            return False
        self._open(config)
        old, new, notices = last.publication, self.preview.publication, self.preview.notices
        menu = config.nav, config.extra.get(menu_hook.KEY, {})
        if (old.left_out, old.copies, menu) != (new.left_out, new.copies, self._menu(config)):
            return False
        with_new_notices = {uri for uri in {*last.notices, *notices} if last.notices.get(uri) != notices.get(uri)}
        count = build.patch(generated, self.generated, with_new_notices)
        if count is not None:
            self._report(config)
            log.info(f"Built {count} of {len(build.pages)} pages in {time.monotonic() - start:.2f} seconds")
        return count is not None

    def rebuild(self, build_all: Callable[[], None]) -> None:
        build, self.build = self.build, None  # a patch that raises must not be built upon
        self.is_written = False
        self.messages.start()
        try:
            if build and self._patch(build):
                self.build = build
            else:
                self.messages.turn_to("")
                build_all()
        finally:
            self.messages.stop()

    def _rebuild_or_explain(self, build_all: Callable[[], None], config: MkDocsConfig, may_patch: bool) -> None:
        """After a failed build MkDocs would answer no request. Instead, every address shows the cause."""
        self.failure, self.build = [], self.build if may_patch else None
        last = self.preview
        try:
            self.rebuild(build_all)
        except Exception as failure:  # a hook or another plugin can raise anything
            log.error(failure, exc_info=not isinstance(failure, MkDocsException))
            if not self.is_written:  # a strict build fails only at its end, and its pages show the warnings
                found = errors(self.preview.findings) if self.preview is not last else []
                self.failure = [*found, *self.messages.causes_of(failure, _folder(config))]
                utils.clean_directory(config.site_dir)

    def _page_for_missing_address(self) -> str | None:
        causes = self.failure or errors(self.preview.findings)
        return failure_html(causes) if causes else None

    @event_priority(100)  # before other plugins add what they watch
    def on_serve(self, server: "LiveReloadServer", /, *, config: MkDocsConfig, builder: Any) -> "LiveReloadServer":
        from pooldocs.plugin import watching  # a plain build needs no server

        may_patch = watching.watched_by(server).isdisjoint(config.theme.dirs)  # that is, without `--watch-theme`
        server.builder = partial(self._rebuild_or_explain, builder, config, may_patch)
        watching.watch_inputs(server, _folder(config), self.config.baseline)
        watching.reload_missing_pages(server, self._page_for_missing_address)
        return server
