"""Photograph the viewer as it replays the example library: picture.py MUSTER PNG."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

SCENARIO = Path(__file__).parents[1] / "examples/library/scenario.yaml"
TRAILS_FROM_S, MOMENT_S = 42, 52


def photograph(url: str) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--enable-unsafe-swiftshader", "--disable-lcd-text"],
        )
        page = browser.new_page(
            viewport={"width": 1280, "height": 720},
            device_scale_factor=1.5,
            reduced_motion="reduce",
        )
        page.goto(url)
        expect(page.locator("#clock")).to_have_text("0:00.0", timeout=60_000)
        page.get_by_label("Trails").check()
        page.get_by_text("Doors").click()
        for halves in range(2 * TRAILS_FROM_S, 2 * MOMENT_S + 1):
            page.get_by_role("slider").fill(f"{halves / 2:g}")
            expect(page.locator("#clock")).to_have_text(f"0:{halves / 2:04.1f}", timeout=60_000)
        page.get_by_role("slider").blur()
        return page.screenshot()


def main(muster: str, output: str) -> None:
    windowless = os.environ | {"BROWSER": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "library")
        subprocess.run([muster, "run", SCENARIO, "--out", results], check=True)
        with subprocess.Popen(
            [muster, "view", results], stderr=subprocess.PIPE, text=True, env=windowless
        ) as viewer:
            assert viewer.stderr
            try:
                png = photograph(viewer.stderr.readline().split()[-1])
            finally:
                viewer.terminate()
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, 2, dither=Image.Dither.NONE).save(
        output, optimize=True
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
