"""advice.json: the choice, and every figure that its sentences give. See docs/advice.md."""

import json
from dataclasses import asdict
from typing import Any

from .advice import added_ms, limits_of, standing
from .catalogue import source_of, standalone_of
from .choice import RULE, Candidate, Choice
from .premises import cautions
from .timing import is_whole

Json = dict[str, Any]
OPENING = '{\n "advice": 1'


def layout_json(choice: Choice, one: Candidate) -> Json:
    entry: Json = {"name": one.name, "usable": not one.obstacle}
    if one.obstacle:
        entry["reason"] = one.obstacle
    entry |= {"tree_bytes": one.price.total if one.price else None, "time": None}
    if one.time and (added := added_ms(choice, one)):
        ratio = one.time.ratio
        entry |= {"added_ms": asdict(added)} if choice.case.view.on_tape else {
            "time": {"ratio": ratio.value, "low": ratio.low, "high": ratio.high}}
        entry["rounds"] = one.time.rounds
    if one.price:
        parts = asdict(one.price)
        entry |= {"saved_bytes": choice.saved(one),
                  "saved_share": choice.saved(one) / choice.whole_bytes,
                  "item_bytes": parts.pop("item_bytes"),
                  "parts": {name: round(size) for name, size in parts.items()}}
        if whole := choice.case.view.whole:
            entry["heap_bytes"] = round(one.tree_bytes + whole.outside_tree)
    return entry | {"standing": standing(choice, one),
                    "changes": [words for _, words in one.changes],
                    "limits": limits_of(choice, one),
                    "header": source_of(one.layout.subject, choice.case.runtime) or None,
                    "standalone": standalone_of(one.layout.subject,
                                                choice.case.compiler.managed) or None,
                    "ours": one.layout.subject.ours}


def choice_json(choice: Choice) -> Json:
    case = choice.case
    view, criteria, description = case.view, case.criteria, asdict(case.compiler)
    return {
        "action": choice.action,
        "present": choice.present.name,
        "choice": choice.chosen.name,
        "candidate": choice.best.name if choice.best else None,
        "description": description.pop("name"),
        "assumed": case.assumed,
        "compiler": {"compiler": 1} | description,
        "corpus": {"name": view.corpus} | {
            key: view.count(key) for key in ("files", "bytes", "tokens", "nodes")},
        "runtime": case.runtime,
        "origin": "modelled",
        "rule": {"least_saving": RULE["least_saving"], "share_of_bytes": choice.whole_bytes,
                 "most_time_ratio": choice.limit, "require": sorted(criteria.requirements),
                 "budget": criteria.budget, "mix": criteria.mix and dict(criteria.mix),
                 "timed_whole": is_whole(view, case.work)},
        "cautions": list(cautions(choice)),
        "layouts": [layout_json(choice, one) for one in choice.candidates],
    }


def advice_text(choices: list[Choice], more: Json | None = None) -> str:
    """Of several presets, the first is also at the top."""
    answers = [choice_json(choice) for choice in choices]
    presets = {"presets": answers} if choices[0].case.assumed else {}
    text = json.dumps({"advice": 1} | answers[0] | (more or presets), indent=1)
    return text.replace("\\ue000", "`").replace("\\ue001", "`") + "\n"
