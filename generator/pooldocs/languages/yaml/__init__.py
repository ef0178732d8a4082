"""YAML: read with its lines, edited in place, and written."""
