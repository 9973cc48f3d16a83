//! A table as LaTeX, for the `booktabs` and `adjustbox` packages.

use crate::table::Table;
use crate::wording::printable;

pub fn latex(table: &Table) -> String {
    let alignment = |is_numeric| if is_numeric { 'r' } else { 'l' };
    let columns: String = table.numeric_columns().into_iter().map(alignment).collect();
    let sentences = Vec::from_iter(
        [&table.title]
            .into_iter()
            .chain(&table.notes)
            .map(|text| escaped(text)),
    );
    let rows: String = table.rows.iter().map(|cells| line(cells)).collect();
    format!(
        "\\begin{{table}}\n\\centering\n\\caption{{{}}}\n\
         \\begin{{adjustbox}}{{max width=\\linewidth}}\n\\begin{{tabular}}{{{columns}}}\n\
         \\toprule\n{}\\midrule\n{rows}\\bottomrule\n\
         \\end{{tabular}}\n\\end{{adjustbox}}\n\\end{{table}}\n",
        sentences.join(". "),
        line(&table.header)
    )
}

fn line(cells: &[String]) -> String {
    let cells = Vec::from_iter(cells.iter().map(|cell| escaped(cell)));
    format!("{} \\\\\n", cells.join(" & "))
}

fn escaped(text: &str) -> String {
    let escape = |character| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        // At the start of a line, the break before it would take them as its own arguments.
        '[' | '*' => format!("{{{character}}}"),
        '\n' => " ".to_owned(),
        other => other.to_string(),
    };
    printable(text).chars().map(escape).collect()
}
