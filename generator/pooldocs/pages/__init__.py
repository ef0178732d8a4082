"""Pages in two stages: a template yields prose and steps; then they are laid out with labels and recorded output."""

from pooldocs.pages.layout import Publication, publish
from pooldocs.pages.model import Page, Walk
from pooldocs.pages.render import Renderer
from pooldocs.pages.standing import Records, Standing, basis, mentions, standing

__all__ = ["Page", "Publication", "Records", "Renderer", "Standing", "Walk", "basis", "mentions", "publish", "standing"]
