"""What the stages hand to each other: steps, walks and pages. Data only."""

from pooldocs.tutorial.steps import Place, Role, Run, Save, Snippet, Step, Trouble, action_of
from pooldocs.tutorial.walks import Page, Walk

__all__ = ["Page", "Place", "Role", "Run", "Save", "Snippet", "Step", "Trouble", "Walk", "action_of"]
