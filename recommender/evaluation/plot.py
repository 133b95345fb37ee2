from collections.abc import Mapping

from django.template.loader import render_to_string

TOP, ROW, LABELS, PANEL, LONGEST_BAR = 70, 26, 220, 200, 135


def bar_chart(
    title: str, scores: Mapping[str, Mapping[str, float]], headings: Mapping[str, str]
) -> str:
    """An SVG with a panel for each metric in `headings`, and a bar for each row of `scores`."""
    rows = {name: TOP + ROW * place for place, name in enumerate(scores)}
    panels = []
    for place, (metric, heading) in enumerate(headings.items()):
        values = {name: row[metric] for name, row in scores.items()}
        scale = LONGEST_BAR / (max(values.values()) or 1)
        bars = [
            {"name": name, "y": rows[name], "value": value, "length": round(scale * value)}
            for name, value in values.items()
        ]
        panels.append({"x": LABELS + PANEL * place, "title": heading, "bars": bars})
    context = {
        "title": title,
        "width": LABELS + PANEL * len(panels),
        "height": TOP + ROW * len(rows) + 12,
        "labels": [{"text": name, "y": y} for name, y in rows.items()],
        "panels": panels,
    }
    return render_to_string("evaluation.svg", context)
