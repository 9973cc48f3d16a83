//! The `usage` retriever: a linear score over how the file has used each candidate so far, and what it is about to need.

use repobench_patch::internal::indent_of;
use repobench_syntax::identifiers;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Question, words_of};
use crate::Snippet;

const FEATURES: usize = 24;
/// Fitted by the `refit` test below; docs/completion.md names the projects.
const WEIGHTS: [f64; FEATURES] = [
    3.30, -0.68, 0.40, -0.10, -0.54, 1.45, 0.22, 0.72, 0.67, 0.28, 0.54, 0.12, 1.03, 1.93, 0.48,
    1.66, 0.38, 0.24, 0.29, -0.63, 0.81, 2.22, -0.16, -0.13,
];
const MOST_LINES_READ: usize = 600;

type Words = FxHashSet<String>;

/// Words without a plural's `s`.
fn stems(text: &str) -> Words {
    words_of(text)
        .map(|word| {
            word.strip_suffix('s')
                .filter(|stem| stem.len() > 2)
                .map_or(word.clone(), str::to_owned)
        })
        .collect()
}

fn overlap(a: &FxHashSet<&str>, b: &FxHashSet<&str>) -> f64 {
    let shared = a.intersection(b).count();
    shared as f64 / (a.len() + b.len() - shared).max(1) as f64
}

/// The name that the file knows a candidate by. The paper's rows give only the definition.
fn local_name<'a>(candidate: &'a Snippet, imports: &[&'a str]) -> &'a str {
    let mut words = identifiers(&candidate.snippet);
    let declared = || {
        words
            .by_ref()
            .take(40)
            .find(|word| ["def", "class", "interface", "enum", "record"].contains(word))
            .and(words.next())
    };
    let name = Some(candidate.identifier.as_str())
        .filter(|name| !name.is_empty())
        .or_else(declared)
        .or_else(|| identifiers(&candidate.snippet).next())
        .unwrap_or_default();
    imports
        .windows(3)
        .find(|words| words[0] == name && words[1] == "as")
        .map_or(name, |words| words[2])
}

/// What the code before the hidden line looks like.
struct Context<'a> {
    /// The lines with code, each as its set of identifiers.
    lines: Vec<FxHashSet<&'a str>>,
    /// The words of the last 1, 3 and 15 lines, of the enclosing declaration, of the file's name, and of all the code.
    windows: [Words; 6],
    last: &'a str,
    follows_gap: bool,
}

impl<'a> Context<'a> {
    fn of(question: &Question<'a>) -> Self {
        let all: Vec<&str> = question
            .code
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        let is_comment = |line: &str| {
            ["#", "//", "/*", "*"]
                .iter()
                .any(|mark| line.trim_start().starts_with(mark))
        };
        let tail = |count: usize| stems(&all[all.len().saturating_sub(count)..].join("\n"));
        let declares = |line: &&&str| {
            ["def ", "class ", "public ", "private ", "protected "]
                .iter()
                .any(|word| line.trim_start().starts_with(word))
        };
        let declaration = all
            .iter()
            .rev()
            .find(declares)
            .map_or("", |line| line.split('(').next().unwrap_or(line));
        let file_name = question.file_path.rsplit('/').next().unwrap_or_default();
        Self {
            lines: all
                .iter()
                .filter(|line| !is_comment(line))
                .map(|line| identifiers(line).collect())
                .collect(),
            windows: [
                tail(1),
                tail(3),
                tail(15),
                stems(declaration),
                stems(file_name),
                tail(120),
            ],
            last: all.last().copied().unwrap_or_default(),
            follows_gap: question
                .code
                .trim_end_matches([' ', '\t'])
                .ends_with("\n\n"),
        }
    }
}

fn features(question: &Question) -> Vec<[f64; FEATURES]> {
    let context = Context::of(question);
    let imports: Vec<&str> = identifiers(question.imports).collect();
    let names: Vec<&str> = question
        .candidates
        .iter()
        .map(|candidate| local_name(candidate, &imports))
        .collect();
    let total = context.lines.len();
    let uses: Vec<Vec<usize>> = names
        .iter()
        .map(|name| {
            (0..total)
                .filter(|&at| context.lines[at].contains(name))
                .collect()
        })
        .collect();
    let unused = uses.iter().filter(|lines| lines.is_empty()).count() as f64;
    let latest = (0..names.len())
        .filter(|&index| !uses[index].is_empty())
        .max_by_key(|&index| uses[index].last());
    let name_words: Vec<Words> = names.iter().map(|name| stems(name)).collect();
    let heads: Vec<FxHashSet<&str>> = question
        .candidates
        .iter()
        .map(|candidate| identifiers(&candidate.snippet).take(600).collect())
        .collect();
    let mut holders: FxHashMap<&str, f64> = FxHashMap::default();
    name_words
        .iter()
        .flatten()
        .for_each(|word| *holders.entry(word).or_default() += 1.0);
    let recent: FxHashSet<&str> = context
        .lines
        .iter()
        .rev()
        .take(8)
        .flatten()
        .copied()
        .collect();
    let telling: Vec<&str> = recent
        .into_iter()
        .filter(|word| {
            word.len() > 3 && heads.iter().filter(|head| head.contains(word)).count() <= 2
        })
        .collect();
    let flag = |holds: bool| f64::from(u8::from(holds));
    let last = context.last.trim();
    let describe = |index: usize| {
        let (name, lines, words, candidate) = (
            names[index],
            &uses[index],
            &name_words[index],
            &question.candidates[index],
        );
        let is_unused = flag(lines.is_empty());
        let age = lines
            .last()
            .map_or(f64::INFINITY, |line| (total - 1 - line) as f64);
        // A word that many candidates share says little.
        let weight = |word: &String| 1.0 / holders[word.as_str()].sqrt();
        let mentioned = context.windows.each_ref().map(|window| {
            words
                .iter()
                .filter(|word| window.contains(*word))
                .map(weight)
                .sum::<f64>()
                / words.len().max(1) as f64
        });
        // Code repeats itself: did lines like the last ones lead up to this candidate before?
        let led_here = |back: usize| {
            let earlier = lines
                .iter()
                .rev()
                .take(MOST_LINES_READ)
                .filter(|&&line| line >= back);
            earlier
                .map(|&line| overlap(&context.lines[line - back], &context.lines[total - back]))
                .fold(0.0, f64::max)
        };
        let followed_latest = latest.map_or(0.0, |latest| {
            let follows = |line: &&usize| {
                lines
                    .get(lines.partition_point(|own| own <= line))
                    .is_some_and(|own| own - **line <= 3)
            };
            uses[latest].iter().filter(follows).count() as f64 / uses[latest].len() as f64
        });
        let latest_is_near = latest.map_or(0.0, |latest| {
            (-((total - 1 - uses[latest][uses[latest].len() - 1]) as f64) / 4.0).exp()
        });
        let is_error = flag(
            ["Error", "Exception", "Warning"]
                .iter()
                .any(|end| name.ends_with(end)),
        );
        let is_type =
            flag(name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase));
        let opens_declaration =
            context.follows_gap && (total < 8 || question.code.ends_with("\n\n\n") || last == "}");
        let in_signature =
            last.ends_with(['(', ',']) && (last.contains(": ") || last.starts_with("def "));
        let is_after_test = last.starts_with("if ")
            || last.starts_with("except")
            || last.contains("catch")
            || last.starts_with("else");
        [
            is_unused,
            is_unused * unused.max(1.0).ln(),
            (1.0 + lines.len() as f64).ln(),
            flag(age == 0.0),
            (-age / 6.0).exp(),
            (-age / 40.0).exp(),
            mentioned[0],
            mentioned[1],
            mentioned[2],
            mentioned[3],
            mentioned[4] * is_unused,
            mentioned[5] * is_unused,
            mentioned[1] * is_unused,
            led_here(1),
            led_here(1) * led_here(2),
            followed_latest * latest_is_near,
            latest_is_near
                * flag(latest.is_some_and(|latest| {
                    latest != index && question.candidates[latest].path == candidate.path
                })),
            latest_is_near
                * latest
                    .filter(|&latest| latest != index)
                    .map_or(0.0, |latest| {
                        words.intersection(&name_words[latest]).count() as f64
                            / words.len().max(1) as f64
                    }),
            (1.0 + telling
                .iter()
                .filter(|word| **word != name && heads[index].contains(*word))
                .count() as f64)
                .ln(),
            is_error,
            is_error * flag(is_after_test),
            is_type * flag(opens_declaration || in_signature),
            is_type * flag(indent_of(context.last).len() > 4),
            is_unused * flag(opens_declaration && mentioned[4] + mentioned[5] > 0.0),
        ]
    };
    (0..names.len()).map(describe).collect()
}

fn dot(features: &[f64; FEATURES], weights: &[f64; FEATURES]) -> f64 {
    features
        .iter()
        .zip(weights)
        .map(|(feature, weight)| feature * weight)
        .sum()
}

pub fn scores(question: &Question) -> Vec<f64> {
    features(question)
        .iter()
        .map(|features| dot(features, &WEIGHTS))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::DataOptions;

    /// Fits the weights by softmax regression: `ROWS=rows.jsonl cargo test --lib refit -- --ignored --nocapture`.
    #[test]
    #[ignore = "needs a file of rows"]
    fn refit() {
        let rows = DataOptions {
            data: std::env::var("ROWS").unwrap(),
            ..DataOptions::default()
        }
        .rows()
        .unwrap()
        .map(|row| row.unwrap().1);
        let examples: Vec<_> = rows
            .filter(|row| row.context.len() >= 5)
            .filter_map(|row| Some((row.gold()?, features(&Question::of(&row, 3)))))
            .collect();
        let (mut weights, mut momentum, mut losses) =
            ([0.0; FEATURES], [0.0; FEATURES], Vec::new());
        for _ in 0..600 {
            let mut loss = 0.0;
            momentum = momentum.map(|step| 0.9 * step);
            for (gold, candidates) in &examples {
                let odds: Vec<f64> = candidates
                    .iter()
                    .map(|features| dot(features, &weights).exp())
                    .collect();
                let sum: f64 = odds.iter().sum();
                loss -= (odds[*gold] / sum).ln();
                for (index, features) in candidates.iter().enumerate() {
                    let error = (f64::from(u8::from(index == *gold)) - odds[index] / sum)
                        / examples.len() as f64;
                    momentum
                        .iter_mut()
                        .zip(features)
                        .for_each(|(step, feature)| *step += 0.7 * error * feature);
                }
            }
            weights = std::array::from_fn(|at| weights[at] + momentum[at]);
            losses.push(loss);
        }
        println!("{} rows: {weights:.2?}", examples.len());
        assert!(losses[losses.len() - 1] < losses[0]);
    }
}
