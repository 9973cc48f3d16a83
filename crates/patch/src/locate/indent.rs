//! A uniform change of indentation between a search text and the file, and its undoing.

use crate::text::{before, indent_of, is_blank, non_blank, owned_lines, starts_with_any};

/// Likeliest first.
const USUAL_TAB_WIDTHS: [usize; 4] = [4, 2, 8, 3];
const DECLARATION_STARTS: [&str; 9] = [
    "def ",
    "async ",
    "class ",
    "func ",
    "fn ",
    "pub ",
    "function ",
    "export ",
    "@",
];

#[derive(Clone, Copy)]
pub struct Shift {
    tab_width: usize,
    /// How much deeper the file is than the search text.
    columns: isize,
}

impl Shift {
    /// The shift that turns each line of `search` into its line of `in_file`, if one does.
    pub fn between(search: &[&str], in_file: &[&str], replace: &[&str]) -> Option<Self> {
        // The step of the block's own indentation says best what it writes for a tab.
        if let Some(step) = least_step(replace)
            && let Some(shift) = Self::with_tab_width(step, search, in_file)
        {
            return Some(shift);
        }
        USUAL_TAB_WIDTHS
            .into_iter()
            .filter_map(|tab_width| Self::with_tab_width(tab_width, search, in_file))
            .min_by_key(|shift| shift.columns != 0)
    }

    fn with_tab_width(tab_width: usize, search: &[&str], in_file: &[&str]) -> Option<Self> {
        let mut gaps = search
            .iter()
            .zip(in_file)
            .filter(|(quoted, _)| !is_blank(quoted))
            .map(|(quoted, real)| depth(real, tab_width) - depth(quoted, tab_width));
        let columns = gaps.next()?;
        gaps.all(|gap| gap == columns)
            .then_some(Self { tab_width, columns })
    }

    /// The replacement at the file's indentation, or `None` if a line would start left of the
    /// margin.
    pub fn apply(self, search: &[&str], in_file: &[&str], replace: &[&str]) -> Option<Vec<String>> {
        let is_in_place = self.is_in_place(search, in_file, replace);
        if !is_in_place
            && let [line] = in_file
            && continues_at_margin(indent_of(line), replace)
        {
            let mut lines = owned_lines(replace);
            lines[0].insert_str(0, indent_of(line));
            return Some(lines);
        }
        let shift = Self {
            columns: if is_in_place { 0 } else { self.columns },
            ..self
        };
        let style = Style::of(in_file, self.tab_width);
        replace
            .iter()
            .map(|line| shift.move_line(line, &style))
            .collect()
    }

    /// Some replies shift the search alone.
    fn is_in_place(self, search: &[&str], in_file: &[&str], replace: &[&str]) -> bool {
        let least = self.depths(replace).min();
        least != self.depths(search).min()
            && least == self.depths(in_file).min()
            && self.depths(replace).next() == self.depths(in_file).next()
    }

    fn depths(self, lines: &[&str]) -> impl Iterator<Item = isize> {
        non_blank(lines).map(move |line| depth(line, self.tab_width))
    }

    fn move_line(self, line: &str, style: &Style) -> Option<String> {
        if is_blank(line) {
            return Some(String::new());
        }
        let own = depth(line, self.tab_width);
        // A diff's context that lacks its leading space is one column short, and its added lines
        // are not.
        let is_aligned = self.columns == 1
            && style.has_even_depths
            && own % 2 == 0
            && !line.trim_start().starts_with('*');
        let columns = usize::try_from(if is_aligned { own } else { own + self.columns }).ok()?;
        let uses_tabs = style.uses_tabs || (style.is_flat && line.starts_with('\t'));
        let indent = if uses_tabs {
            "\t".repeat(columns / self.tab_width) + &" ".repeat(columns % self.tab_width)
        } else {
            " ".repeat(columns)
        };
        Some(indent + &line[indent_of(line).len()..])
    }
}

/// How the matched lines of the file are indented.
struct Style {
    uses_tabs: bool,
    /// No line is indented, so they cannot tell tabs from spaces.
    is_flat: bool,
    has_even_depths: bool,
}

impl Style {
    fn of(lines: &[&str], tab_width: usize) -> Self {
        Self {
            uses_tabs: lines.iter().any(|line| line.starts_with('\t')),
            is_flat: lines.iter().all(|line| indent_of(line).is_empty()),
            has_even_depths: lines.iter().all(|line| depth(line, tab_width) % 2 == 0),
        }
    }
}

/// The line's indentation in columns.
fn depth(line: &str, tab_width: usize) -> isize {
    let widths = indent_of(line)
        .bytes()
        .map(|byte| if byte == b'\t' { tab_width } else { 1 });
    widths.sum::<usize>() as isize
}

/// The least change, of more than one space, in indentation from one line to the next.
fn least_step(lines: &[&str]) -> Option<usize> {
    let spaces: Vec<usize> = non_blank(lines)
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .collect();
    let steps = spaces.windows(2).map(|pair| pair[0].abs_diff(pair[1]));
    steps.filter(|&step| step > 1).min()
}

/// Whether a replacement is written as a substring of the file: only its first line lacks the
/// margin.
pub fn continues_at_margin(margin: &str, replace: &[&str]) -> bool {
    let [first, rest @ ..] = replace else {
        return false;
    };
    let Some(second) = non_blank(rest).next() else {
        return false;
    };
    if margin.is_empty() || is_blank(first) || !indent_of(first).is_empty() {
        return false;
    }
    let has_gap = is_blank(rest[0]);
    let goes_deeper = indent_of(second).len() > margin.len();
    let stays_inside =
        goes_deeper == opens_body(first) && non_blank(rest).all(|line| line.starts_with(margin));
    let leaves_body = !opens_body(first)
        && (has_gap || second.trim_start().starts_with('}'))
        && non_blank(rest).all(|line| !indent_of(line).is_empty());
    let adds_declaration =
        first.starts_with("return") && has_gap && starts_with_any(second, &DECLARATION_STARTS);
    stays_inside || leaves_body || adds_declaration
}

fn opens_body(line: &str) -> bool {
    let code = before(before(line, " #"), " //").trim();
    let is_comment = code.starts_with(['#', '/']);
    is_opening_tag(code) || (code.ends_with([':', '{', '(', '[']) && !is_comment)
}

fn is_opening_tag(code: &str) -> bool {
    code.starts_with('<') && code.ends_with('>') && !code.contains("</") && !code.ends_with("/>")
}
