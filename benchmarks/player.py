"""What a learner feels in the merge player, measured in JupyterLab in Chromium.

Run it with `python benchmarks/player.py`.
"""

import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tokenbook import corpora, views
from tokenbook.views.player.presets import PRESETS

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from browser.harness import Lab, chromium_path  # noqa: E402

TEXT = corpora.text("english")[:5000]
MERGES = 500
HAN = [chr(0x4E00 + 20 * n) for n in range(1000)]
ZIPF = [1 / rank for rank in range(1, len(HAN) + 1)]
TEXTS = {
    "5 KB": TEXT,
    "a 5 KB word of DNA": "".join(random.Random(0).choices("ACGT", k=5000)),
    "a 5 KB word of Chinese": "".join(random.Random(0).choices(HAN, ZIPF, k=5000 // 3)),
}

# A message posted during a frame arrives once that frame's styles, layout and paint are done.
HELPERS = """
const frame = () => new Promise(requestAnimationFrame);
const painted = () => new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = resolve;
  port2.postMessage(null);
});
"""
STEP = f"""async (player, targets) => {{
  {HELPERS}
  const slider = player.querySelector("input[type=range]");
  for (const target of targets) {{
    for (const animation of document.getAnimations()) animation.finish();
    await frame();
    await frame();
    performance.mark("step");
    slider.value = target;
    slider.dispatchEvent(new Event("input"));
    await painted();
    performance.mark("step");
  }}
}}"""
# A key may be followed by several pictures. Only the last one, once all is quiet, is the answer.
TYPE = f"""async (live, texts) => {{
  {HELPERS}
  const box = live.querySelector("textarea");
  const isWorking = () => document.querySelector(".tb-working");
  let shownAt;
  const observer = new MutationObserver(async () => {{
    shownAt = Infinity;
    await frame();
    await painted();
    shownAt = performance.now();
  }});
  observer.observe(live.querySelector(".tb-output .widget-html-content"), {{ childList: true }});
  const times = [];
  for (const text of texts) {{
    shownAt = Infinity;
    const start = performance.now();
    box.value = text;
    box.dispatchEvent(new Event("input", {{ bubbles: true }}));
    while (isWorking() || performance.now() < shownAt + 300) {{
      await new Promise((resolve) => setTimeout(resolve, 100));
    }}
    times.push(shownAt - start);
  }}
  observer.disconnect();
  return times;
}}"""


def step_times(browser, player, targets):
    """Milliseconds of the page's main thread for each step: script, styles, layout and paint.

    This is processor time, from Chromium's own trace, so that a busy machine matters less.
    """
    player.evaluate(STEP, [targets[0] - 1])
    browser.start_tracing(page=player.page, categories=["blink.user_timing"])
    player.evaluate(STEP, targets)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    marks = sorted(event["tts"] for event in events if event["name"] == "step")
    return [(end - start) / 1000 for start, end in zip(marks[::2], marks[1::2], strict=True)]


def steps_and_jumps(lab, text):
    code = f"from tokenbook import views\nviews.merge_player({text!r}, {MERGES}, by='byte')"
    player = lab.run_cells(code).locator("tb-player")
    player.scroll_into_view_if_needed()
    # Ten merges in a row, of four phases each, from five places in the run.
    runs = ([*range(4 * merge + 1, 4 * merge + 41)] for merge in (0, 50, 150, 300, 490))
    steps = [time for run in runs for time in step_times(lab.browser, player, run)]
    jumps = step_times(lab.browser, player, [n * 777 % (4 * MERGES) for n in range(1, 21)])
    lab.close_notebooks()
    return steps, jumps


def measure() -> dict[str, tuple[float, float | None, str]]:
    """Each figure by name, with its target (if it has one) and its unit."""
    figures = {}

    def record(name, times, target):
        figures[f"{name}: median"] = (statistics.median(times), target, "ms")
        figures[f"{name}: 95th percentile"] = (statistics.quantiles(times, n=20)[-1], target, "ms")

    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        with Lab(browser, Path(scratch)) as lab:
            for name, text in TEXTS.items():
                payload = views.merge_player(text, MERGES, by="byte")._repr_html_().encode()
                figures[f"payload, 500 merges on {name}"] = (len(payload) / 1000, 500, "KB")
                steps, jumps = steps_and_jumps(lab, text)
                record(f"step, 500 merges on {name}", steps, 16)
                record(f"far jump, on {name}", jumps, None)

            live = lab.run_cells("from tokenbook import views\nviews.merge_lab()")
            live = live.locator(".tb-live")
            live.locator("tb-player").scroll_into_view_if_needed()
            for name, text in {"a preset": PRESETS["English"], "5 KB": TEXT}.items():
                typed = [text + " antidisestablishmentarian"[:n] for n in range(2, 24)]
                record(f"answer to typing, {name}", live.evaluate(TYPE, typed), 100)
            (pasted,) = live.evaluate(TYPE, [TEXT * 200])
            figures["refusing a pasted megabyte"] = (pasted, None, "ms")
            lab.close_notebooks()
    return figures


if __name__ == "__main__":
    for name, (value, target, unit) in measure().items():
        print(f"{name:60}{value:8.1f} {unit}" + (f"   target {target}" if target else ""))
