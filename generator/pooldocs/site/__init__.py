"""Opens a site: its settings, inventory, pages and records, and all findings about them."""

from pooldocs.site.opening import Settings, Site, open_site, read_settings, render_pages

__all__ = ["Settings", "Site", "open_site", "read_settings", "render_pages"]
