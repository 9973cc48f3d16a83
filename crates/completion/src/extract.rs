//! Takes the one line that is scored out of a completion.

use repobench_patch::internal::{is_blank, without_reasoning};
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use crate::text::is_python_space;

const FINAL_CHANNEL: &str = "<|channel|>final";
const MESSAGE: &str = "<|message|>";
const FENCE: &str = "```";

/// Whose post-processing and rounding apply.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rules {
    #[default]
    RepoBench,
    LongBench,
}

struct BlockComments {
    openers: &'static [&'static str],
    closers: &'static [&'static str],
}

impl BlockComments {
    fn of(language: Language) -> Self {
        if language == Language::Python {
            let quotes = &["\"\"\"", "'''"];
            Self {
                openers: quotes,
                closers: quotes,
            }
        } else {
            Self {
                openers: &["/*"],
                closers: &["*/"],
            }
        }
    }
}

/// The first line that is neither blank nor comment.
/// As in the official code, a block comment closes only on a later line.
pub fn first_code_line(completion: &str, language: Language) -> Option<&str> {
    let BlockComments { openers, closers } = BlockComments::of(language);
    let mut is_in_comment = false;
    for line in completion.split('\n') {
        let trimmed = line.trim_matches(is_python_space);
        if is_in_comment {
            is_in_comment = !closers.iter().any(|closer| trimmed.ends_with(closer));
        } else if openers.iter().any(|opener| trimmed.starts_with(opener)) {
            is_in_comment = true;
        } else if !trimmed.is_empty() && !trimmed.starts_with(language.line_comment()) {
            return Some(line);
        }
    }
    None
}

pub fn official_line(completion: &str, language: Language) -> &str {
    first_code_line(completion, language)
        .or_else(|| completion.trim_start_matches('\n').split('\n').next())
        .unwrap_or_default()
}

pub fn longbench_line(completion: &str) -> &str {
    completion
        .trim_start_matches('\n')
        .split('\n')
        .find(|line| !line.contains(['`', '#']) && !line.contains("//"))
        .unwrap_or_default()
}

/// The code of a chat reply: without reasoning, prose and fences, and without a repeat of the
/// prompt's last lines.
pub fn chat_code(reply: &str, prompt: &str) -> String {
    let reply = reply.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let reply = from_final_channel(&reply).unwrap_or(reply);
    let answer = without_reasoning(&reply).unwrap_or_default();
    let mut lines = unfenced_lines(&answer);
    lines.retain(|line| !is_blank(line));
    lines[count_repeated(&code_lines(prompt), &lines)..].join("\n")
}

fn code_lines(prompt: &str) -> Vec<&str> {
    let lines = prompt.lines();
    lines
        .filter(|line| !is_blank(line) && !is_fence(line))
        .collect()
}

/// The prompt's last lines: no more can be repeated than the reply has.
pub fn repeatable_end(prompt: &str, reply: &str) -> String {
    let lines = code_lines(prompt);
    lines[lines.len().saturating_sub(reply.lines().count())..].join("\n")
}

/// gpt-oss may comment before its final channel, whose heading may also name a format.
fn from_final_channel(reply: &str) -> Option<String> {
    let (_, channel) = reply.rsplit_once(FINAL_CHANNEL)?;
    let (_, message) = channel.split_once(MESSAGE)?;
    Some(format!("{FINAL_CHANNEL}{MESSAGE}{message}"))
}

/// Whether the first block of a chat reply's answer is closed.
pub fn has_whole_block(reply: &str) -> bool {
    without_reasoning(reply).is_ok_and(|answer| has_closed_fence(&answer))
}

fn has_closed_fence(text: &str) -> bool {
    text.matches(FENCE).count() > 1
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with(FENCE) && !has_closed_fence(line)
}

/// The first fenced block, or else the answer without the backticks round it.
fn unfenced_lines(answer: &str) -> Vec<&str> {
    if let Some(code) = before_closing_fence(answer) {
        return code.split('\n').collect();
    }
    let mut lines = answer.split('\n');
    if lines.any(is_fence) {
        return lines.take_while(|line| !is_fence(line)).collect();
    }
    let trimmed = answer.trim();
    if trimmed.starts_with('`') && trimmed.ends_with('`') {
        vec![trimmed.trim_matches('`')]
    } else {
        answer.split('\n').collect()
    }
}

/// A model may carry on the prompt's fence, and only close it.
fn before_closing_fence(answer: &str) -> Option<&str> {
    let code = answer.trim_end().strip_suffix(FENCE)?.trim_end_matches('`');
    (!code.contains('`') || (code.ends_with('\n') && !code.contains(FENCE))).then_some(code)
}

/// How many of the reply's first lines are the prompt's last.
/// A reply that is nothing but a repeat is taken at its word: lines do recur.
fn count_repeated(shown: &[&str], reply: &[&str]) -> usize {
    let most = shown.len().min(reply.len().saturating_sub(1));
    for count in (1..=most).rev() {
        let mut pairs = shown[shown.len() - count..].iter().zip(reply);
        if pairs.all(|(shown, replied)| shown.trim_end() == replied.trim_end()) {
            return count;
        }
    }
    0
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
            "    return y\n```",
            "    return y```\n",
            "    return y\n````",
            "<|channel|>commentary<|message|>I will look.<|end|><|start|>assistant\
             <|channel|>final <|constrain|>python<|message|>    return y<|return|>",
            "Maybe\n```\n    pass\n```\n</think>\n    return y\n```\n",
            "<|channel|>analysis<|message|>```\n    pass\n```<|end|><|start|>assistant\
             <|channel|>final<|message|>```python\n    return y\n```",
        ];
        for reply in replies {
            assert_eq!(
                official_line(&chat_code(reply, prompt), Language::Python),
                "    return y",
                "{reply}"
            );
        }
        assert_eq!(chat_code("<think>\nreturn y", prompt), "");
        assert!(!has_whole_block("<think>\n```\n    pass\n```"));
    }
}
