"""The leaderboard's site, as a newcomer meets it."""

import re
import sqlite3

import pytest
from browsers import check_nothing_is_cut_off, is_red
from playwright.sync_api import expect
from world import FOUR_FILES, MARKUP, leaderboard


@pytest.fixture(scope="session")
def site(runs):
    with leaderboard(runs) as url:
        yield url


def follow(page, *names):
    for name in names:
        page.locator("main").get_by_role("link", name=name).first.click()
        page.wait_for_load_state()
        check_nothing_is_cut_off(page)


def test_it_says_what_it_ranks_and_how_to_take_part(site, page):
    page.goto(site)
    main = page.locator("main")
    expect(main).to_contain_text("This site ranks language models")
    expect(main).to_contain_text("usage is the best of the 3.")
    expect(main).to_contain_text("lab/heron is first only by the formula, which keeps 1 of its 5 runs.")
    check_nothing_is_cut_off(page)
    follow(page, "Install the tool and get a token")
    for words in ["cargo install", "Ask this site's operator", "REPOBENCH_TOKEN", f"submit runs/mine --to {site}"]:
        expect(main).to_contain_text(words)
    follow(page, "werkzeug")
    expect(main).to_contain_text(re.compile(r"It holds \d+ rows.*python \(\d+\).*werkzeug/\w+\.py", re.DOTALL))
    page.goto(site)
    follow(page, "The round spring")
    expect(main).to_contain_text(f"run edit --round {site}/rounds/spring")
    follow(page, "See what a round proves")
    expect(main).to_contain_text("A round still cannot prove")


def test_ranks_are_by_score_in_any_order_and_ties_share_one(site, page):
    page.goto(f"{site}/boards/edit-1-xml/")
    ranks = dict(zip(*(page.locator(f"td.{cell}").all_inner_texts() for cell in ["name", "rank"]), strict=True))
    assert ranks["lab/condor"] != "1" and ranks["lab/heron"] == ranks[f"lab/wren {MARKUP}"]
    page.get_by_role("link", name="model", exact=True).click()
    expect(page.locator("td.name")).to_have_text(sorted(ranks))
    expect(page.locator("td.rank")).to_have_text([ranks[name] for name in sorted(ranks)])
    expect(page.locator("[data-label='sent by']").first).to_have_text("the-lab")
    check_nothing_is_cut_off(page)


def test_an_entrys_page_gives_the_rules_with_their_numbers(site, page):
    page.goto(f"{site}/boards/edit-1-xml")
    follow(page, "lab/heron")
    steps = page.locator("ol").inner_text()
    low, high, least = map(float, re.search(r"below (\S+) or above (\S+) is.*that, (\S+), is", steps, re.S).groups())
    rows = [row.locator("td").all_inner_texts() for row in page.locator("tbody tr").all()]
    for _, _, score, fate, *_ in rows:
        assert (fate == "kept") == (max(low, least) <= float(score) <= high)
    assert any(f"{least:.2f}" in fate or "from the median" in fate for _, _, _, fate, *_ in rows)


def test_an_edit_task_shows_what_was_asked_and_all_that_is_wrong(site, page):
    page.goto(f"{site}/boards/edit-1-xml")
    follow(page, "lab/condor", re.compile("^[0-9a-f]{8}$"), "failures", FOUR_FILES)
    expect(page.locator(".asked")).to_contain_text("Change nothing else.")
    expect(page.locator(".finding")).to_have_count(4)
    assert is_red(page.locator(".wrong .side").first)
    follow(page, "Previous")
    expect(page.locator(".verdict .tag")).to_have_class("tag failed")


@pytest.mark.parametrize(
    ("board", "entry", "words"),
    [
        ("retrieve-werkzeug", "bm25", ["find the one that the next line", "The needed one is in place", "(needed)"]),
        ("complete-werkzeug", "lab/heron", ["Write the next line of", "expected", "Edit Similarity"]),
        ("reach-1-xml", "lab/heron", ["a log of", "expected"]),
        ("edit-1-tools-str-replace", "lab/falcon", ["The conversation", "bad-arguments"]),
    ],
)
def test_a_failure_of_any_benchmark_explains_itself(site, page, board, entry, words):
    page.goto(f"{site}/boards/{board}")
    check_nothing_is_cut_off(page)
    follow(page, entry, re.compile("^[0-9a-f]{8}$"), "failures")
    page.locator("a.task").first.click()
    for phrase in words:
        expect(page.locator("main")).to_contain_text(phrase)
    check_nothing_is_cut_off(page)


def test_no_link_or_address_leads_to_an_empty_table_or_a_bare_error(runs, site, page):
    with sqlite3.connect(runs / "board.db") as database:
        rows = [("edit-1-json", f"m{number}") for number in range(100)]
        database.executemany("INSERT OR IGNORE INTO entries (board, model, runs) VALUES (?, ?, 1)", rows)
    page.goto(f"{site}/boards/edit-1-json?sort=name")
    expect(page.locator("tbody tr")).to_have_count(100)
    expect(page.get_by_role("link", name="Next")).to_have_count(0)
    for path, words in [("nope?page=1", "there is no such"), ("edit-1-xml?sort=size", "takes score, mean")]:
        page.goto(f"{site}/boards/{path}")
        expect(page.locator("main")).to_contain_text(words)
