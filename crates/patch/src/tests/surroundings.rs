//! Prose, reasoning and stray fragments round valid edits never have an edit dropped in silence.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestCaseResult;
use strum::VariantArray;

use super::seeded;
use crate::file_change::FileChange;
use crate::formats::format::Format;
use crate::memory::apply;

/// All start as twins, so that an edit would fit the wrong one.
const EDITED: [&str; 3] = ["app/cart.py", "app/tax.py", "lib/fee.py"];
const BYSTANDER: &str = "app/stock.py";
const TEXT: &str = "import math\n\nRATE = 5\n\n\ndef total(items):\n    return sum(items) * RATE\n";

const PROSE: &[&str] = &[
    "Here is the next change.\n",
    "## Summary\n\n- raised the rate\n- kept the rest\n",
    "Overview\n=======\n",
    "I left `app/stock.py` alone, unlike `app/cart.py`.\n",
    "The parser must drop everything up to </think>.\n",
    "A reply opens with `<think>`, and edits go in a `<file path=\"x\">` element.\n",
    "Then run the tests:\n\n```sh\npython -m pytest app/cart.py\n```\n",
    "`app/stock.py` still has:\n\n```python\nRATE = 5\n```\n",
    "For example:\n\n```python\nprint(total([1, 2]))\n```\n",
    "It prints:\n\n```\n15\n```\n",
    "---\n",
];

/// Each asks for `RATE = 99` in the bystander, and none can be applied as it is.
const FRAGMENTS: &[&str] = &[
    "In `app/stock.py`, set:\n\n```python\nRATE = 99\n```\n",
    "In app/stock.py, set:\n\n    RATE = 99\n",
    "Also set:\n\n```python\nRATE = 99\n```\n",
    "```python\n# app/stock.py\nRATE = 99\n```\n",
    "app/stock.py\n```diff\n-RATE = 5\n+RATE = 99\n```\n",
    "-RATE = 5\n+RATE = 99\n",
    "app/stock.py\n<<<<<<< ORIGINAL\nRATE = 5\n=======\nRATE = 99\n>>>>>>> UPDATED\n",
    "RATE = 5\n=======\nRATE = 99\n>>>>>>> REPLACE\n",
    "> *** Update File: app/stock.py\n> -RATE = 5\n> +RATE = 99\n",
    "<change>\n<search>\nRATE = 5\n</search>\n<content>\nRATE = 99\n</content>\n</change>\n",
    "Call: {\"path\": \"app/stock.py\", \"old_str\": \"RATE = 5\", \"new_str\": \"RATE = 99\"}\n",
    "```sh\nsed -i 's/= 5/= 99/' app/stock.py\n```\n",
];

/// What stands before and after a draft that is no edit.
const REASONING: &[(&str, &str)] = &[
    ("<think>\n", "</think>\n"),
    ("", "No, not that.</think>"),
    ("[THINK]", "[/THINK]"),
    (
        "<|channel|>analysis<|message|>",
        "<|end|><|start|>assistant<|channel|>final<|message|>",
    ),
];
const WRAPPINGS: &[(&str, &str)] = &[
    ("", ""),
    ("<answer>", "</answer>"),
    ("<answer>\n", "\n</answer>\n"),
    ("`````markdown\n", "\n`````\n"),
];

#[derive(Debug, Clone)]
enum Extra {
    Prose(&'static str),
    Fragment(&'static str),
    /// A valid edit of the bystander.
    InFormat(Format),
}

#[derive(Debug)]
struct Layout {
    format: Format,
    is_named: bool,
    reasoning: Option<(&'static str, &'static str)>,
    wrapping: (&'static str, &'static str),
    /// Above each edit, and below the last.
    extras: [Vec<Extra>; 4],
}

prop_compose! {
    fn layout(extra: BoxedStrategy<Extra>)(
        format in select(Format::VARIANTS),
        is_named: bool,
        reasoning in prop::option::of(select(REASONING)),
        wrapping in select(WRAPPINGS),
        extras in prop::array::uniform4(prop::collection::vec(extra, 0..3)),
    ) -> Layout {
        Layout { format, is_named, reasoning, wrapping, extras }
    }
}

fn prose() -> BoxedStrategy<Extra> {
    select(PROSE).prop_map(Extra::Prose).boxed()
}

fn anything() -> BoxedStrategy<Extra> {
    let fragment = select(FRAGMENTS).prop_map(Extra::Fragment);
    let edit = select(Format::VARIANTS).prop_map(Extra::InFormat);
    prop_oneof![6 => prose(), 1 => fragment, 1 => edit].boxed()
}

fn with_rate(rate: usize) -> String {
    TEXT.replace("= 5", &format!("= {rate}"))
}

fn edit(format: Format, path: &str, rate: usize) -> String {
    format.render([&FileChange::new(path, TEXT, &with_rate(rate))])
}

impl Layout {
    fn reply(&self) -> String {
        let mut parts = Vec::new();
        for (index, extras) in self.extras.iter().enumerate() {
            parts.extend(extras.iter().map(|extra| match extra {
                Extra::Prose(text) | Extra::Fragment(text) => (*text).to_owned(),
                Extra::InFormat(format) => edit(*format, BYSTANDER, 99),
            }));
            parts.extend(
                EDITED
                    .get(index)
                    .map(|path| edit(self.format, path, 10 + index)),
            );
        }
        let draft = edit(self.format, BYSTANDER, 0);
        let reasoning = self
            .reasoning
            .map(|(open, close)| format!("{open}{draft}{close}"));
        let (open, close) = self.wrapping;
        let answer = parts.join("\n");
        let answer = if close.is_empty() {
            &answer
        } else {
            answer.trim_end()
        };
        format!("{}{open}{answer}{close}", reasoning.unwrap_or_default())
    }

    fn edits_bystander(&self) -> bool {
        let mut extras = self.extras.iter().flatten();
        extras.any(|extra| !matches!(extra, Extra::Prose(_)))
    }

    fn check(&self) -> TestCaseResult {
        let paths = EDITED.into_iter().chain([BYSTANDER]);
        let files = paths
            .map(|path| (path.to_owned(), TEXT.to_owned()))
            .collect();
        let mut wanted: BTreeMap<_, _> = (EDITED.iter().zip(10..))
            .map(|(&path, rate)| (path.to_owned(), Some(with_rate(rate))))
            .collect();
        if self.edits_bystander() {
            wanted.insert(BYSTANDER.to_owned(), Some(with_rate(99)));
        }
        let reply = self.reply();
        match apply(&files, &reply, self.is_named.then_some(self.format)) {
            Ok(patched) => prop_assert_eq!(patched.files, wanted, "{}", reply),
            Err(refusal) => prop_assert!(self.edits_bystander(), "{}\n{}", refusal, reply),
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn prose_and_reasoning_change_nothing(layout in layout(prose())) {
        layout.check()?;
    }

    #[test]
    fn whatever_asks_for_an_edit_is_applied_or_refused(layout in layout(anything())) {
        layout.check()?;
    }
}
