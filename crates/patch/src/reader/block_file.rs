//! Chooses the file of a block that carries no path of its own.

use super::excerpt::Outline;
use super::lead_in::LeadIn;
use super::names::Name;
use super::project::Project;
use crate::edit::{Action, Block, Edit};
use crate::file_types::{Sort, file_name, sort_of_file};
use crate::paths::folders_above;
use crate::purpose::Purpose;
use crate::text::is_blank;

pub enum Choice {
    Named(String),
    /// Nothing names a file, so it is that of the edit before.
    Inherited(String),
    Unnamed,
    /// The files between which nothing decides.
    Unclear(Vec<String>),
}

pub struct Question<'a> {
    pub block: &'a Block,
    pub lead_in: &'a LeadIn<'a>,
    /// The reply's edits so far.
    pub earlier: &'a [Edit],
    pub project: &'a Project<'a>,
    pub purpose: Purpose<'a>,
}

impl Question<'_> {
    pub fn choose(&self) -> Choice {
        let LeadIn { near, far, .. } = self.lead_in;
        let stated = self.lead_in.path_line.map(|line| line.path);
        let previous = self.earlier.last().map(|edit| edit.path.as_str());
        let is_uncontested = near.is_empty() && far.is_empty();
        match (stated, self.lead_in.lone_word()) {
            (Some(path), _) if is_uncontested => Choice::Named(path.to_owned()),
            (None, Some(word)) if near.is_empty() && self.takes_lone_word(word, previous) => {
                Choice::Named(word.to_owned())
            }
            (None, _) if is_uncontested => self.inherit_unless_rivalled(previous),
            _ if is_blank(&self.block.search) => self.choose_for_new_text(stated, previous),
            _ => self.choose_by_search_text(stated, previous),
        }
    }

    /// Prose may describe another file without naming it. That matters if one beside the previous
    /// file, or of the same name, holds the search text too.
    fn inherit_unless_rivalled(&self, previous: Option<&str>) -> Choice {
        let is_in_doubt = self.purpose.refuses_doubts()
            && !self.lead_in.sentence.is_empty()
            && !is_blank(&self.block.search);
        let Some(previous) = previous
            .filter(|_| is_in_doubt)
            .map(|path| self.full_path(path))
        else {
            return inherit(previous);
        };
        let is_akin = |path: &str| {
            folders_above(path).next() == folders_above(&previous).next()
                || file_name(path) == file_name(&previous)
        };
        let mut rivals = self
            .project
            .files_where(|path| path != previous && is_akin(path));
        match rivals.find(|rival| self.holds_search_text(&rival.path)) {
            Some(rival) => Choice::Unclear(vec![previous.clone(), rival.path.clone()]),
            None => inherit(Some(&previous)),
        }
    }

    /// After an edit, a word such as `parse` or `Parser.parse` is the title of the next.
    fn takes_lone_word(&self, word: &str, previous: Option<&str>) -> bool {
        let is_bare = word == self.lead_in.sentence.trim();
        is_bare || previous.is_none() || is_blank(&self.block.search)
    }

    /// Such a block fits any file that is new or empty, so only the prose can decide.
    fn choose_for_new_text(&self, stated: Option<&str>, previous: Option<&str>) -> Choice {
        if let Some(path) = stated {
            return Choice::Named(path.to_owned());
        }
        let near = &self.lead_in.near;
        let new: Vec<&Name> = near.iter().filter(|name| !name.exists).collect();
        match (&new[..], &near[..]) {
            (&[only], _) | ([], [only]) if self.is_whole_name(only) => {
                Choice::Named(only.path.clone())
            }
            (_, []) if self.block.whole_lines => inherit(previous),
            _ => Choice::Unclear(self.named_paths()),
        }
    }

    /// "Release notes.md" may be one name. Source files have no spaces in theirs.
    fn is_whole_name(&self, name: &Name) -> bool {
        let may_be_longer = name.is_last_word && !self.lead_in.sentence.ends_with(':');
        name.exists
            || name.is_quoted
            || !may_be_longer
            || sort_of_file(&name.path) == Some(Sort::Source)
    }

    fn choose_by_search_text(&self, stated: Option<&str>, previous: Option<&str>) -> Choice {
        let likely = self.likely_paths(stated, previous);
        let mut holders = self.named_paths();
        holders.extend(stated.or(previous).map(|path| self.full_path(path)));
        holders.sort();
        holders.dedup();
        holders.retain(|path| self.holds_search_text(path));
        let mut likely_holders = holders.clone();
        likely_holders.retain(|path| likely.contains(path));

        let takes_likelier = !self.purpose.refuses_doubts();
        let is_unstated = stated.is_none() && self.spoken_of().is_empty();
        match (&likely_holders[..], &holders[..]) {
            ([only], [_]) => Choice::Named(only.clone()),
            ([only], _) if takes_likelier || self.is_caption_of(only) => {
                Choice::Named(only.clone())
            }
            ([], [only]) if takes_likelier || is_unstated => Choice::Named(only.clone()),
            // The block may build on earlier ones. If not, the engine says what it cannot find.
            ([], _) if likely.len() == 1 => Choice::Named(likely[0].clone()),
            ([], []) => Choice::Unclear(self.named_paths()),
            _ => Choice::Unclear(holders),
        }
    }

    fn likely_paths(&self, stated: Option<&str>, previous: Option<&str>) -> Vec<String> {
        let spoken_of = self.spoken_of();
        if stated.is_none() && !spoken_of.is_empty() {
            return spoken_of;
        }
        Vec::from_iter(stated.or(previous).map(|path| self.full_path(path)))
    }

    fn spoken_of(&self) -> Vec<String> {
        let names = self.lead_in.near.iter().filter(|name| !name.is_in_remark);
        names.map(|name| name.path.clone()).collect()
    }

    fn named_paths(&self) -> Vec<String> {
        let names = self.lead_in.near.iter().chain(&self.lead_in.far);
        names.map(|name| name.path.clone()).collect()
    }

    fn full_path(&self, path: &str) -> String {
        let file = self.project.find(path);
        file.map_or(path.to_owned(), |file| file.path.clone())
    }

    /// As in "Now change `b.py`:".
    fn is_caption_of(&self, path: &str) -> bool {
        matches!(&self.lead_in.near[..], [only] if only.is_last_word && only.path == path)
    }

    /// The same search text is not meant for one file twice in a row.
    fn holds_search_text(&self, path: &str) -> bool {
        let Some(file) = self.project.at(path) else {
            return false;
        };
        let was_just_searched = self.earlier.last().is_some_and(|edit| {
            let is_same = |block: &Block| block.search == self.block.search;
            matches!(&edit.action, Action::Replace(block) if is_same(block))
                && self.full_path(&edit.path) == path
        });
        !was_just_searched && file.outline().holds(&Outline::of(&self.block.search))
    }
}

fn inherit(previous: Option<&str>) -> Choice {
    previous.map_or(Choice::Unnamed, |path| Choice::Inherited(path.to_owned()))
}
