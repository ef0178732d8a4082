"""The messages of all troubleshooting tables, so that search can recognise one inside a pasted error."""

import html
import json
from collections.abc import Sequence

from pooldocs.tutorial import Trouble
from pooldocs.tutorial.walks import Page


def troubles_json(pages: Sequence[Page]) -> bytes:
    entries = []
    for page in pages:
        found = (step.look_for for walk in page.walks for step in walk.steps if isinstance(step, Trouble))
        if messages := list(dict.fromkeys(found)):
            entries.append({"uri": page.uri, "title": html.unescape(page.title), "messages": messages})
    return json.dumps(entries).encode()
