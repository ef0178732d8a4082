"""Judges a step by its exit status and its output."""

from dataclasses import replace

from pooldocs.run.shell import Reply
from pooldocs.tutorial import Run, Save
from pooldocs.tutorial.steps import NEXT_BLOCK


def _why_failed(action: Save | Run, reply: Reply, provoked: bool) -> str:
    """Return why a step failed, or an empty string if it passed."""
    wanted, position = action.exit if isinstance(action, Run) else 0, 0
    if reply.status != wanted and not provoked:
        # For typed lines, bash names our wrapper as the failed command, and the output names the line.
        is_typed = isinstance(action, Run) and action.typed
        is_in_a_function = reply.failed_command.startswith("return $")  # such as `module`
        command = f"`{reply.failed_command}`" if reply.failed_command and not (is_typed or is_in_a_function) else "it"
        ending = f"{command} ended with status {reply.status}"
        return f"{ending}, not {wanted}" if wanted else ending
    if reply.cut_short and not provoked:
        return "it left before its last line, with status 0"
    for text in action.expect if isinstance(action, Run) else ():
        if (found := reply.output.find(text, position)) < 0:
            return f"it printed `{text}` out of order" if text in reply.output else f"it did not print `{text}`"
        position = found + len(text)
    return ""


def verdict_on(action: Save | Run, reply: Reply, provoked: bool) -> tuple[Save | Run, str]:
    """Return the step or its typed block that failed, and why. The reason is empty if the step passed."""
    if not (isinstance(action, Run) and action.blocks):
        return action, _why_failed(action, reply, provoked)
    outputs = reply.output.split(f"{NEXT_BLOCK}\n")
    for number, (block, output) in enumerate(zip((action, *action.blocks), outputs, strict=False), 1):
        is_last = number >= min(len(outputs), len(action.blocks) + 1)
        own = replace(reply, output=output, status=reply.status if is_last else 0, failed_command="")
        if why := _why_failed(replace(block, exit=0), own, provoked):  # terminal.py has judged `exit`
            return block, why
    return action, ""
