"""Each language's own parser judges pairs that differ a little, and no pair that it tells apart may pass."""

import json
import os
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from compilers import EXTENSIONS
from conftest import records, repobench
from pairs.judge import trees
from pairs.mutate import mutations, without_comments

PROJECTS = Path(os.environ["REPOBENCH_PROJECTS"])
NAMES = ["httpx", "werkzeug", "networkx", "java.net.http", "jdk.jfr", "go-http", "rxjs", "capacitor"]
SAMPLES = Path(__file__).parent / "pairs/samples"
FRAMES = {"go": "package p\n\n%s\n", "java": "class A {\n%s\n}\n"}
PIECES = int(os.environ.get("PAIR_PIECES", "120"))
PAIRS_OF_A_PIECE = 25


def framed(language, piece):
    return FRAMES.get(language, "%s\n") % piece.strip("\n")


def real_pieces(language, dice):
    # Rust's real code is the source of this project's own dependencies.
    registry = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")) / "registry/src"
    crates = [*registry.glob("*/regex-syntax-*"), *registry.glob("*/ignore-*")]
    folders = crates if language == "rust" else [PROJECTS / name for name in NAMES]
    files = sorted(path for folder in folders for path in folder.rglob("*" + EXTENSIONS[language]))
    indent = "    " if language == "java" else ""
    pieces = []
    for path in dice.sample(files, min(len(files), 150)):
        for piece in re.split(rf"\n\n(?={indent}[\w/#@])", path.read_text()):
            code = without_comments(language, piece) if len(piece) < 4000 else ""
            if 150 < len(code) < 1200:
                pieces.append(framed(language, code))
    pieces = dice.sample(pieces, min(len(pieces), 2 * PIECES))
    return [piece for piece, tree in zip(pieces, trees(language, pieces)) if tree][:PIECES]


def our_verdicts(language, pairs, folder):
    task = records(repobench("generate", "--family", "swap-args", "--difficulty", "easy", "--format", "whole"))[0]
    path = "a" + EXTENSIONS[language]
    task |= {"language": language, "files": {path: "\n"}, "messages": task["messages"][:1], "solution": ""}
    tasks, replies = [], []
    for index, (text, _, other) in enumerate(pairs):
        tasks.append(json.dumps(task | {"id": str(index), "expected": {path: text}}))
        replies.append(json.dumps({"id": str(index), "reply": f"{path}\n`````\n{other}`````\n"}))
    (folder / "tasks.jsonl").write_text("\n".join(tasks))
    verdicts = records(repobench("grade", folder / "tasks.jsonl", "-", input="\n".join(replies)))
    return [verdict["passed"] for verdict in verdicts]


def difference(text, other):
    start = len(os.path.commonprefix([text, other]))
    end = len(other) - len(os.path.commonprefix([text[start:][::-1], other[start:][::-1]]))
    return f"{other[max(start - 20, 0) : start]}«{other[start:end]}»{other[end : end + 15]}"


def check(language, pairs, folder, least_share_of_right):
    originals = list({text: None for text, _, _ in pairs})
    wanted = dict(zip(originals, trees(language, originals)))
    assert [text for text in originals if wanted[text] is None] == []
    found = trees(language, [other for _, _, other in pairs])
    outcomes = Counter()
    misjudged = {True: [], False: []}
    for (text, _, other), tree, passed in zip(pairs, found, our_verdicts(language, pairs, folder), strict=True):
        is_right = tree == wanted[text]
        outcomes[is_right, passed] += 1
        if is_right != passed:
            misjudged[passed].append(repr(difference(text, other)))
    right, wrong = (outcomes[side, True] + outcomes[side, False] for side in (True, False))
    print(
        f"{language}: {outcomes[False, True]} of {wrong} wrong pairs pass, and {outcomes[True, True]} of {right} right"
    )
    for passed, name in ((True, "passes"), (False, "fails")):
        print(*(f"{name}: {line}" for line in misjudged[passed]), sep="\n")
    assert min(right, wrong) > 500
    assert len(misjudged[True]) == 0
    assert outcomes[True, True] >= least_share_of_right * right


def pairs_of(language, text):
    changes = {other.removesuffix("\n") + "\n": kind for kind, other in mutations(language, text)}
    changes.pop(text, None)
    return [(text, kind, other) for other, kind in changes.items()]


@pytest.mark.parametrize("language", EXTENSIONS)
def test_pairs_cut_from_real_code(language, tmp_path):
    dice = random.Random(int(os.environ.get("PAIR_SEED", "1")))
    pairs = []
    for piece in real_pieces(language, dice):
        candidates = pairs_of(language, piece)
        counts = Counter(kind for _, kind, _ in candidates)
        weights = [1 / counts[kind] ** 0.5 for _, kind, _ in candidates]
        pairs += sorted(set(dice.choices(candidates, weights, k=PAIRS_OF_A_PIECE)))
    check(language, pairs, tmp_path, 0.95)


@pytest.mark.parametrize("language", EXTENSIONS)
def test_every_change_of_the_grammars_weak_spots(language, tmp_path):
    pieces = (SAMPLES / f"{language}.txt").read_text().split("\n\n")
    pairs = [pair for piece in pieces for pair in pairs_of(language, framed(language, piece))]
    check(language, pairs, tmp_path, 0.85)
