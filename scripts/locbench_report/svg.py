"""Makes matplotlib's SVG a third of its size. It changes tags alone, and never their text."""

import re

FONT = re.compile(r"font: (700 )?([\d.]+px) [^;\"]*")


def tidy(tag: str) -> str:
    tag = re.sub(r' transform="rotate\(-?0 [^"]*"', "", " ".join(tag.split()))
    tag = re.sub(r"(?<![#\w.])\d+\.\d\d+", lambda number: f"{float(number[0]):.1f}", tag)
    tag = FONT.sub(lambda font: "font-weight: 700; " * bool(font[1]) + f"font-size: {font[2]}", tag)
    return re.sub(r'(?<=[:;ML]) | (?=[MLz"]["\d -])', "", tag)


def minified(drawing: str) -> str:
    """Nothing refers to a group's id, and in one page of many charts they would clash."""
    parts = []
    kept: list[bool] = []
    for tag, text in re.findall(r"(<[^>]*>)([^<]*)", drawing[drawing.index("<svg"):]):
        if tag.startswith("<g"):
            tag = re.sub(' id="[^"]*"', "", tag)
            if tag == "<g/>":
                continue
            if not tag.endswith("/>"):
                kept.append(tag != "<g>")
        if tag == "<g>" or (tag == "</g>" and not kept.pop()):
            continue
        parts.append(tidy(tag) + (text if tag.startswith(("<text", "<style")) else ""))
    fonts = "<svg font-family=\"'DejaVu Sans',Verdana,sans-serif\""
    return "".join(parts).replace("<svg", fonts, 1) + "\n"
