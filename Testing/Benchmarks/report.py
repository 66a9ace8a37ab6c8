"""Tables in Markdown, and the chart."""
import matplotlib.figure
import numpy as np


def table(title, header, rows):
    def text(cell):
        return f"{cell:.3g}" if isinstance(cell, float) else str(cell)
    lines = ["| " + " | ".join(map(text, row)) + " |" for row in [header, *rows]]
    lines.insert(1, "|---" * len(header) + "|")
    print(f"\n## {title}\n\n" + "\n".join(lines), flush=True)


def chart(path, layouts, panels):
    """`panels` maps a title to the seconds of each contender on each layout."""
    figure = matplotlib.figure.Figure(figsize=(10, 3), layout="constrained")
    for axes, (title, series) in zip(figure.subplots(1, len(panels), sharey=True), panels.items()):
        for place, (name, seconds) in enumerate(series.items()):
            bars = axes.barh(np.arange(len(layouts)) + 0.28 * (place - 1), seconds, 0.26,
                             label=name,
                             color=["#d95f02", "#1b6ca8", "#aaaaaa"][place])
            axes.bar_label(bars, fmt="%.2f", fontsize=7, padding=2)
        axes.set(title=title, xlabel="seconds", yticks=range(len(layouts)), yticklabels=layouts,
                 ylim=(len(layouts) - 0.5, -0.5))
        axes.margins(x=0.12)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[-1].legend(frameon=False, fontsize=8, loc="upper right")
    figure.savefig(path, dpi=100)
