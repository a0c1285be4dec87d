"""The report's two plots, as SVG."""

import math

from verifield.evaluate.figures import Report

Points = list[tuple[float, float]]
LEFT, TOP, SIDE = 80, 50, 360


def calibration_plot(report: Report) -> str:
    low = min(0.9, math.floor(10 * min(map(min, report.calibration))) / 10)
    title = f"Calibration (error {report.calibration_error})"
    return _plot(
        title, "Confidence", "Blocks right", (low, 1), (low, 1), report.calibration, [(low, low), (1, 1)], True
    )


def effort_plot(report: Report) -> str:
    wrong = report.effort[0][1]
    high = max(0.004, math.ceil(wrong * 250) / 250)
    labels = "Errors against review effort", "Blocks reviewed, the least confident first", "Blocks still wrong"
    return _plot(*labels, (0, 1), (0, high), report.effort, [(0, wrong), (1, 0)], False)


def _plot(
    title: str,
    x_label: str,
    y_label: str,
    xs: tuple[float, float],
    ys: tuple[float, float],
    line: Points,
    guide: Points,
    dots: bool,
) -> str:
    def at(x: float, y: float) -> tuple[float, float]:
        return round(LEFT + SIDE * (x - xs[0]) / (xs[1] - xs[0]), 1), round(
            TOP + SIDE * (ys[1] - y) / (ys[1] - ys[0]), 1
        )

    def path(points: Points, style: str) -> str:
        listed = " ".join("{},{}".format(*at(*point)) for point in points)
        return f'<polyline points="{listed}" fill="none" {style}/>'

    def text(x: float, y: float, words: str, extra: str = "") -> str:
        return f'<text x="{x}" y="{y}" {extra}>{words}</text>'

    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for step in range(5):
        x, y = (low + (high - low) * step / 4 for low, high in (xs, ys))
        parts += [path(grid, 'stroke="#e3e3e3"') for grid in ([(x, ys[0]), (x, ys[1])], [(xs[0], y), (xs[1], y)])]
        parts += [
            text(at(x, y)[0], TOP + SIDE + 20, f"{100 * x:.3g}%"),
            text(LEFT - 24, at(x, y)[1] + 4, f"{100 * y:.3g}%"),
        ]
    parts += [path(guide, 'stroke="#999" stroke-dasharray="4"'), path(line, 'stroke="#1a5fb4" stroke-width="2"')]
    parts += ['<circle cx="{}" cy="{}" r="3.5" fill="#1a5fb4"/>'.format(*at(*point)) for point in line if dots]
    parts += [
        text(LEFT + SIDE / 2, 28, title, 'font-size="16"'),
        text(LEFT + SIDE / 2, TOP + SIDE + 44, x_label),
        text(-TOP - SIDE / 2, 20, y_label, 'transform="rotate(-90)"'),
    ]
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 480 470" font-family="sans-serif" font-size="13"'
    return f'{head} text-anchor="middle">{"".join(parts)}</svg>\n'
