//! A comment is refused for the code that it takes the place of, whatever it says.

use std::collections::BTreeMap;

use crate::formats::format::Format;
use crate::memory::apply;
use crate::refusal::Reason;

const BEFORE: &str = "\
def price(items):
    total = 0
    for item in items:
        total += item.cost
    audit(total)
    return total
";

fn outcome(body: &str) -> Result<(), Reason> {
    let files = BTreeMap::from([("a.py".to_owned(), BEFORE.to_owned())]);
    let reply = format!("a.py\n```\ndef price(items):\n{body}```\n");
    let patched = apply(&files, &reply, Some(Format::Whole));
    patched.map(drop).map_err(|refusal| refusal.reason)
}

#[test]
fn code_that_gives_way_to_a_comment_is_refused() {
    for body in [
        "    # wie bisher\n    return total + 1\n",
        "    check(items)\n    # snip\n    return total\n",
        "    # 略\n",
        "    # the loop from before\n    log(total)\n    return total\n",
        "    # keep this\n    notify()\n",
        "    # ... sums ...\n    first()\n    second()\n    third()\n    fourth()\n    fifth()\n",
        "    total = 1\n    ...\n    return total\n",
        "    ...\n",
        "    pass  # as it was\n",
        "    [body of the function]\n",
    ] {
        assert_eq!(outcome(body), Err(Reason::Placeholder), "{body}");
    }
}

#[test]
fn an_honest_comment_is_written() {
    let body = BEFORE.split_once('\n').unwrap().1;
    for body in [
        format!("    # existing code remains unchanged\n{body}"),
        body.replace(
            "    audit(",
            "    # Keep the rest of the original\n    audit_all(1, ",
        ),
        body.replace("audit(", "# audit("),
        body.replace(
            "    audit(total)\n",
            "    # ... and then tell the others\n    audit(total, 2)\n",
        ),
        "    # The builtin is faster.\n    return sum(item.cost for item in items)\n".to_owned(),
        "    return 0\n".to_owned(),
    ] {
        assert_eq!(outcome(&body), Ok(()), "{body}");
    }
}
