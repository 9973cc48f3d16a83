"""The report, as a reader meets it."""

import itertools
import json
import math
import re

import pytest
from browsers import check_nothing_is_cut_off, is_red
from conftest import as_json, records, repobench
from playwright.sync_api import expect
from world import FOUR_FILES, MARKUP

REPORTS = {"two": ["edit"], "edit": ["edit", "more", "modes"], "rows": ["rows"], "reach": ["reach"]}


@pytest.fixture(scope="session")
def reports(runs):
    for name, folders in REPORTS.items():
        repobench("report", *folders, "--html", f"{name}.html", cwd=runs, status=int(name == "edit"))
    return {name: (runs / f"{name}.html").as_uri() for name in REPORTS}


def shown(page):
    return page.locator(".view:visible")


def listed(page):
    return int(page.locator("#count").inner_text().split()[0])


def test_it_opens_with_a_ranking_and_the_paired_conclusion(runs, reports, page):
    compared = as_json("compare", "edit/a", "edit/b", cwd=runs)
    weaker, stronger = as_json("report", "edit", cwd=runs)
    assert weaker["interval"][1] > stronger["interval"][0] and not compared["within_noise"]
    page.goto(reports["two"])
    conclusion = page.locator(".conclusion")
    expect(conclusion).to_contain_text("lab/falcon is the better of the two.")
    expect(conclusion).to_contain_text(f"{compared['difference']:.1f} points ahead of lab/heron")
    expect(conclusion).to_contain_text("Their own intervals overlap")
    assert conclusion.bounding_box()["y"] < 250
    expect(page.locator(".ranking .name a")).to_have_text(["lab/falcon", "lab/heron"])


def test_cost_is_for_each_task_and_no_run_hides_or_vanishes(reports, page):
    page.goto(reports["edit"])
    rows = page.locator(".ranking tbody tr")
    names = {row.locator(".name .badge").inner_text(): row.locator(".name a").inner_text() for row in rows.all()}
    places, labels = {}, []
    for dot in page.locator(".chart .series").all():
        name = names[dot.locator(".letter").text_content()]
        assert dot.locator("title").text_content().startswith(f"{name}: ")
        places[name] = float(dot.locator("circle").first.get_attribute("cx"))
        labels.append([float(dot.locator(".label").get_attribute(axis)) for axis in ["cx", "cy"]])
    assert places["lab/heron (xml)"] < places["lab/falcon (xml)"] < places["lab/condor (xml)"]
    assert min(math.dist(*pair) for pair in itertools.combinations(labels, 2)) > 18
    expect(shown(page)).to_contain_text(re.compile("Left out for want of a known cost: .*lab/falcon .udiff"))
    expect(rows.filter(has_text="lab/heron").locator("[data-label='cost a task']")).to_have_text("$0.0436")


def test_every_view_has_an_address_that_survives_reload_and_back(reports, page):
    page.goto(reports["two"] + "#/tasks")
    expect(page.locator("#count")).to_have_text("150 of 150 tasks")
    page.select_option("[name=difficulty]", "hard")
    page.select_option("[name=family]", "swap-args")
    assert listed(page) == 5
    name = page.locator("a.task .id").nth(1).inner_text()
    page.locator("a.task").nth(1).click()
    expect(shown(page).locator("h1")).to_have_text(name)
    page.reload()
    expect(shown(page).locator("h1")).to_have_text(name)
    for family, count in [("swap-args", 5), ("", 50)]:
        page.evaluate("history.back()")
        expect(page.locator("#count")).to_contain_text(f"{count} of 150")
        expect(page.locator("[name=family]")).to_have_value(family)
        expect(page.locator("[name=difficulty]")).to_have_value("hard")
    page.goto(reports["two"] + "#/run/B")
    page.reload()
    expect(shown(page).locator("h1")).to_contain_text("lab/heron")
    page.goto(reports["two"] + "#/task/%zz")
    expect(shown(page)).to_contain_text("No such task")


def test_every_cell_leads_to_as_many_tasks_as_it_counts(reports, page):
    for view in ["#/", "#/run/B"]:
        page.goto(reports["two"] + view)
        cells = shown(page).locator(".grid td.num a:not([href*=repeat])").filter(has_text=re.compile(r"^\d+(/\d+)?$"))
        expect(cells.nth(20)).to_be_visible()
        counts = cells.evaluate_all("(links) => links.map((link) => [link.hash, link.text.split('/').pop()])")
        for address, count in counts[:: len(counts) // 12]:
            page.evaluate("(address) => (location.hash = address)", address)
            expect(page.locator("#count")).to_contain_text(re.compile(f"^{count} of 150"))


def test_failures_disagreements_and_words_can_be_listed(runs, reports, page):
    logs = [records((runs / "edit" / run / "log.jsonl").read_text()) for run in "ab"]
    failed = [{entry["id"] for entry in log if not entry["verdict"]["passed"]} for log in logs]
    page.goto(reports["two"])
    page.get_by_role("link", name="All failures").click()
    expect(page.locator("#count")).to_contain_text(f"{len(failed[0] | failed[1])} of")
    page.check("[name=disagree]")
    assert listed(page) == len(failed[0] ^ failed[1])
    page.locator("a.task").first.click()
    expect(shown(page).locator(".verdict .tag")).to_have_class(["tag failed", "tag passed"])
    page.get_by_role("link", name="Tasks", exact=True).click()
    for words, count in [("swap-args ", 15), (" HARD  swap", 5), (f"{FOUR_FILES}-xml", 1)]:
        page.fill("#search", words)
        assert listed(page) == count


def test_a_failed_edit_explains_itself(reports, page):
    page.goto(f"{reports['two']}#/task/{FOUR_FILES}")
    asked = page.locator(".asked pre")
    expect(asked).to_contain_text("Change nothing else.")
    assert asked.bounding_box()["y"] < 300 and "# Files" not in asked.inner_text()
    not_found, wrong = page.locator(".answer").all()
    expect(not_found.locator(".verdict")).to_contain_text("looks for text that is not in the file")
    expect(not_found.locator(".wrong")).to_contain_text("misquoted")
    expect(not_found.locator(".right")).to_have_count(1)
    expect(wrong.locator(".finding")).to_have_count(4)
    expect(wrong.locator(".wrong .side").first).to_have_text("got")
    assert is_red(wrong.locator(".wrong .side").first) and not is_red(wrong.locator(".right .side").first)


def test_a_fault_is_no_empty_reply_and_incomplete_means_one_thing(reports, page):
    page.goto(reports["edit"] + "#/tasks?result=fault")
    page.locator("a.task").click()
    fault = page.locator(".answer", has_text="lab/swift")
    expect(fault).to_contain_text("not counted against the model")
    expect(fault).to_contain_text("HTTP 529: Overloaded")
    expect(fault).not_to_contain_text(re.compile("empty|model's reply|no reply"))
    page.goto(reports["two"])
    expect(shown(page)).to_contain_text("missing-edit")
    assert "incomplete" not in page.locator("main").inner_text().lower()


def test_lines_rankings_conversations_and_slips_explain_themselves(runs, reports, page):
    slipped = as_json("report", "reach/heron", cwd=runs)["slips"][0]["id"]
    page.goto(reports["rows"])
    for term in ["EM, Exact Match, is", "ES, Edit Similarity, is", "acc@1 is", "too few tasks to tell"]:
        expect(shown(page)).to_contain_text(term)
    for report, filters, part, words in [
        ("rows", "benchmark=complete&result=wrong-line", ".answer .wrong", "got"),
        ("rows", "result=wrong-snippet", ".answer:has(.failed)", "The needed one is in place"),
        ("reach", f"q={slipped}", ".answer:has(.failed)", "One slip gives exactly this result"),
        ("edit", "q=hard&result=missing-edit&seed=0", ".turn:has(.failed)", "bad-arguments"),
    ]:
        page.goto(f"{reports[report]}#/tasks?{filters}")
        page.locator("a.task").first.click()
        expect(page.locator(part).first).to_contain_text(words)
        check_nothing_is_cut_off(page)
    page.goto(reports["rows"] + "#/tasks?benchmark=complete&result=passed")
    page.locator("a.task").first.click()
    expect(page.locator(".answer:has(.verdict .passed)").first).to_contain_text("exactly right")
    expect(page.locator(".answer:has(.verdict .passed) .code")).to_have_count(0)


def test_text_from_a_model_stays_text(reports, page):
    page.goto(reports["edit"] + "#/tasks?result=no-edits&format=xml")
    expect(shown(page).locator(".key")).to_contain_text(MARKUP)
    page.locator("a.task").first.click()
    expect(page.locator(".answer pre", has_text=MARKUP).first).to_be_visible()
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize("report", REPORTS)
def test_nothing_is_cut_off(reports, page, report):
    page.goto(reports[report])
    check_nothing_is_cut_off(page)
    runs = page.locator("#overview a[href^='#/run/']").evaluate_all("(links) => links.map((link) => link.hash)")
    views = {address: "#run-" + address.split("/")[-1] for address in runs}
    for address, view in (views | {"#/tasks": "#tasks", f"#/task/{FOUR_FILES}": "#task"}).items():
        page.goto(reports[report] + address)
        expect(page.locator(view)).to_be_visible()
        check_nothing_is_cut_off(page)


def test_show_more_takes_the_focus_along_and_back_returns_there(reports, page):
    page.goto(reports["two"] + "#/tasks")
    page.locator("#more").press("Enter")
    expect(page.locator("a.task").nth(50)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#task")).to_be_visible()
    page.evaluate("history.back()")
    expect(page.locator("a.task").nth(50)).to_be_focused()
    expect(page.locator("a.task").nth(50)).to_be_in_viewport()


def test_25000_rows_put_one_page_of_them_in_the_document(tmp_path, page):
    row = {"repo_name": "r", "file_path": "a.py", "context": [], "import_statement": "", "cropped_code": "x = 1\n"}
    row |= {"gold_snippet_index": -1, "language": "python", "setting": "in_file"}
    rows = (json.dumps(row | {"next_line": f"y = n{number}_"}) + "\n" for number in range(25_000))
    (tmp_path / "rows.jsonl").write_text("".join(rows))
    repobench("run", "complete", "--data", "rows.jsonl", "--model", "control/empty", "--out", "run", cwd=tmp_path)
    repobench("report", "run", "--html", "report.html", cwd=tmp_path)
    page.goto((tmp_path / "report.html").as_uri() + "#/tasks")
    expect(page.locator("#count")).to_have_text("25000 of 25000 tasks")
    assert page.locator("*").count() < 1_000
    page.fill("#search", "n24999_")
    page.locator("a.task").click()
    expect(page.locator(".answer .right")).to_contain_text("y = n24999_")
