"""Small changes of spacing, punctuation, parentheses and quotes. They know no grammar, so many break the code."""

import re
from collections.abc import Iterator

STRING = r'''"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|`[^`]*`|'(?:\\.|[^'\\\n])*\''''
RUST_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])\'"""
OPERATOR = r"\.\.[.=]?|[-=]>|::|\+\+|--|&&|\|\||\?[?.]|\*\*|//|<<|[-+*/%&|^<>=!:]="
CLOSERS = {"(": ")", "[": "]", "{": "}"}
MOST_TOKENS_WRAPPED = 9


def comment_pattern(language: str) -> str:
    return r"#[^\n]*" if language == "python" else r"//[^\n]*|/\*[\s\S]*?\*/"


def tokens(language: str, text: str) -> list[re.Match[str]]:
    """The code in a Python f-string counts as tokens."""
    string = RUST_STRING if language == "rust" else rf"(?<!\bf)(?<![}}\"])(?:{STRING})"
    return list(re.finditer(rf"{comment_pattern(language)}|{string}|\w+|{OPERATOR}|\S", text))


def without_comments(language: str, text: str) -> str:
    for token in reversed(tokens(language, text)):
        if re.fullmatch(comment_pattern(language), token[0]):
            text = text[: token.start()] + text[token.end() :]
    return text


def balanced_runs(found: list[re.Match[str]], first: int, most: int) -> Iterator[int]:
    """The last token of each run from `first` on that closes all that it opens."""
    owed: list[str] = []
    for last in range(first, min(first + most, len(found))):
        word = found[last][0]
        if word in CLOSERS:
            owed.append(CLOSERS[word])
        elif word in CLOSERS.values() and (not owed or owed.pop() != word):
            return
        if not owed:
            yield last


def requoted(string: str) -> Iterator[str]:
    inside = string[1:-1]
    for quote in ('"', "'", "`", '"""'):
        yield quote + inside + quote
    yield string[0] + re.sub(r"(?<!\\)(['`])", r"\\\1", inside) + string[0]


def mutations(language: str, text: str) -> Iterator[tuple[str, str]]:
    """Each kind of change at each token, with its name."""
    found = tokens(language, text)
    for index, token in enumerate(found):
        start, end = token.span()
        following = found[index + 1].start() if index + 1 < len(found) else len(text)
        indent = re.findall(r"^[ \t]*", text[:end], flags=re.MULTILINE)[-1]
        for gap in ("", " ", "\n", "\n" + indent, "\u00a0", " \\\n"):
            yield "spacing", text[:end] + gap + text[following:]
        for mark in ",;":
            yield "punctuation", text[:end] + mark + text[end:]
        if token[0] in (",", ";"):
            yield "punctuation", text[:start] + text[end:]
            yield "punctuation", text[:start] + {",": ";", ";": ","}[token[0]] + text[end:]
        if len(token[0]) > 1 and token[0][0] in "\"'`":
            for string in requoted(token[0]):
                yield "quotes", text[:start] + string + text[end:]
        for last in balanced_runs(found, index, MOST_TOKENS_WRAPPED):
            stop = found[last].end()
            yield "more parentheses", f"{text[:start]}({text[start:stop]}){text[stop:]}"
        if token[0] in "({":
            for last in list(balanced_runs(found, index, len(found)))[:1]:
                close = found[last]
                yield "fewer brackets", f"{text[:start]} {text[end : close.start()]} {text[close.end() :]}"
                yield "fewer brackets", text[:start] + text[end : close.start()] + text[close.end() :]
