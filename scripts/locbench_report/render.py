"""Blocks into the text of each file."""

from pathlib import Path

import jinja2
import markupsafe

from .blocks import Block, Gallery, Links, Report, flattened
from .text import CODE, markdown, visible

TEMPLATES = Path(__file__).with_name("templates")
TITLE = "What source locations cost"
# Opens a page that a later report may not have, and so removes.
PAGE_SIGNATURE = "<!-- Written by locbench -->"


def fill(template: str, **values: object) -> str:
    """Every value is escaped on its way out, so a template can't forget to."""
    is_html = ".html" in template

    def escape(value: object) -> object:
        # What a macro returns, and a chart, are markup already.
        if type(value) is not str:
            return value
        if not is_html:
            return markdown(value)
        # Given Markup, `sub` would escape the tags that it inserts.
        text = str(markupsafe.escape(visible(value)))
        return markupsafe.Markup(CODE.sub(r"<code>\1</code>", text))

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
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(template).render(values)


def markdown_pages(report: Report) -> dict[str, str]:
    def page(level: int, title: str, *parts: tuple[str, list[Block]]) -> str:
        return fill("report.md.j2", level=level, title=title, parts=[
            (heading, list(flattened(blocks))) for heading, blocks in parts])

    top = [*report.answer, *report.failures]
    linked = [section for section in report.sections if section.file]
    inline = [(section.title, section.blocks) for section in report.sections if not section.file]
    if linked:
        inline.insert(0, ("All measurements", [Links([(one.title, one.file) for one in linked])]))
    back: list[Block] = [Links([("Back to the report", "report.md")])]
    return {"summary.md": page(3, "Which layout should store your source locations?", ("", top)),
            "report.md": page(1, TITLE, ("", top), *inline),
            **{one.file: f"{PAGE_SIGNATURE}\n{page(1, one.title, ('', back + one.blocks))}"
               for one in linked}}


def render(report: Report) -> dict[str, str]:
    """By path within the report's folder."""
    files = {f"charts/{chart.slug}.svg": chart.svg for section in report.sections
             for block in flattened(section.blocks) if isinstance(block, Gallery)
             for chart in block.charts}
    files["index.html"] = fill("index.html.j2", title=TITLE, report=report)
    if report.advice:
        files["advice.json"] = report.advice
    return files | markdown_pages(report)
