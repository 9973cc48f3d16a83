//! How figures and names are written, wherever they show.

pub fn counted(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// As in a sentence. Names may hold commas, so longer lists take semicolons then.
pub fn listed(names: &[&str]) -> String {
    let separator = if names.iter().any(|name| name.contains(',')) {
        "; "
    } else {
        ", "
    };
    match names {
        [earlier @ .., last] if !earlier.is_empty() => {
            format!("{} and {last}", earlier.join(separator))
        }
        _ => names.concat(),
    }
}

/// A figure, or a dash where there is none.
pub fn figure(value: impl Into<Option<f64>>, decimals: usize) -> String {
    match value.into() {
        Some(value) => format!("{value:.decimals$}"),
        None => "-".to_owned(),
    }
}

pub fn range(interval: Option<[f64; 2]>) -> String {
    match interval {
        Some([low, high]) => format!("{low:.1} to {high:.1}"),
        None => "-".to_owned(),
    }
}

pub fn dollars(cost: Option<f64>) -> String {
    match cost {
        Some(cost) if cost > 0.0 && cost < 0.001 => format!("${cost:.6}"),
        Some(cost) if cost < 1.0 => format!("${cost:.4}"),
        Some(cost) => format!("${cost:.2}"),
        None => "unknown".to_owned(),
    }
}

pub fn tokens(count: Option<u64>) -> String {
    count.map_or_else(|| "unknown".to_owned(), |count| count.to_string())
}

/// The model's name, with a control marked as one.
pub fn label(model: &str, is_control: bool) -> String {
    if is_control {
        format!("{model} (control, not a model)")
    } else {
        model.to_owned()
    }
}

/// Text that cannot move a terminal's cursor, change its colours or turn its direction.
pub fn printable(text: &str) -> String {
    text.replace(steers_a_terminal, "\u{fffd}")
}

/// Whether it is one line in which every character shows, so that no other text looks the same.
pub fn is_all_visible(text: &str) -> bool {
    let has_width = |c: char| console::measure_text_width(c.encode_utf8(&mut [0; 4])) > 0;
    let shows =
        |c: char| c.is_alphanumeric() || (has_width(c) && !c.is_whitespace() && !c.is_control());
    text.split(' ')
        .all(|word| !word.is_empty() && word.chars().all(shows))
}

fn steers_a_terminal(c: char) -> bool {
    let turns_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    turns_direction || (c.is_control() && c != '\n' && c != '\t')
}

pub fn markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        if "\\`*[]<>|&#~".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c == '\n' { ' ' } else { c });
    }
    escaped
}

/// A name that sorts `easy` before `hard`, and `8k` before `16k`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct NaturalName {
    difficulty: usize,
    size: u64,
    pub name: String,
}

impl NaturalName {
    pub fn of(name: impl ToString) -> Self {
        const DIFFICULTIES: [&str; 3] = ["easy", "medium", "hard"];
        let name = name.to_string();
        let difficulty = DIFFICULTIES.iter().position(|known| *known == name);
        Self {
            difficulty: difficulty.unwrap_or(DIFFICULTIES.len()),
            size: name.trim_end_matches('k').parse().unwrap_or(u64::MAX),
            name,
        }
    }
}
