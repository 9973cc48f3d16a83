//! Sealed rounds.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Site, block_on, column, execute, links};
use crate::mock::{Mock, chat, rejection};
use crate::records;

const DEADLINE: &str = "2999-01-01T00:00:00Z";

/// An open round, with what only its server may know.
struct Round {
    site: Site,
    secret: Value,
    tasks: Vec<Value>,
}

fn close(site: &Site) {
    let sql =
        format!("UPDATE rounds SET notice = REPLACE(notice, '{DEADLINE}', '2001-01-01T00:00:00Z')");
    execute(&site.database, sql);
}

impl Round {
    fn open() -> Self {
        let site = Site::new();
        site.says(&format!("round open r --seeds 1 --deadline {DEADLINE}"), 0);
        let secret: String = block_on(async {
            let pool = sqlx::AnyPool::connect(&site.database).await.unwrap();
            sqlx::query_scalar("SELECT secret FROM rounds")
                .fetch_one(&pool)
                .await
                .unwrap()
        });
        let secret: Value = serde_json::from_str(&secret).unwrap();
        let tasks = records(&site.dir.ok(&format!(
            "generate --seed {}",
            secret["seeds"][0].as_str().unwrap()
        )));
        Self {
            site,
            secret,
            tasks,
        }
    }

    /// It solves the easy and medium tasks, after failing this many requests.
    fn model(&self, faults: usize) -> Mock {
        let tasks = self.tasks.clone();
        Mock::start(move |request, number| {
            let task = tasks
                .iter()
                .find(|task| task["messages"] == request.body["messages"])
                .unwrap();
            match task["difficulty"].as_str() {
                _ if number < faults => rejection(400, "down"),
                Some("hard") => chat("No.", "stop"),
                _ => chat(task["solution"].as_str().unwrap(), "stop"),
            }
        })
    }

    fn page(&self) -> String {
        format!("{}/rounds/r", self.site.url)
    }

    fn attempt(&self, model: &str, mock: &Mock, out: &str) -> String {
        format!(
            "run edit --round {} --model openai/{model} --base-url {} --out {out}",
            self.page(),
            mock.url
        )
    }

    /// Every page that a link leads to, and every route of the API.
    fn all_that_is_public(&self) -> String {
        let routes = [
            "boards",
            "boards/sealed-r",
            "boards/sealed-r/runs?model=openai/a (sent by lab)&all=true",
            "rounds",
            "rounds/r",
        ];
        let mut waiting = Vec::from_iter(routes.map(|route| format!("/api/v1/{route}")));
        waiting.extend(["/".to_owned(), "/boards/sealed-r".to_owned()]);
        let mut seen = BTreeSet::new();
        let mut all = String::new();
        while let Some(path) = waiting.pop() {
            if seen.insert(path.clone()) {
                let page = self.site.get(&path).1;
                waiting.extend(links(&page));
                all += &page;
            }
        }
        all
    }

    fn secrets_in(&self, text: &str) -> Vec<&str> {
        let secrets = [
            self.secret["seeds"][0].as_str().unwrap(),
            self.secret["salt"].as_str().unwrap(),
        ];
        let marks_of_answers = [
            "\"solution\"",
            "\"expected\"",
            "\"passed\"",
            "A reply that passes",
        ];
        secrets
            .into_iter()
            .chain(marks_of_answers)
            .filter(|secret| text.contains(secret))
            .collect()
    }
}

#[test]
fn a_round_keeps_its_secrets_survives_a_restart_and_can_be_checked() {
    let mut round = Round::open();
    let mock = round.model(2);
    let mut told = round.site.says(
        &format!("{} --dry-run", round.attempt("a", &mock, "run")),
        0,
    );
    assert_eq!(round.site.api("rounds/r")["attempts"], json!([]));
    told += &round.site.says(&round.attempt("a", &mock, "run"), 1);
    round.site.restart();
    let site = &round.site;
    told += &site.says("resume run", 0);
    assert!(told.contains("handed in"), "{told}");
    assert_eq!(mock.requests().len(), 32);
    site.expect(&site.submit_line("run"), 0, "handed in");
    assert_eq!(
        site.json("report run --html page.html")["score"],
        Value::Null
    );
    site.expect("regrade run", 1, "sealed until");
    site.expect("leaderboard run", 1, "is sealed");
    site.expect("report run --fail-under 1", 1, "no score");
    site.expect(&format!("round check {}", round.page()), 1, "sealed until");

    told += &site.says("round list --json", 0);
    told += &["manifest.json", "tasks.jsonl", "log.jsonl"]
        .map(|name| site.dir.read(&format!("run/{name}")))
        .concat();
    assert_eq!(
        round.secrets_in(&(told + &round.all_that_is_public())),
        [""; 0]
    );
    let commitment = site.api("rounds/r")["commitment"]
        .as_str()
        .unwrap()
        .to_owned();

    close(&round.site);
    let revealed = site.api("rounds/r");
    assert_eq!(revealed["revealed"], round.secret);
    assert_eq!(round.secrets_in(&round.all_that_is_public()).len(), 3);
    let checked = site.json(&format!("round check {} --hash {commitment}", round.page()));
    assert_eq!(
        hex::encode(Sha256::digest(checked["committed_text"].as_str().unwrap())),
        commitment
    );
    assert_eq!(column(&checked["runs"], "regraded"), [40.0]);
    assert_eq!(site.json("regrade run")["score"], 40.0);
    assert_eq!(column(&site.api("boards"), "board"), ["sealed-r"]);
    assert_eq!(site.api("boards/sealed-r")[0]["score"], 40.0);
    assert_eq!(site.submit("run")[0]["duplicate"], true);

    execute(&site.database, "UPDATE runs SET score = 90".to_owned());
    site.expect(
        &format!("round check {}", round.page()),
        1,
        "1 got another score",
    );
    site.expect(
        &format!("round check {} --hash 00", round.page()),
        1,
        "another hash",
    );
}

#[test]
fn a_token_has_one_attempt_for_a_model_and_an_abandoned_one_stays() {
    let mut round = Round::open();
    let mock = round.model(0);
    let broken = round.model(usize::MAX);
    round
        .site
        .says(&round.attempt("a", &broken, "abandoned"), 1);
    round.site.expect(
        &round.attempt("A", &mock, "second"),
        1,
        "has had its one attempt",
    );
    assert!(!round.site.dir.path("second").exists());
    round.site.says(&round.attempt("b", &mock, "whole"), 0);
    let site = &round.site;
    site.dir.write(
        "whole/log.jsonl",
        site.dir.read("whole/log.jsonl").replace("No.", "Yes."),
    );
    site.expect("resume whole", 1, "has handed in other replies");
    site.expect(
        &format!("{} --turns 2", round.attempt("c", &mock, "c")),
        2,
        "cannot be used with",
    );

    let first_token = std::mem::replace(&mut round.site.token, "wrong".to_owned());
    round
        .site
        .expect(&round.attempt("a", &mock, "other"), 1, "401");
    round.site.token = round.site.new_token("rival");
    round.site.says(&round.attempt("a", &mock, "other"), 0);
    round.site.token = first_token;
    close(&round.site);
    let site = &round.site;
    site.expect(
        &format!("resume abandoned --base-url {}", mock.url),
        1,
        "the round closed",
    );
    site.expect(&round.attempt("d", &mock, "late"), 1, "the round closed");
    assert_eq!(
        site.post(
            "rounds/r/attempts",
            &json!({ "model": "d", "attempt": "1" })
        )
        .0,
        410
    );
    assert_eq!(site.page("/rounds/r").matches(">abandoned<").count(), 1);
    assert_eq!(
        column(&site.api("boards/sealed-r"), "model"),
        ["openai/a (sent by rival)", "openai/b (sent by lab)"]
    );
}

#[test]
fn a_server_that_reveals_other_seeds_is_caught() {
    let round = Round::open();
    round
        .site
        .says(&round.attempt("a", &round.model(0), "run"), 0);
    let seed = round.secret["seeds"][0].as_str().unwrap();
    close(&round.site);
    round.site.api("rounds/r");
    execute(
        &round.site.database,
        format!("UPDATE rounds SET secret = REPLACE(secret, '{seed}', '7')"),
    );
    round.site.expect("regrade run", 1, "do not give the hash");
    round.site.expect(
        &format!("round check {}", round.page()),
        1,
        "do not give the hash",
    );
}

#[test]
fn a_deadline_must_be_one_moment_in_the_future() {
    let site = Site::new();
    site.expect("round open a --deadline 2999-01-01", 2, "time zone");
    site.expect("round open a --deadline 2001-01-01T00:00Z", 1, "has passed");
    site.expect("round open a/b --deadline 7d", 1, "a name may hold only");
    assert_eq!(
        site.json("round open a --deadline 2999-01-01T01:00+01:00")["deadline"],
        DEADLINE
    );
    site.expect("round open a --deadline 36h", 1, "already");
}

#[test]
fn an_attempt_is_hidden_whole() {
    let site = Site::new();
    site.says(&format!("round open r --seeds 2 --deadline {DEADLINE}"), 0);
    let page = format!("{}/rounds/r", site.url);
    site.says(
        &format!("run edit --round {page} --model cmd/m --command true"),
        0,
    );
    close(&site);
    site.says(
        &format!("hide {}", site.api("rounds/r")["runs"][0].as_str().unwrap()),
        0,
    );
    assert_eq!(site.api("boards"), json!([]));
    assert_eq!(site.json(&format!("round check {page}"))["hidden_runs"], 2);
}
