"""Makes matplotlib's SVG a third of its size. It changes tags alone, and never their text."""

import re

FONT = re.compile(r"font: (700 )?([\d.]+px) [^;\"]*")
# What changes nothing that can be seen: no chart draws past its axes, and no group is named.
IDLE = re.compile(r' transform="rotate\(-?0 [^"]*"| clip-path="[^"]*"|(?<=<g) id="[^"]*"'
                  r'|xlink:(?=href)| xmlns:xlink="[^"]*"|; stroke-line(cap: square|join: miter)')
STYLE = re.compile(r' style="([^"]*)"')


def tidy(tag: str) -> str:
    tag = IDLE.sub("", " ".join(tag.split()))
    tag = re.sub(r"(?<![#\w.])\d+\.\d\d+", lambda number: f"{round(float(number[0]), 1):g}", tag)
    tag = FONT.sub(lambda font: "font-weight: 700; " * bool(font[1]) + f"font-size: {font[2]}", tag)
    return re.sub(r'(?<=[:;ML]) | (?=[MLz"]["\d -])', "", tag)


def declarations(tag: str) -> list[str]:
    style = STYLE.search(tag)
    return style[1].split(";") if style else []


def minified(drawing: str) -> str:
    drawing = re.sub(r"<defs>\s*<clipPath.*?</defs>", "", drawing, flags=re.DOTALL)
    parts = []
    kept: list[bool] = []
    # The declarations of each marker, which its uses need not repeat.
    markers: dict[str, list[str]] = {}
    for whole, text in re.findall(r"(<[^>]*>)([^<]*)", drawing[drawing.index("<svg"):]):
        tag = tidy(whole)
        if re.fullmatch("<g( .*[^/])?>", tag):
            kept.append(tag != "<g>")
        if tag in ("<g>", "<g/>") or (tag == "</g>" and not kept.pop()):
            continue
        if marker := re.match('<path id="(.*?)"', tag):
            markers[marker[1]] = declarations(tag)
        if use := re.match('<use href="#(.*?)"', tag):
            own = ";".join(one for one in declarations(tag) if one not in markers[use[1]])
            tag = STYLE.sub(f' style="{own}"' if own else "", tag)
        parts.append(tag + (text if tag.startswith(("<text", "<style")) else ""))
    fonts = "<svg font-family=\"'DejaVu Sans',Verdana,sans-serif\""
    return "".join(parts).replace("<svg", fonts, 1) + "\n"
