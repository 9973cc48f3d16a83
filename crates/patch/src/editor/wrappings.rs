//! Refuses new text that is still in the wrapping in which a model showed it.

use crate::fence::is_fence;
use crate::file_types::{Sort, label_fits, sort_of_file};
use crate::refusal::{Reason, Refusal};

const FEWEST_NUMBERED_LINES: usize = 3;

/// The lines are trimmed and not blank.
pub fn check_unwrapped(path: &str, old: &[&str], new: &[&str]) -> Result<(), Refusal> {
    let is_code = sort_of_file(path) == Some(Sort::Source);
    let fault = if (is_diff_of(old, new) || (is_code && is_all_added(old, new)))
        && !label_fits("diff", path)
    {
        "is written as a diff"
    } else if is_numbered(new) && !is_numbered(old) && (is_code || is_copy_of(old, new)) {
        "has line numbers"
    } else if is_code && is_wrapped(new, path) && !is_wrapped(old, path) {
        "is still in its code fence or its CDATA"
    } else if starts_with_path(new, path) && !starts_with_path(old, path) {
        "starts with the file's own path"
    } else if is_code && has_escaped_operator(new) && !has_escaped_operator(old) && !is_markup(path)
    {
        "has entities in place of its operators"
    } else if has_backspace(new) && !has_backspace(old) {
        "holds a backspace, where `\\b` was most likely not escaped"
    } else if is_escaped_twice(old, new) {
        "has `\\n` in place of its line ends"
    } else {
        return Ok(());
    };
    let message = format!("the new text {fault}. Give it just as the file is to hold it.");
    Err(Reason::Malformed.because(message))
}

/// It adds a line by `+`, and removes one of the old lines by `-`.
fn is_diff_of(old: &[&str], new: &[&str]) -> bool {
    const MOST_LINES_TRIED: usize = 20;
    let removed = new.iter().filter_map(|line| line.strip_prefix('-'));
    let mut removed = removed.take(MOST_LINES_TRIED).map(str::trim);
    let is_added = |line: &&str| line.starts_with('+');
    new.iter().any(is_added)
        && !old.iter().any(is_added)
        && removed.any(|line| old.contains(&line) && !new.contains(&line))
}

fn after_number(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = line[..line.len() - rest.len()].parse().ok()?;
    let text = rest
        .trim_start_matches(' ')
        .strip_prefix(['|', '│', '→', ':', '\t']);
    Some((number, text.or(rest.is_empty().then_some(""))?.trim()))
}

fn is_numbered(lines: &[&str]) -> bool {
    let numbers = lines
        .iter()
        .map(|line| after_number(line).map(|(number, _)| number));
    let numbers: Option<Vec<usize>> = numbers.collect();
    numbers.is_some_and(|numbers| {
        numbers.len() >= FEWEST_NUMBERED_LINES
            && numbers
                .windows(2)
                .all(|pair| pair[0].checked_add(1) == Some(pair[1]))
            && !lines.iter().all(|line| line.ends_with(','))
    })
}

fn is_copy_of(old: &[&str], numbered: &[&str]) -> bool {
    let texts = numbered.iter().filter_map(|line| after_number(line));
    texts.zip(old).any(|((_, text), &old)| text == old)
}

/// A chat window may leave only the fence's label, such as `python`.
fn is_wrapped(lines: &[&str], path: &str) -> bool {
    let [first, .., last] = lines else {
        return false;
    };
    (is_fence(first) && is_fence(last))
        || (*first == "<![CDATA[" && *last == "]]>")
        || (first.len() > 3 && label_fits(first, path))
}

fn starts_with_path(lines: &[&str], path: &str) -> bool {
    lines.first() == Some(&path) && matches!(sort_of_file(path), Some(Sort::Source | Sort::Data))
}

fn has_escaped_operator(lines: &[&str]) -> bool {
    const OPERATORS: [&str; 5] = [" &lt; ", " &gt; ", " &amp;&amp; ", "=&gt;", "-&gt;"];
    let mut unquoted = lines
        .iter()
        .filter(|line| !line.contains(['"', '\'', '<', '*']));
    unquoted.any(|line| OPERATORS.iter().any(|operator| line.contains(operator)))
}

fn is_markup(path: &str) -> bool {
    label_fits("html", path) || path.ends_with('x')
}

fn is_all_added(old: &[&str], new: &[&str]) -> bool {
    let is_added = |line: &&str| line.starts_with('+') && !line.starts_with("++");
    new.len() > 1 && new.iter().all(is_added) && !old.iter().any(is_added)
}

fn has_backspace(lines: &[&str]) -> bool {
    lines.iter().any(|line| line.contains('\u{8}'))
}

/// Several lines become one, which holds two of them with `\n` after each.
fn is_escaped_twice(old: &[&str], new: &[&str]) -> bool {
    let [line] = new else {
        return false;
    };
    let ends_escaped = line.ends_with("\\n") && line.matches("\\n").count() > 1;
    let mut pieces = line.split("\\n").map(str::trim).take(100);
    line.contains("\\n")
        && old.iter().all(|old| !old.contains("\\n"))
        && (ends_escaped || pieces.any(|piece| old.contains(&piece)))
}
