//! What a reply asks for: its edits, each with its file, and the asides that are left over.

use super::aside::{Aside, Shape};
use super::block_file::{self, Choice};
use super::excerpt::{Outline, is_excerpt};
use super::lead_in::LeadIn;
use super::listing::{self, Doubt};
use super::mentions::{files_spoken_of, note_on_unedited};
use super::outcome::Outcome;
use super::parts::{Kind, Listing, ListingEnd, Part};
use super::project::Project;
use super::reply::answer_of;
use super::split::split;
use crate::edit::{Action, Block, Edit};
use crate::engine;
use crate::formats::faults::{cut_off, malformed_at};
use crate::formats::format::Format;
use crate::formats::marked::stops_in_a_marker;
use crate::formats::source::{Content, Source};
use crate::limits::{MAX_EDITS, over_limit};
use crate::patched::Patched;
use crate::purpose::Purpose;
use crate::refusal::{Reason, Refusal};
use crate::text::is_blank;
use crate::workspace::Workspace;

#[doc(hidden)]
pub struct Request<'a> {
    /// The format that the reply was read in.
    pub format: Format,
    pub edits: Vec<Edit>,
    asides: Vec<Aside>,
    /// The files that its prose names.
    spoken_of: Vec<String>,
    /// Why a text that is given whole may be only a part of its file.
    doubts: Vec<Doubt>,
    workspace: &'a dyn Workspace,
    project: Project<'a>,
    purpose: Purpose<'a>,
}

impl<'a> Request<'a> {
    /// Without a `named` format, the reply's first edit decides.
    pub fn read(
        workspace: &'a dyn Workspace,
        reply: &str,
        named: Option<Format>,
        purpose: Purpose<'a>,
    ) -> Result<Self, Refusal> {
        let answer = answer_of(reply)?;
        let source = Source::new(&answer, reply);
        let project = Project::new(workspace);
        let split = split(&source, named, &project);
        if split.parts.len() > MAX_EDITS {
            return Err(over_limit(MAX_EDITS, "edits"));
        }
        let mut request = Self {
            format: named.unwrap_or_else(|| detect(&split.parts)),
            edits: Vec::new(),
            asides: Vec::new(),
            spoken_of: Vec::new(),
            doubts: Vec::new(),
            workspace,
            project,
            purpose,
        };
        if purpose.refuses_doubts() {
            request.spoken_of = files_spoken_of(&split.prose, &request.project);
        }
        for part in split.parts {
            request.take(part, &source, named.is_some())?;
        }
        if request.edits.is_empty() {
            return Err(request.no_edits(named));
        }
        if stops_in_a_marker(request.format, &source.lines[split.end..]) {
            return Err(cut_off("the opening of an edit"));
        }
        if request.edits.len() > MAX_EDITS {
            return Err(over_limit(MAX_EDITS, "edits"));
        }
        if named.is_none() && request.edits.iter().all(uses_selectors) {
            request.format = Format::Selectors;
        }
        Ok(request)
    }

    /// Works out what the edits make of the project. It writes nothing.
    pub fn plan(mut self) -> Result<Patched, Refusal> {
        let mut patched = engine::apply(self.workspace, &self.edits, self.purpose)?;
        let further_edits = self.outcome(&patched).take_further_edits(&self.asides);
        if !further_edits.is_empty() {
            self.edits.extend(further_edits);
            patched = engine::apply(self.workspace, &self.edits, self.purpose)?;
        }
        patched.notes = self.outcome(&patched).check(&self.asides)?;
        for doubt in self.doubts {
            patched.notes.push(doubt.into_note()?);
        }
        patched
            .notes
            .extend(note_on_unedited(&self.spoken_of, &patched));
        patched.removes_empty_folders = self.format == Format::Udiff;
        Ok(patched)
    }

    fn outcome<'r>(&'r self, patched: &'r Patched) -> Outcome<'r> {
        Outcome::new(patched, &self.project, self.format, self.purpose)
    }

    fn is_own(&self, format: Format) -> bool {
        format == self.format || (format, self.format) == (Format::Xml, Format::Selectors)
    }

    fn take(&mut self, part: Part, source: &Source, is_named: bool) -> Result<(), Refusal> {
        let line = part.line;
        let above = &source.lines[part.lead_in];
        let shape = match part.kind {
            Kind::Edits(format, Content::Edits(edits)) if self.is_own(format) => {
                self.edits.extend(edits);
                return Ok(());
            }
            Kind::Edits(format, Content::Edits(edits)) => Shape::Foreign(format, edits),
            Kind::Edits(format, Content::Blocks(blocks)) => {
                return self.take_blocks(format, blocks, line, above);
            }
            Kind::Broken(format, refusal) if self.is_own(format) => return Err(refusal),
            Kind::Broken(..) => Shape::Stray(source.lines[line].to_owned()),
            Kind::Stray(text) => Shape::Stray(text),
            Kind::Listing(listing) => return self.take_listing(listing, line, above, is_named),
        };
        self.set_aside(line, Vec::new(), shape);
        Ok(())
    }

    fn set_aside(&mut self, line: usize, files: Vec<String>, shape: Shape) {
        self.asides.push(Aside { line, files, shape });
    }

    fn lead_in<'l>(&self, above: &[&'l str], line: usize) -> Result<LeadIn<'l>, Refusal> {
        let lead_in = LeadIn::read(above, &self.project);
        match (lead_in.path_line, &lead_in.in_folder) {
            (Some(stated), Some(other)) if self.purpose.refuses_doubts() => {
                Err(unclear_file(line, &[stated.path.to_owned(), other.clone()]))
            }
            _ => Ok(lead_in),
        }
    }

    fn take_blocks(
        &mut self,
        format: Format,
        blocks: Vec<Block>,
        line: usize,
        above: &[&str],
    ) -> Result<(), Refusal> {
        let lead_in = self.lead_in(above, line)?;
        let question = block_file::Question {
            block: &blocks[0],
            lead_in: &lead_in,
            earlier: &self.edits,
            project: &self.project,
            purpose: self.purpose,
        };
        let is_own = self.is_own(format);
        let is_diff = format == Format::Udiff;
        match question.choose() {
            // Hunks with no path may go on with the file above, or sum up what was done.
            Choice::Inherited(path) if is_diff => {
                let file = is_own.then_some(path);
                self.set_aside(line, Vec::new(), Shape::Hunks { blocks, file });
            }
            Choice::Named(path) | Choice::Inherited(path) if is_own => {
                self.edits.extend(Edit::replacing(&path, blocks));
            }
            Choice::Named(path) | Choice::Inherited(path) => {
                let edits = Edit::replacing(&path, blocks);
                self.set_aside(line, Vec::new(), Shape::Foreign(format, edits));
            }
            Choice::Unnamed if is_own && !is_diff => {
                return Err(malformed_at(
                    line,
                    "no file's path stands above this block.",
                ));
            }
            Choice::Unclear(paths) if is_own && !is_diff => return Err(unclear_file(line, &paths)),
            Choice::Unnamed | Choice::Unclear(_) => {
                self.set_aside(line, Vec::new(), Shape::Hunks { blocks, file: None });
            }
        }
        Ok(())
    }

    fn take_listing(
        &mut self,
        listing: Listing,
        line: usize,
        above: &[&str],
        format_is_named: bool,
    ) -> Result<(), Refusal> {
        let lead_in = self.lead_in(above, line)?;
        let is_cut_off = listing.end == ListingEnd::Missing;
        let starts_an_edit = self.format == Format::Whole || listing.text.lines().count() <= 1;
        if let Some(line) = lead_in
            .direct_path()
            .filter(|_| is_cut_off && starts_an_edit)
        {
            return Err(cut_off(line.path));
        }
        if self.format == Format::Whole {
            let question = listing::Question {
                listing: &listing,
                lead_in: &lead_in,
                format_is_named,
                project: &self.project,
                purpose: self.purpose,
            };
            match question.file()? {
                Some(path) if is_cut_off => return Err(cut_off(&path)),
                Some(path) => {
                    let doubt = question.doubt_about(&path);
                    self.take_file(&path, listing.text, line)?;
                    self.doubts.extend(doubt);
                    return Ok(());
                }
                None if self.may_continue_file(&listing, above) => return Err(unclear_end()),
                None => self.check_not_a_sequel(&listing, &lead_in, line)?,
            }
        }
        let mut files = lead_in.subjects();
        files.extend(
            lead_in
                .lone_word()
                .filter(|word| word.contains('.'))
                .map(str::to_owned),
        );
        // What stands below a quote of a file may be its new version.
        let mut named_above = Vec::from_iter(lead_in.far.iter().map(|name| name.path.clone()));
        named_above.extend(
            self.asides
                .last()
                .into_iter()
                .flat_map(|aside| aside.files.clone()),
        );
        let shape = Shape::of_listing(listing, named_above);
        self.set_aside(line, files, shape);
        Ok(())
    }

    /// A file may be shown as it was before it is given anew. Two new versions are never merged.
    fn take_file(&mut self, path: &str, text: String, line: usize) -> Result<(), Refusal> {
        let name = self.project.name_of(path);
        let earlier = self.edits.iter().position(|edit| edit.path == name);
        if let Some(earlier) = earlier
            && let Action::Rewrite(first) = self.edits.remove(earlier).action
            && first != text
            && !self.quotes(&name, &first)
        {
            return Err(listed_twice(line, path));
        }
        if earlier.is_some() {
            // Those were about the quote.
            self.doubts.retain(|doubt| doubt.path != path);
        }
        self.edits.push(Edit::new(&name, Action::Rewrite(text)));
        Ok(())
    }

    /// As under "a.py (continued)". The old file may hold that text, and the new one would lack it.
    fn check_not_a_sequel(
        &self,
        listing: &Listing,
        lead_in: &LeadIn,
        line: usize,
    ) -> Result<(), Refusal> {
        let Some(path) = lead_in
            .direct_path()
            .map(|line| self.project.name_of(line.path))
        else {
            return Ok(());
        };
        let lacks_it = |edit: &Edit| {
            edit.path == path
                && matches!(&edit.action, Action::Rewrite(text) if !is_excerpt(&listing.text, &[&Outline::of(text)]))
        };
        let is_sequel = self.edits.iter().any(lacks_it) && self.quotes(&path, &listing.text);
        if is_sequel && self.purpose.refuses_doubts() {
            return Err(listed_twice(line, &path));
        }
        Ok(())
    }

    fn quotes(&self, path: &str, text: &str) -> bool {
        let file = self.project.at(path);
        file.is_some_and(|file| is_excerpt(text, &[file.outline()]))
    }

    /// A file that holds a bare fence seems to end there, and its rest to be prose and listings.
    fn may_continue_file(&self, listing: &Listing, above: &[&str]) -> bool {
        let touches_above = above.first().is_some_and(|line| !is_blank(line));
        let is_bare_fence = listing.label.is_empty() && listing.end != ListingEnd::Dedent;
        let is_suspect = listing.end == ListingEnd::Missing || (touches_above && is_bare_fence);
        is_suspect && !self.edits.is_empty()
    }

    fn no_edits(&self, named: Option<Format>) -> Refusal {
        let mut reasons = self
            .asides
            .iter()
            .filter_map(|aside| aside.in_place_of_edits(named));
        let plain = || Reason::NoEdits.because("The reply holds no edits.");
        reasons.next().unwrap_or_else(plain)
    }
}

/// The format of the first edit that can be read and has a file, or else of the first marker.
fn detect(parts: &[Part]) -> Format {
    let mut formats = parts.iter().filter_map(|part| match &part.kind {
        Kind::Edits(Format::Udiff, Content::Blocks(_)) => None,
        Kind::Edits(format, _) | Kind::Broken(format, _) => Some(*format),
        Kind::Listing(_) | Kind::Stray(_) => None,
    });
    let has_hunks = || {
        parts
            .iter()
            .any(|part| matches!(part.kind, Kind::Edits(..)))
    };
    match formats.next() {
        Some(format) => format,
        None if has_hunks() => Format::Udiff,
        None => Format::Whole,
    }
}

fn uses_selectors(edit: &Edit) -> bool {
    matches!(&edit.action, Action::Replace(block) if block.through.is_some())
}

fn unclear_file(line: usize, paths: &[String]) -> Refusal {
    Reason::Ambiguous.because(format!(
        "Line {} of the reply: it is unclear whether this edit is for {}. \
         Put the path on a line of its own.",
        line + 1,
        paths.join(" or ")
    ))
}

fn unclear_end() -> Refusal {
    Reason::Malformed.because(
        "It is unclear where a file ends. Fence a file that holds fences with more backticks.",
    )
}

fn listed_twice(line: usize, path: &str) -> Refusal {
    Reason::Overlap.because(format!(
        "Line {} of the reply: {path} is listed a second time. List each file once.",
        line + 1
    ))
}
