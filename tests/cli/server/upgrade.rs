//! Databases of earlier releases.

use serde_json::json;

use super::{Site, column, execute, link, new_database};
use crate::{fixture, scratch};

fn site_of(version: &str) -> Site {
    let dir = scratch();
    dir.write(
        "old.db",
        std::fs::read(fixture(version).join("leaderboard.sqlite")).unwrap(),
    );
    Site::on(dir, "old.db".to_owned())
}

#[test]
fn a_version_1_database_migrates_with_every_run() {
    let site = site_of("v1");
    let entries = site.api("boards/retrieve-sample");
    assert_eq!(column(&entries, "model"), ["bm25"]);
    assert_eq!(entries[0]["senders"], json!(["sample"]));
    let run = "runs/7ccf1e010f2162f8aad3";
    assert_eq!(
        column(&site.api(run)["replies"], "reply"),
        ["[0,1,2,3,4]", "[1,0,2,3,4]"]
    );
    assert!(
        site.page(&format!("/{run}/tasks/2"))
            .contains("total = 2 * area(box)")
    );
    assert!(
        site.page(&link(&site.page("/"), "/data/"))
            .contains("It holds 3 rows")
    );
}

#[test]
fn a_version_3_database_still_opens() {
    let site = site_of("v3");
    assert_eq!(
        column(&site.api("boards"), "board"),
        ["complete-sample", "sealed-sample"]
    );
    assert!(site.page("/rounds/sample").contains("abandoned"));
    site.expect(
        &format!("round check {}/rounds/sample", site.url),
        0,
        "Of 1 run, 0 got another score",
    );
}

/// The tables are taken back to migration 2, so that this runs on PostgreSQL too.
#[test]
fn repeats_that_an_older_release_counted_stay_but_count_no_longer() {
    let dir = scratch();
    let database = new_database(&dir);
    let mut site = Site::on(dir, database);
    site.dir
        .graded_run("runs/a", "m", "0..1", |index| index < 20);
    site.dir.graded_run("runs/b", "m", "0..1", |_| true);
    let receipts = site.submit("runs");
    let back = "DROP TABLE round_attempts; DROP TABLE rounds; DROP TABLE sheets; DROP INDEX entries_by_mean;
        ALTER TABLE runs DROP COLUMN arrival; ALTER TABLE entries DROP COLUMN details;
        ALTER TABLE datasets DROP COLUMN arrival; ALTER TABLE datasets DROP COLUMN contents;
        DELETE FROM _sqlx_migrations WHERE version = 3; UPDATE entries SET score = 100, runs = 2";
    execute(&site.database, back.to_owned());
    site.restart();
    assert_eq!(site.api("boards/edit-1-xml")[0]["score"], 40.0);
    assert_eq!(
        column(&site.api("boards/edit-1-xml/runs?model=m&all=true"), "fate"),
        ["repeat", "kept"]
    );
    let first = format!("/runs/{}", receipts[0]["id"].as_str().unwrap());
    assert!(site.page(&first).contains("10 failures"));
    assert!(
        site.page(&format!("{first}/tasks/30"))
            .contains("What was asked")
    );
}
