"""What the stages hand to each other: steps, walks, pages and plain documents. Data only."""

from pooldocs.tutorial.contents import TableOfContents
from pooldocs.tutorial.documents import CodeBlock, Document, Include
from pooldocs.tutorial.examples import Example
from pooldocs.tutorial.steps import (
    Role,
    Run,
    Save,
    Scope,
    Snippet,
    Step,
    StepLocation,
    Trouble,
    Wait,
    action_of,
    is_taken,
)
from pooldocs.tutorial.walks import Omission, Page, Slot, StatusSlot, StepSlot, Walk
