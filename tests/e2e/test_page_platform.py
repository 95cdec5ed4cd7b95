"""The viewer's page in a browser: the platform, and what it says when there is nothing to show."""

import pytest
from browsers import chromium, visit  # noqa: F401
from conftest import ROOT
from house import CROWD, house
from playwright.sync_api import expect
from viewers import view_daemon

from muster import Service, connect

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"
DOOR = ROOT / "examples/door/scenario.yaml"


def test_the_platform_shows_agents_services_and_mail_as_text(visit, start_daemon, scratch, muster):
    viewer = view_daemon(start_daemon, scratch, muster)
    muster("world", "create", "drill", DOOR)
    with connect(muster.environment["MUSTER_CONNECT"]) as platform:
        ann, ben = platform.agent("ann"), platform.agent("ben")
        ben.df.register(Service(name=MARKUP, type="typing"))
        page = visit(viewer.url)
        with page.expect_response("**/messages?*"):
            page.get_by_role("link", name="Platform").click()
        expect(page.locator("#containers")).to_contain_text("drill/walker")
        expect(page.locator("#directory")).to_contain_text(MARKUP)

        page.get_by_label("Search agents").fill("ben")
        expect(page.locator("#agents td:first-child")).to_have_text([ben.name])
        page.get_by_label("State of the agents").select_option("suspended")
        expect(page.get_by_text("No agent matches")).to_be_visible()
        page.get_by_label("State of the agents").select_option("")
        page.get_by_label("Search agents").fill("")
        page.get_by_label("Container of the agents").select_option("drill/walker")
        expect(page.locator("#agents td").first).to_contain_text("drill.")

        ann.send(ben.name, "query-if", MARKUP, conversation_id="first")
        ben.send(ann.name, "inform", "yes", conversation_id="first")
        ann.send(ben.name, "inform", "thanks", conversation_id="second")
        expect(page.locator("#conversations h3")).to_have_text(["second", "first"])
        page.get_by_label("Filter conversations").fill("ONERROR")
        expect(page.locator("#conversations code:visible")).to_have_text([MARKUP, "yes"])
        page.get_by_role("button", name="Hold").click()
        ben.send(ann.name, "inform", "later", conversation_id="first")
        expect(page.locator("#conversations-note")).to_have_text("Held, with 1 more to show.")
        expect(page.locator("#conversations code:visible")).to_have_text([MARKUP, "yes"])
        page.get_by_role("button", name="Hold", pressed=True).click()
        expect(page.locator("#conversations code:visible")).to_have_text([MARKUP, "yes", "later"])
        assert page.locator("main img").count() == 0

    page.get_by_role("link", name="drill").click()
    expect(page.locator("#stage")).to_be_visible()


def test_it_says_what_to_do_and_reconnects(visit, start_daemon, scratch, muster):
    viewer = view_daemon(start_daemon, scratch, muster)
    page = visit(viewer.url, excused="Failed to load resource")
    notice = page.locator("#notice")
    expect(notice).to_contain_text("muster world create")
    for name in ("drill", "other"):
        muster("world", "create", name, DOOR)
    page.get_by_label("World or replay").select_option(label="other")
    expect(page).to_have_title("other · Muster")
    expect(notice).to_be_hidden()
    muster("world", "destroy", "other")
    expect(notice).to_contain_text("Choose another world")

    viewer.process.terminate()
    assert viewer.process.wait() == 0
    expect(notice).to_contain_text("Disconnected")
    address = "{}:{}".format(*viewer.address)
    muster("keygen", "server", "--out", "keys")
    keys = ("--keys", muster.folder / "keys")
    start_daemon("--listen", muster.environment["MUSTER_CONNECT"], "--http", address, *keys)
    muster("world", "create", "other", muster.write("house.yaml", house(CROWD)))
    expect(page.locator("#stairs b")).to_have_text(["east", "west"])
    expect(notice).to_be_hidden()
    expect(page.get_by_text("Read-only")).to_be_visible()  # The token was the first daemon's.
    page.get_by_role("link", name="Platform").click()
    expect(page.locator("#conversations-note")).to_contain_text("open the address with the token")
