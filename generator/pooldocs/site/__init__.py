"""Opens a site: its settings, inventory, pages and records, and all findings about them."""

from pooldocs.site.config import Config, enclosing_site, read_config
from pooldocs.site.menu import menu_of
from pooldocs.site.opening import Site, open_site
