"""The lexer agrees with Python's own on the standard library."""

import io
import json
import os
import subprocess
import sysconfig
import tokenize
from pathlib import Path

# Every nth file. STRIDE=1 takes them all.
STRIDE = int(os.environ.get("STRIDE", "8"))
REQUIRED_SHARE = 0.995
THEIR_KINDS = {
    tokenize.NAME: "name",
    tokenize.NUMBER: "number",
    tokenize.STRING: "string",
    tokenize.OP: "operator",
}

Position = tuple[int, int]
Token = tuple[str, Position, Position]


def their_tokens(text: str) -> set[Token]:
    """Lines count from 0. From Python 3.12 an f-string comes in pieces, which are joined here."""
    tokens: set[Token] = set()
    open_strings: list[Position] = []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        start, end = (token.start[0] - 1, token.start[1]), (token.end[0] - 1, token.end[1])
        kind = THEIR_KINDS.get(token.type)
        if tokenize.tok_name[token.type].endswith("STRING_START"):
            open_strings.append(start)
        elif tokenize.tok_name[token.type].endswith("STRING_END"):
            kind, start = "string", open_strings.pop()
        if kind and not open_strings:
            tokens.add((kind, start, end))
    return tokens


def our_tokens(path: Path) -> set[Token]:
    options = ["--layout", "four-ints", "--encoding", "utf-32"]
    command = [os.environ["LOCBENCH"], "inspect", str(path), *options]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    tokens: set[Token] = set()
    for item in map(json.loads, lines):
        if item["item"] == "token":
            (line, column), (end_line, end_column) = item["start"], item["end"]
            kind = item["kind"].replace("keyword", "name")
            tokens.add((kind, (line, column), (end_line, end_column)))
    return tokens


def test_tokens_agree_in_both_directions() -> None:
    root = Path(sysconfig.get_path("stdlib"))
    paths = sorted(path for path in root.rglob("*.py") if "site-packages" not in path.parts)
    theirs = ours = shared = 0
    for path in paths[::STRIDE]:
        try:
            expected = their_tokens(path.read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeDecodeError, SyntaxError, tokenize.TokenError):
            continue  # Python's own tests hold files that are wrong on purpose.
        found = our_tokens(path)
        theirs += len(expected)
        ours += len(found)
        shared += len(expected & found)
    print(f"{shared} tokens agree, of {theirs} from tokenize and {ours} from locbench")
    assert theirs > 10_000
    assert shared >= REQUIRED_SHARE * theirs
    assert shared >= REQUIRED_SHARE * ours
