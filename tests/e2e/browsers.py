"""Debian's Chromium, without a window, and what can be read off its screenshots."""

import base64
import functools
import io
import re
import shutil
import time

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from scipy import ndimage
from viewers import PATIENCE_S

UNWANTED = [
    # Each window would load these pages of the browser's own, at more cost than the viewer's.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
    # This list replaces Playwright's, so it repeats what keeps the browser off the network...
    "AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch",
    # ...and what keeps it steady.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,LensOverlay,PaintHolding",
    "HttpsFirstBalancedModeAutoEnable,HttpsUpgrades",
]
FLAGS = [
    f"--disable-features={','.join(UNWANTED)}",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # Whatever else it may try.
    "--no-proxy-server",
    "--enable-unsafe-swiftshader",  # WebGL without a graphics card.
    "--disable-gpu-compositing",  # All else is cheaper without that.
    "--disable-lcd-text",  # Text has no coloured fringes to mistake for people.
]
SCREEN = {"width": 1000, "height": 640}
SLACK_PX = 1.5
SQUARE = (5, 5)
FOCUS_RING_PX = 3

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture(scope="module")
def chromium():
    """Not for the session: while it lasts, Playwright holds this thread's event loop."""
    program = shutil.which("chromium")
    if not program:
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def visit(chromium, start_daemon, muster):
    """Opens a page. An error in its console fails the test, as a request to another origin is.

    It asks for the fixtures that start servers, so that pages close before those end.
    """
    contexts, faults = [], []

    def open_page(url, excused="(?!)", script="", **options):
        def check_console(message):
            if message.type == "error" and not re.search(excused, message.text):
                faults.append((message.text, message.location))

        # With reduced motion, a replay waits to be played.
        defaults = {"viewport": SCREEN, "reduced_motion": "reduce"}
        contexts.append(chromium.new_context(**defaults | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_S * 1000)
        page.on("console", check_console)
        page.on("pageerror", faults.append)
        page.add_init_script(script)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, faults


def eventually(check):
    """Repeats a check until it passes, since the page draws when it will."""
    deadline = time.monotonic() + PATIENCE_S
    while True:
        try:
            return check()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


def boxes_of(mask):
    """Left, top, right and bottom of each patch."""
    patches = ndimage.find_objects(ndimage.label(mask)[0])
    return np.array([(x.start, y.start, x.stop, y.stop) for y, x in patches]).reshape(-1, 4)


@functools.lru_cache(1)
def devtools(page):
    return page.context.new_cdp_session(page)


class Picture:
    """The pixels of the stage as the user sees them. Points are the page's, for the mouse."""

    def __init__(self, page):
        self.page = page
        box = page.evaluate("document.getElementById('stage').getBoundingClientRect().toJSON()")
        assert box["width"] > 0
        self.corner = np.round([box["left"], box["top"]]) + FOCUS_RING_PX
        far_corner = np.round([box["right"], box["bottom"]]) - FOCUS_RING_PX
        shot = devtools(page).send("Page.captureScreenshot", {"optimizeForSpeed": True})
        screen = Image.open(io.BytesIO(base64.b64decode(shot["data"])))
        self.pixels = np.array(screen.crop((*self.corner, *far_corner)).convert("RGB"))

    def where(self, hue, tolerance=12):
        """Which pixels have this colour of the palette."""
        read = "hue => getComputedStyle(document.body).getPropertyValue(`--${hue}`).trim()"
        colour = Image.new("RGB", (1, 1), self.page.evaluate(read, hue)).getpixel((0, 0))
        gaps = abs(self.pixels - np.array(colour, np.int16))
        return np.maximum.reduce([gaps[..., channel] for channel in range(3)]) <= tolerance

    def discs(self, hue):
        """The centres of the discs of that colour, from left to right, and their widths."""
        solid = ndimage.binary_fill_holes(ndimage.grey_closing(self.where(hue), SQUARE))
        boxes = boxes_of(ndimage.grey_opening(solid, SQUARE))  # Without arrowheads and lines.
        boxes = boxes[np.argsort(boxes[:, 0])]
        return (boxes[:, :2] + boxes[:, 2:]) / 2 + self.corner, boxes[:, 2] - boxes[:, 0]

    def heading(self, centre, radius):
        """Which way a disc's arrowhead lies from its centre, with y up."""
        offsets = np.argwhere(self.where("floor", 60))[:, ::-1] + 0.5 + self.corner - centre
        mean = offsets[np.hypot(*offsets.T) < 0.8 * radius].mean(axis=0)
        return mean * [1, -1] / np.hypot(*mean)

    def projection(self, low, high):
        """From the plan to the page, given the corners of the one floor that is in sight."""
        boxes = boxes_of(self.where("floor", 2))
        left, top, right, bottom = boxes[(boxes[:, 2:] - boxes[:, :2]).prod(axis=1).argmax()]
        scales = np.array([right - left + 2, bottom - top + 2]) / np.subtract(high, low)  # Walls.
        assert scales[0] == pytest.approx(scales[1], rel=0.02)
        middle = np.array([left + right, top + bottom]) / 2 + self.corner
        return lambda points: middle + (points - np.add(low, high) / 2) * scales[0] * [1, -1]


def assert_discs(page, hue, points):
    def check():
        centres, _ = Picture(page).discs(hue)
        np.testing.assert_allclose(centres, points[np.argsort(points[:, 0])], 0, SLACK_PX)

    eventually(check)


def assert_colour(page, hue, is_there=True, tolerance=12):
    def check():
        assert (Picture(page).where(hue, tolerance).sum() > 30) == is_there

    eventually(check)
