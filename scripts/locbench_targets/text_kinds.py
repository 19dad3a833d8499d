"""The same source code as ASCII, with CRLF, with a few wide characters, and in Chinese."""

import random
import re
from collections.abc import Callable
from pathlib import Path

Rewrite = Callable[[str, random.Random], str]
# What starts a comment or a line of one, and its words.
COMMENT = {".py": re.compile(r"(# )(.+)"), ".hpp": re.compile(r"(// |^ *\* )([^*\n]+)$", re.M)}


def with_dash(words: str, chance: random.Random) -> str:
    return "— " + words if chance.random() < 0.03 else words


def in_chinese(words: str, chance: random.Random) -> str:
    """A character of three bytes for every three letters, so that the text keeps its size."""
    return "".join(chr(0x4E00 + chance.randrange(2000)) for _ in range(len(words) // 3 + 1))


# Each kind's heading, its line end, and what becomes of a comment's words.
KINDS: dict[str, tuple[str, str, Rewrite]] = {
    "ascii": ("ASCII", "\n", lambda words, _: words),
    "crlf": ("CRLF", "\r\n", lambda words, _: words),
    "dashes": ("A few wide characters", "\n", with_dash),
    "chinese": ("Every comment in Chinese", "\n", in_chinese),
}


def rewritten(text: str, suffix: str, kind: str, chance: random.Random) -> bytes:
    _, line_end, rewrite = KINDS[kind]
    text = COMMENT[suffix].sub(lambda found: found[1] + rewrite(found[2], chance), text)
    return text.replace("\n", line_end).encode()


def write_kinds(folder: Path, name: str, texts: list[str], suffix: str) -> list[Path]:
    """A corpus for each kind, in the folder NAME-KIND."""
    corpora = [folder / f"{name}-{kind}" for kind in KINDS]
    for corpus, kind in zip(corpora, KINDS):
        corpus.mkdir(parents=True)
        chance = random.Random(1)
        for number, text in enumerate(texts):
            (corpus / f"{number}{suffix}").write_bytes(rewritten(text, suffix, kind, chance))
    return corpora


def ascii_texts(paths: list[Path], most_bytes: int = 3_000_000) -> list[str]:
    """The first files by name, without any wide character."""
    texts: list[str] = []
    for path in sorted(paths):
        if sum(map(len, texts)) < most_bytes:
            texts.append(path.read_text(encoding="ascii", errors="ignore"))
    return texts
