//! Takes the one line that is scored out of a completion.

use repobench_patch::internal::without_reasoning;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use super::is_python_space;

/// Whose post-processing and rounding apply.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rules {
    #[default]
    RepoBench,
    LongBench,
}

/// The first line that is neither blank nor comment. As in the official code, a block comment closes only on a later line.
pub fn first_code_line(completion: &str, language: Language) -> Option<&str> {
    let (openers, closers): (&[&str], &[&str]) = if language == Language::Python {
        (&["\"\"\"", "'''"], &["\"\"\"", "'''"])
    } else {
        (&["/*"], &["*/"])
    };
    let mut in_comment = false;
    completion.split('\n').find(|line| {
        let line = line.trim_matches(is_python_space);
        let was_in_comment = in_comment;
        in_comment = if in_comment {
            !closers.iter().any(|closer| line.ends_with(closer))
        } else {
            openers.iter().any(|opener| line.starts_with(opener))
        };
        !was_in_comment
            && !in_comment
            && !line.is_empty()
            && !line.starts_with(language.line_comment())
    })
}

pub fn official_line(completion: &str, language: Language) -> &str {
    first_code_line(completion, language).unwrap_or_else(|| {
        completion
            .trim_start_matches('\n')
            .split('\n')
            .next()
            .unwrap_or_default()
    })
}

pub fn longbench_line(completion: &str) -> &str {
    completion
        .trim_start_matches('\n')
        .split('\n')
        .find(|line| !line.contains(['`', '#']) && !line.contains("//"))
        .unwrap_or_default()
}

/// The code of a chat reply: without reasoning, prose and fences, and without a repeat of the prompt's last lines.
pub fn chat_code(reply: &str, prompt: &str) -> String {
    let reply = reply.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let answer = without_reasoning(&reply).unwrap_or_default();
    let is_fence =
        |line: &&str| line.trim_start().starts_with("```") && line.matches("```").count() == 1;
    let mut lines: Vec<&str> = match answer.split('\n').position(|line| is_fence(&line)) {
        Some(opener) => answer
            .split('\n')
            .skip(opener + 1)
            .take_while(|line| !is_fence(line))
            .collect(),
        None if answer.trim().starts_with('`') && answer.trim().ends_with('`') => {
            vec![answer.trim().trim_matches('`')]
        }
        None => answer.split('\n').collect(),
    };
    lines.retain(|line| !line.trim().is_empty());
    let shown: Vec<&str> = prompt
        .lines()
        .filter(|line| !line.trim().is_empty() && !is_fence(line))
        .collect();
    // A reply that is nothing but a repeat is taken at its word: lines do recur.
    let repeats = |&count: &usize| {
        shown[shown.len() - count..]
            .iter()
            .zip(&lines)
            .all(|(a, b)| a.trim_end() == b.trim_end())
    };
    let repeated = (1..lines.len().min(shown.len() + 1))
        .rev()
        .find(repeats)
        .unwrap_or(0);
    lines[repeated..].join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chat_reply_yields_its_line_however_it_is_dressed() {
        let prompt = "```python\ndef f(x):\n    y = x\n```";
        let replies = [
            "    return y",
            "Sure:\r\n```python\r\n    return y\r\n```\r\nDone.",
            "<think>\n```\n    pass\n```\n</think>\n```\n\n    # why\n    return y\n```",
            "```python\ndef f(x):\n    y = x\n    return y\n```",
            "```python\n    return y",
            "`    return y`",
        ];
        for reply in replies {
            assert_eq!(
                official_line(&chat_code(reply, prompt), Language::Python),
                "    return y",
                "{reply}"
            );
        }
        assert_eq!(chat_code("<think>\nreturn y", prompt), "");
    }
}
