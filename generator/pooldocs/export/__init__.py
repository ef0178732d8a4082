"""Writes sites into other folders: a new lab's, and a plain copy that needs no pooldocs."""
