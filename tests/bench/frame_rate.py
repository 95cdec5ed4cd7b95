"""How many frames the viewer's page draws of a running world: frame_rate.py URL."""

import shutil
import sys

from playwright.sync_api import Page, sync_playwright

WITHOUT_A_CARD = ["--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
SETTLE_MS, MEASURE_MS = 10_000, 10_000

# The page asks for a frame only when it has drawn the last, so requests count frames drawn.
COUNT = """async (ms) => {
  let frames = 0;
  const observer = new PerformanceObserver((list) => {
    frames += list.getEntries().filter(({name}) => name.includes('/frame?')).length;
  });
  observer.observe({type: 'resource'});
  await new Promise((resolve) => setTimeout(resolve, ms));
  observer.disconnect();
  return frames;
}"""


def measure(page: Page, view: str) -> None:
    page.wait_for_timeout(SETTLE_MS)
    rate = 1000 * page.evaluate(COUNT, MEASURE_MS) / MEASURE_MS
    print(f"{view}: {rate:.1f} frames a second. {page.text_content('#caveat') or 'No sample.'}")


def main(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=WITHOUT_A_CARD
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(url)
        page.get_by_role("button", name="Pause").wait_for(timeout=120_000)
        measure(page, "The whole plan")
        page.locator("#stage").hover()
        page.mouse.wheel(0, -900)
        measure(page, "Eight times as near")


if __name__ == "__main__":
    main(*sys.argv[1:])
