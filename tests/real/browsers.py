"""Chromium and Firefox, at the width of a desktop and of a phone."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from world import make_runs

CUT_OFF = """() => [...document.querySelectorAll("main *")].filter((part) => {
    const box = part.getBoundingClientRect();
    const isScrolled = !part.closest("svg, select") && part.scrollWidth > part.clientWidth + 1 && part.clientWidth > 0;
    return part.checkVisibility() && box.width > 0 && (box.right > innerWidth || isScrolled);
}).map((part) => part.outerHTML.slice(0, 120))"""


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    make_runs(folder)
    return folder


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request):
    with sync_playwright() as playwright:
        if request.param == "firefox":
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=shutil.which("firefox"))
        else:
            yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: problems.append(dialog.message))
    local = ("file:", "blob:", "data:", "http://127.0.0.1")
    page.on("request", lambda sent: sent.url.startswith(local) or problems.append(sent.url))
    yield page
    page.close()
    assert problems == []


def check_nothing_is_cut_off(page):
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    for width in [390, 920, 1280]:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CUT_OFF) == [], (page.url, width)


def is_red(locator):
    red, green = locator.evaluate("(part) => getComputedStyle(part).color.match(/\\d+/g).map(Number)")[:2]
    return red > green
