"""Solves the reach tasks from their prompts alone. It was written without sight of the generator: keep it so.

An entry costs at most one pass over one file, so the time is linear in the length of the log.
"""

from . import edits, history, refactors
from .prompt import Unclear, read_prompt

__all__ = ["Unclear", "replay"]

FAMILIES = {
    "the editor's command history survived": edits.replay,
    "the IDE's history of refactorings survived": refactors.replay,
    "its tool calls follow": history.replay,
}


def replay(prompt: str) -> dict[str, str]:
    """The final text, by path, of every file that the user message lists. Raises `Unclear` rather than guess."""
    parts = read_prompt(prompt)
    families = [family for phrase, family in FAMILIES.items() if phrase in parts.story]
    if len(families) != 1:
        raise Unclear(f"the story fits {len(families)} families: {parts.story}")
    return families[0](parts)
