//! Judges code that a reply shows outside its edits: a quote, a command, an example, or an edit
//! that has no place.

use super::aside::{Code, Finding};
use super::excerpt::Outline;
use super::names::path_line;
use super::outcome::Outcome;
use super::shell::edits_project;
use super::strays::{has_marker, has_shape_of_code};
use super::version::Kinship;
use crate::editor::stand_in::without_comment;
use crate::file_types::{Sort, file_name, label_fits, sort_of_file, sort_of_label};
use crate::text::{has_words, is_word_char, words_of};

const MOST_LINES_COMPARED: usize = 100;

impl Outcome<'_> {
    pub fn judge_code(&self, code: &Code, named: &[String]) -> Finding {
        let mut named = named.to_vec();
        let mut text = code.text.as_str();
        if let Some((path, rest)) = self.split_off_path(code) {
            named = vec![path.to_owned()];
            text = rest;
        }
        if self.is_quote(text, &named, &code.named_above) {
            return Finding::Prose;
        }
        if text.lines().any(has_marker) {
            return Finding::Edit("this looks like an edit, but cannot be read as one".to_owned());
        }
        if code.may_be_commands() && edits_project(text, self.project) {
            return Finding::Edit("this command changes files, and is never run".to_owned());
        }
        if let Some(path) = named.iter().find(|path| code.may_belong_in(path)) {
            return Finding::Edit(format!(
                "this text is not in {path}, and has no place there"
            ));
        }
        self.judge_unnamed_code(code)
    }

    /// A first line that is a path, as a comment or alone, and the text below it.
    fn split_off_path<'c>(&self, code: &'c Code) -> Option<(&'c str, &'c str)> {
        let (first, rest) = code.text.split_once('\n')?;
        let path = path_line(first, self.project)?.path;
        let is_comment = first.starts_with(['#', '/', '<', '-']);
        let is_title = is_comment || (has_words(rest) && label_fits(&code.label, path));
        (is_title && !first.starts_with("#!")).then_some((path, rest))
    }

    fn judge_unnamed_code(&self, code: &Code) -> Finding {
        let mut paths = self.edited().iter().map(|file| file.path);
        let is_like_the_files = match sort_of_label(&code.label) {
            Some(Sort::Script | Sort::Document) => return Finding::Prose,
            _ if code.label.is_empty() => self.starts_lines_as_the_files_do(&code.text),
            _ => paths.any(|path| label_fits(&code.label, path)),
        };
        let mut above = code.named_above.iter();
        let is_like_a_file_above = above.any(|path| label_fits(&code.label, path));
        if (is_like_the_files || is_like_a_file_above) && !self.is_example(&code.text) {
            Finding::Edit("this code names no file and no place".to_owned())
        } else if let Some(path) = self.file_resembled_by(code) {
            Finding::Edit(format!(
                "this names no file, and looks like a new version of {path}"
            ))
        } else {
            Finding::Example
        }
    }

    fn file_resembled_by(&self, code: &Code) -> Option<String> {
        let mut files = self
            .project
            .files_where(|path| label_fits(&code.label, path));
        let file = files.find(|file| {
            has_words(&file.text) && Kinship::between(&file.text, &code.text).keeps_most()
        })?;
        (!file.outline().holds(&Outline::of(&code.text))).then(|| file.path.clone())
    }

    /// Without a label, code is told from output by lines that start with the same word.
    fn starts_lines_as_the_files_do(&self, text: &str) -> bool {
        let is_statement = |line: &&str| line.contains([' ', '(']);
        let starts = text.lines().filter(is_statement).filter_map(first_word);
        let starts: Vec<&str> = starts.take(MOST_LINES_COMPARED).collect();
        let texts = self.patched.files.values().flatten();
        let mut known = texts.flat_map(|text| text.lines().filter_map(first_word));
        known.any(|word| starts.contains(&word)) || text.lines().any(has_shape_of_code)
    }

    /// A session at a prompt, or code that ends by calling something that the edited files hold.
    fn is_example(&self, text: &str) -> bool {
        let mut statements = text
            .lines()
            .map(without_comment)
            .filter(|line| has_words(line));
        let ends_in_call = statements.next_back().is_some_and(|line| {
            !line.starts_with([' ', '\t']) && line.trim_end_matches(';').ends_with(')')
        });
        let is_known = |name: &str| {
            let name = Outline::of(name);
            self.edited().iter().any(|file| file.after.holds(&name))
        };
        let heads = text.split('(').filter(|head| head.ends_with(is_word_char));
        let mut called = heads
            .filter_map(|head| words_of(head).last())
            .take(MOST_LINES_COMPARED);
        text.starts_with(">>> ") || (ends_in_call && called.any(is_known))
    }
}

impl Code {
    fn may_be_commands(&self) -> bool {
        self.label.is_empty() || sort_of_label(&self.label) == Some(Sort::Script)
    }

    /// Commands and output do not belong in the file that they are about.
    fn may_belong_in(&self, path: &str) -> bool {
        let is_terminal = matches!(
            sort_of_label(&self.label),
            Some(Sort::Script | Sort::Document)
        );
        let is_other_sort = sort_of_file(path).is_some() && !label_fits(&self.label, path);
        let is_settings = sort_of_file(path) == Some(Sort::Data) && self.text.contains('=');
        let mut words = self.text.split_whitespace();
        let runs_it =
            self.may_be_commands() && words.any(|word| file_name(word) == file_name(path));
        !(runs_it || (is_terminal && is_other_sort && !is_settings))
    }
}

fn first_word(line: &str) -> Option<&str> {
    words_of(line).next().filter(|word| word.len() > 1)
}
