"""Blocks into the text of each file."""

from pathlib import Path

import jinja2

from .blocks import Block, Gallery
from .text import markdown, visible

TEMPLATES = Path(__file__).with_name("templates")


def fill(template: str, blocks: list[Block]) -> str:
    """Every value is escaped on its way out, so a template can't forget to."""
    is_html = ".html" in template

    def escape(value: object) -> object:
        # What a macro returns, and a chart, are markup already.
        if type(value) is not str:
            return value
        return visible(value) if is_html else markdown(value)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=is_html,
        finalize=escape,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["visible"] = visible
    return environment.get_template(template).render(blocks=blocks)


def render(blocks: list[Block]) -> dict[str, str]:
    """By path within the report's folder."""
    charts = (chart for block in blocks if isinstance(block, Gallery) for chart in block.charts)
    files = {f"charts/{chart.slug}.svg": chart.svg for chart in charts}
    return files | {name: fill(f"{name}.j2", blocks) for name in ("report.md", "index.html")}
