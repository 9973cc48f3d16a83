"""Headless Chromium drives the report and the leaderboard site."""

import json
import os
import shutil

import pytest
from conftest import BINARY, free_port, records, repobench, serving
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    (folder / "tasks").write_text(repobench("generate", "--seed", 2))
    tasks = records((folder / "tasks").read_text())
    for name, model, passes in [("a", "zeta", 28), ("b", f"alpha {MARKUP}", 10)]:
        wrong = [
            f"</script>{MARKUP}"
            if index % 2
            else task["solution"].replace("===\n    </content>", "oops\n===\n</content>", 1)
            for index, task in enumerate(tasks)
        ]
        replies = [task["solution"] for task in tasks[:passes]] + wrong[passes:]
        lines = "".join(json.dumps({"id": task["id"], "reply": reply}) + "\n" for task, reply in zip(tasks, replies))
        repobench("grade", "tasks", "-", "--model", model, "--out", name, input=lines, cwd=folder)
    return folder


@pytest.fixture(params=[1280, 375])
def page(request):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": request.param, "height": 800})
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        page.on(
            "request",
            lambda sent: sent.url.startswith(("file:", "blob:", "http://127.0.0.1")) or problems.append(sent.url),
        )
        yield page
        assert problems == []


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_report_filters_and_opens_tasks(runs, page):
    repobench("report", "a", "b", "--html", "report.html", cwd=runs)
    page.goto((runs / "report.html").as_uri())
    expect(page.locator("#count")).to_have_text("60 of 60")
    page.select_option("select[name=result]", "no-edits")
    page.select_option("select[name=difficulty]", "hard")
    expect(page.locator("#count")).to_have_text("6 of 60")
    page.locator("details.task > summary").first.click()
    expect(page.locator("details.task").first).to_contain_text(f"</script>{MARKUP}")
    expect(page.locator("details.task").first).to_contain_text("Change nothing else.")
    page.select_option("select[name=result]", index=0)
    page.fill("#search", "append-function")
    page.locator("details.task > summary").first.click()
    expect(page.locator("details.task .added").first).to_have_text("+oops")
    assert fits_the_window(page)


def test_the_site_sorts_and_leads_down_to_a_reply(runs, page, tmp_path):
    database, port = ["--database", tmp_path / "board.db"], free_port()
    environment = os.environ | {"REPOBENCH_TOKEN": repobench("token", "create", "lab", *database)}
    with serving([BINARY, "serve", "--listen", f"127.0.0.1:{port}", *database], port) as url:
        for run in ["a", "b"]:
            repobench("submit", runs / run, "--to", url, env=environment)
        page.goto(url)
        expect(page.locator("td.name")).to_have_text(["zeta", f"alpha {MARKUP}"])
        page.get_by_role("link", name="Model", exact=True).click()
        expect(page.locator("td.name")).to_have_text([f"alpha {MARKUP}", "zeta"])
        assert fits_the_window(page)
        page.locator("td.name a").first.click()
        expect(page.locator(".tag")).to_have_text("kept")
        page.locator("td a").click()
        page.locator("summary").last.click()
        expect(page.locator("pre").last).to_have_text(f"</script>{MARKUP}")
        assert fits_the_window(page)
        page.get_by_role("link", name="Method").click()
        expect(page.locator("main")).to_contain_text("the submitter's word")
