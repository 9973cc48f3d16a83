//! The site's addresses. `tests/real/test_site.py` reads its pages in browsers.

use super::{Site, call, client, column, execute, links};

#[test]
fn the_last_page_has_no_next_and_there_is_no_page_after_it() {
    let site = Site::new();
    let add = |numbers: std::ops::Range<u32>| {
        let rows = Vec::from_iter(
            numbers.map(|number| format!("('edit-1-xml', 'm{number:03}', {}, 1)", number / 2)),
        );
        execute(
            &site.database,
            format!(
                "INSERT INTO entries (board, model, score, runs) VALUES {}",
                rows.join(", ")
            ),
        );
    };
    add(0..100);
    assert!(!site.page("/boards/edit-1-xml").contains(">Next<"));
    assert_eq!(site.get("/boards/edit-1-xml?page=1").0, 404);
    assert_eq!(
        column(&site.api("boards/edit-1-xml"), "rank")[..4],
        [1, 1, 3, 3]
    );
    assert_eq!(
        column(&site.api("boards/edit-1-xml?sort=model"), "rank")[..3],
        [99, 99, 97]
    );
    add(100..101);
    assert!(site.page("/boards/edit-1-xml").contains(">Next<"));
    assert!(site.page("/boards/edit-1-xml?page=1").contains(">m001<"));
}

#[test]
fn a_wrong_address_gets_a_page_that_says_so() {
    let site = Site::new();
    site.post("runs", &site.toy_upload());
    for path in [
        "/boards/complete-toy/",
        "/boards/complete-toy?sort=name",
        "/boards/complete-toy/?sort=Mean",
        "/method/",
        "/data/toy/",
    ] {
        site.page(path);
    }
    for (path, status, words) in [
        ("/boards/nope?page=1", 404, "there is no such page"),
        ("/boards/edit-1-xml", 404, "there is no such board"),
        (
            "/boards/complete-toy/runs?model=nope",
            404,
            "there is no such entry",
        ),
        (
            "/boards/complete-toy?sort=size",
            400,
            "takes score, mean, runs or model",
        ),
        ("/boards/complete-toy?page=-1", 400, "takes a number"),
        (
            "/boards/complete-toy?page=4294967295",
            404,
            "there is no such page",
        ),
        ("/runs/nope/tasks/x", 404, "there is no such page"),
        ("/rounds/nope", 404, "there is no such round"),
        ("/data/toy?page=1", 404, "there is no such page"),
        ("/%00", 404, "there is no such page"),
    ] {
        let (found, page) = site.get(path);
        assert_eq!(found, status, "{path}");
        assert!(
            page.contains(words) && page.contains("<nav>"),
            "{path}: {page}"
        );
    }
}

#[test]
fn every_link_of_a_run_of_another_edition_leads_somewhere() {
    let site = Site::new();
    site.dir.graded_run("run", "m", "0..1", |_| true);
    site.dir.write(
        "run/tasks.jsonl",
        site.dir
            .read("run/tasks.jsonl")
            .replace("\"edition\":1,", "\"edition\":99,"),
    );
    let page = site.page(&format!(
        "/runs/{}",
        site.submit("run")[0]["id"].as_str().unwrap()
    ));
    assert!(page.contains("Not ranked"));
    for link in links(&page) {
        site.page(&link);
    }
}

#[test]
fn the_commands_name_the_address_that_the_reader_used() {
    let site = Site::new();
    let via = |host: &str| {
        let request = client()
            .get(format!("{}/submit", site.url))
            .header("host", host);
        call(request.header("x-forwarded-proto", "https"))
            .unwrap()
            .1
    };
    assert!(via("board.example:8443").contains("--to https://board.example:8443"));
    assert!(!via("a;rm").contains("a;rm"));
}
