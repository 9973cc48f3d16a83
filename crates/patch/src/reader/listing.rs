//! Tells whether a listing gives a file whole.

use super::lead_in::LeadIn;
use super::names::path_line;
use super::parts::{Listing, ListingEnd};
use super::project::Project;
use super::strays::is_bare_diff;
use super::version::{Kinship, is_plainly_a_version};
use crate::file_types::{
    Sort, file_name, is_diff_label, is_document, label_fits, sort_of_file, sort_of_label,
};
use crate::purpose::Purpose;
use crate::refusal::{Reason, Refusal};
use crate::text::has_words;

/// The text that is given for this file keeps little of it.
pub struct Doubt {
    pub path: String,
    refuses: bool,
}

impl Doubt {
    pub fn into_note(self) -> Result<String, Refusal> {
        let note = format!("the text under {} keeps little of the file", self.path);
        if !self.refuses {
            return Ok(note);
        }
        Err(Reason::Ambiguous.because(format!(
            "{note}, so it may be a snippet. If it is the entire file, name the format `whole`."
        )))
    }
}

pub struct Question<'a> {
    pub listing: &'a Listing<'a>,
    pub lead_in: &'a LeadIn<'a>,
    /// Otherwise `whole` is only a guess, for want of any marker.
    pub format_is_named: bool,
    pub project: &'a Project<'a>,
    pub purpose: Purpose<'a>,
}

impl Question<'_> {
    /// The path of the file that the listing is, if it surely is one.
    pub fn file(&self) -> Result<Option<String>, Refusal> {
        if self.listing.end == ListingEnd::Dedent {
            return Ok(None);
        }
        match self.lead_in.direct_path() {
            Some(line) if self.is_diff_of(line.path) => Ok(None),
            Some(line) if !line.has_remark && !self.is_command_on(line.path) => {
                self.check_file(line.path)?;
                Ok(Some(line.path.to_owned()))
            }
            _ => Ok(self.announced_file()),
        }
    }

    fn is_diff_of(&self, path: &str) -> bool {
        let Listing { label, text, .. } = self.listing;
        let is_diff = is_diff_label(label) || (is_bare_diff(text) && !is_document(path));
        is_diff && !label_fits("diff", path)
    }

    fn is_command_on(&self, path: &str) -> bool {
        sort_of_label(self.listing.label) == Some(Sort::Script)
            && sort_of_file(path).is_some_and(|sort| sort == Sort::Source)
    }

    fn check_file(&self, path: &str) -> Result<(), Refusal> {
        let message = if let Some(twin) = self.twin_of_new_file(path) {
            format!(
                "There is no file {path}, and its text is much like that of {twin}. \
                 Give the whole path."
            )
        } else if let Some(other) = self.other_file_within(path) {
            format!("The text under {path} seems to go on with {other}. Fence each file apart.")
        } else if self.ends_in_prose(path) {
            format!("The text under {path} ends in a sentence. Close the fence above it.")
        } else {
            return Ok(());
        };
        Err(Reason::Ambiguous.because(message))
    }

    fn twin_of_new_file(&self, path: &str) -> Option<String> {
        if self.project.at(path).is_some() {
            return None;
        }
        const MOST_NAMESAKES: usize = 50;
        let namesakes = self
            .project
            .ending_in(path)
            .into_iter()
            .take(MOST_NAMESAKES);
        let mut files = namesakes.filter_map(|namesake| self.project.at(namesake));
        let twin = files.find(|file| {
            has_words(&file.text) && Kinship::between(&file.text, &self.listing.text).keeps_most()
        })?;
        Some(twin.path.clone())
    }

    fn ends_in_prose(&self, path: &str) -> bool {
        const FEWEST_WORDS: usize = 5;
        let Some((_, last)) = self.listing.text.trim_end().rsplit_once("\n\n") else {
            return false;
        };
        let is_sentence = last.starts_with(char::is_uppercase)
            && last.ends_with(['.', '!', '?'])
            && !last.contains('\n')
            && last.split(' ').count() >= FEWEST_WORDS;
        let is_new = self
            .project
            .at(path)
            .is_none_or(|old| !old.text.contains(last));
        is_sentence && is_new && sort_of_file(path).is_some_and(|sort| sort != Sort::Document)
    }

    /// A new comment that is only another file's path, as in "# --- b.py ---".
    fn other_file_within(&self, path: &str) -> Option<&str> {
        if is_document(path) || !self.purpose.refuses_doubts() {
            return None;
        }
        let old = self.project.at(path);
        let is_new = |line: &&str| old.as_ref().is_none_or(|old| !old.text.contains(line));
        let comments = self
            .listing
            .text
            .lines()
            .filter(|line| line.starts_with(['#', '/']));
        let titles = comments.filter_map(|line| {
            let title = path_line(
                line.trim_matches(['#', '/', '*', '-', '=', ' ']),
                self.project,
            )?;
            (sort_of_file(title.path) == Some(Sort::Source) && !title.has_remark)
                .then_some((line, title.path))
        });
        let mut others = titles.filter(|(_, title)| file_name(title) != file_name(path));
        others
            .find(|(line, _)| is_new(line))
            .map(|(_, title)| title)
    }

    /// A snippet under a file's name looks just like the whole file.
    pub fn doubt_about(&self, path: &str) -> Option<Doubt> {
        let file = self
            .project
            .at(path)
            .filter(|_| self.purpose.refuses_doubts())?;
        if is_plainly_a_version(&file.text, &self.listing.text) {
            return None;
        }
        let kinship = Kinship::between(&file.text, &self.listing.text);
        // Data and documents are often written anew, and code seldom is.
        let is_code = sort_of_file(path) == Some(Sort::Source);
        let is_grave = kinship.is_much_shorter() || (is_code && kinship.is_unrelated());
        let is_indented = |text: &str| text.trim_start_matches('\n').starts_with([' ', '\t']);
        let starts_in_a_body = is_indented(&self.listing.text) && !is_indented(&file.text);
        let refuses = is_grave && (!self.format_is_named || starts_in_a_body);
        let path = path.to_owned();
        (is_grave || !kinship.keeps_most()).then_some(Doubt { path, refuses })
    }

    /// Prose may as well introduce a snippet or an example, so the text itself must be a file's.
    fn announced_file(&self) -> Option<String> {
        let mut subjects = self.lead_in.subjects();
        subjects.dedup();
        subjects.retain(|path| !self.is_diff_of(path));
        let mut versions = subjects.clone();
        versions.retain(|path| self.is_version_of(path));
        let mut new_files = subjects;
        new_files.retain(|path| self.project.find(path).is_none());
        match (&versions[..], &new_files[..]) {
            ([only], []) => self.project.find(only).map(|file| file.path.clone()),
            ([], [only]) if self.can_create(only) => Some(only.clone()),
            _ => None,
        }
    }

    fn is_version_of(&self, path: &str) -> bool {
        let Some(file) = self.project.find(path) else {
            return false;
        };
        let kinship = Kinship::between(&file.text, &self.listing.text);
        if self.purpose.refuses_doubts() {
            kinship.spans_the_file() && !self.is_command_on(path)
        } else {
            kinship.keeps_most()
        }
    }

    /// A sentence may name a data file to show what a program writes there.
    fn can_create(&self, path: &str) -> bool {
        let label = self.listing.label;
        let is_titled = self.lead_in.path_line.is_some_and(|line| line.path == path);
        let is_file = if is_titled {
            self.lead_in.is_direct && !self.is_command_on(path) || label_fits(label, path)
        } else {
            self.lead_in.near.len() == 1
                && sort_of_file(path) == Some(Sort::Source)
                && label_fits(label, path)
        };
        is_file && self.purpose.refuses_doubts() && !self.listing.text.contains(path)
    }
}
