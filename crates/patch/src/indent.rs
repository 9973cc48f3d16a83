//! A uniform change of indentation between a search text and the file, and its undoing in the replacement.

use super::{indent_of, is_blank};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shift {
    tab_width: usize,
    columns: isize,
    file_uses_tabs: bool,
}

fn width(line: &str, tab_width: usize) -> isize {
    indent_of(line)
        .bytes()
        .map(|byte| if byte == b'\t' { tab_width as isize } else { 1 })
        .sum()
}

fn least_width(lines: &[&str], tab_width: usize) -> Option<isize> {
    lines
        .iter()
        .filter(|line| !is_blank(line))
        .map(|line| width(line, tab_width))
        .min()
}

fn opens_block(line: &str) -> bool {
    let code = [" #", " //"]
        .iter()
        .fold(line, |code, mark| code.split(mark).next().unwrap_or(code))
        .trim();
    let is_tag = code.starts_with('<')
        && code.ends_with('>')
        && !code.contains("</")
        && !code.ends_with("/>");
    is_tag || (code.ends_with([':', '{', '(', '[']) && !code.starts_with(['#', '/']))
}

fn declares(line: &str) -> bool {
    [
        "def ",
        "async ",
        "class ",
        "func ",
        "fn ",
        "pub ",
        "function ",
        "export ",
        "@",
    ]
    .iter()
    .any(|word| line.starts_with(word))
}

/// Whether a replacement is written as a substring of the file: only its first line lacks the margin.
pub fn continues_at_margin(margin: &str, replace: &[&str]) -> bool {
    let [first, rest @ ..] = replace else {
        return false;
    };
    let further: Vec<&str> = rest
        .iter()
        .copied()
        .filter(|line| !is_blank(line))
        .collect();
    let Some(second) = further.first() else {
        return false;
    };
    if margin.is_empty() || is_blank(first) || !indent_of(first).is_empty() {
        return false;
    }
    let stays_inside = (indent_of(second).len() > margin.len()) == opens_block(first)
        && further.iter().all(|line| line.starts_with(margin));
    let leaves_block = !opens_block(first)
        && (is_blank(rest[0]) || second.trim_start().starts_with('}'))
        && further.iter().all(|line| !indent_of(line).is_empty());
    let adds_declaration = first.starts_with("return") && is_blank(rest[0]) && declares(second);
    stays_inside || leaves_block || adds_declaration
}

impl Shift {
    /// The shift that turns each line of `search` into its line of `found`, if one does.
    pub fn between(search: &[&str], found: &[&str], replace: &[&str]) -> Option<Self> {
        let file_uses_tabs = found.iter().any(|line| line.starts_with('\t'));
        let fit = |tab_width: usize| {
            let pairs = search.iter().zip(found).filter(|(line, _)| !is_blank(line));
            let mut gaps =
                pairs.map(|(quoted, real)| width(real, tab_width) - width(quoted, tab_width));
            let columns = gaps.next()?;
            gaps.all(|gap| gap == columns).then_some(Self {
                tab_width,
                columns,
                file_uses_tabs,
            })
        };
        // The step of the block's own indentation says best what it writes for a tab.
        let spaces = |line: &&str| line.len() - line.trim_start_matches(' ').len();
        let depths: Vec<usize> = replace
            .iter()
            .filter(|line| !is_blank(line))
            .map(spaces)
            .collect();
        let step = depths
            .windows(2)
            .map(|pair| pair[0].abs_diff(pair[1]))
            .filter(|&step| step > 1)
            .min();
        step.and_then(fit).or_else(|| {
            [4, 2, 8, 3]
                .into_iter()
                .filter_map(fit)
                .min_by_key(|shift| shift.columns != 0)
        })
    }

    /// The replacement at the file's indentation, or `None` if a line would start left of the margin.
    pub fn apply(self, search: &[&str], found: &[&str], replace: &[&str]) -> Option<Vec<String>> {
        let least = |lines| least_width(lines, self.tab_width);
        let first = |lines: &[&str]| {
            lines
                .iter()
                .find(|line| !is_blank(line))
                .map(|line| width(line, self.tab_width))
        };
        // Some replies shift the search alone.
        let is_in_place = least(replace) != least(search)
            && least(replace) == least(found)
            && first(replace) == first(found);
        let columns = if is_in_place { 0 } else { self.columns };
        if let ([_], [line]) = (search, found)
            && !is_in_place
            && continues_at_margin(indent_of(line), replace)
        {
            let first = format!("{}{}", indent_of(line), replace[0]);
            return Some(
                std::iter::once(first)
                    .chain(replace[1..].iter().map(|&line| line.to_owned()))
                    .collect(),
            );
        }
        let file_is_flat = found.iter().all(|line| indent_of(line).is_empty());
        let file_is_even = found
            .iter()
            .all(|line| width(line, self.tab_width) % 2 == 0);
        let shifted = |line: &&str| {
            if is_blank(line) {
                return Some(String::new());
            }
            let own = width(line, self.tab_width);
            // A diff's context that lacks its leading space is one column short, and its added lines are not.
            let is_aligned =
                columns == 1 && file_is_even && own % 2 == 0 && !line.trim_start().starts_with('*');
            let depth = usize::try_from(if is_aligned { own } else { own + columns }).ok()?;
            let uses_tabs = self.file_uses_tabs || (file_is_flat && line.starts_with('\t'));
            let (tabs, spaces) = if uses_tabs {
                (depth / self.tab_width, depth % self.tab_width)
            } else {
                (0, depth)
            };
            Some(format!(
                "{}{}{}",
                "\t".repeat(tabs),
                " ".repeat(spaces),
                &line[indent_of(line).len()..]
            ))
        };
        replace.iter().map(shifted).collect()
    }
}
