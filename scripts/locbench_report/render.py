"""Blocks into the text of each file."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import jinja2

from .blocks import Block, Chart, Gallery, Report, Scope, flattened
from .text import markdown, visible

TEMPLATES = Path(__file__).with_name("templates")
# Fewer are drawn in the time that it takes to start a process.
CHARTS_PER_PROCESS = 16


def fill(template: str, **values: object) -> str:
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
    return environment.get_template(template).render(values)


def charts_in(blocks: list[Block], page: bool) -> list[Chart]:
    return [chart for block in flattened(blocks, page) if isinstance(block, Gallery)
            for chart in block.charts]


def draw(chart: Chart) -> str:
    return chart.draw()


def drawings(charts: list[Chart]) -> list[str]:
    processes = min(len(os.sched_getaffinity(0)), len(charts) // CHARTS_PER_PROCESS)
    if processes < 2:
        return list(map(draw, charts))
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork")) as pool:
        return list(pool.map(draw, charts, chunksize=4))


def render(report: Report) -> dict[str, str]:
    """By path within the report's folder."""
    charts = charts_in(report.blocks, page=True)
    svgs = dict(zip((chart.slug for chart in charts), drawings(charts)))
    scopes = [block for block in report.blocks if isinstance(block, Scope)]
    files = {f"charts/{chart.slug}.svg": svgs[chart.slug]
             for chart in charts_in(report.blocks, page=False)}
    return files | {
        "report.md": fill("report.md.j2", blocks=flattened(report.blocks, page=False), level=1),
        "summary.md": fill("report.md.j2", blocks=report.summary, level=3),
        "index.html": fill(
            "index.html.j2", blocks=report.blocks, svgs=svgs,
            corpora=list(dict.fromkeys(scope.corpus for scope in scopes)),
            runtimes=list(dict.fromkeys(scope.runtime for scope in scopes if scope.runtime))),
    }
