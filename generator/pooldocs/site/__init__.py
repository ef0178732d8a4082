"""Opens a site: its settings, inventory, pages and records, and all findings about them."""

from pooldocs.site.config import Config, enclosing_site, read_config
from pooldocs.site.menu import nav_with_series
from pooldocs.site.opening import Site, open_site

__all__ = ["Config", "Site", "enclosing_site", "nav_with_series", "open_site", "read_config"]
