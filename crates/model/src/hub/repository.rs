//! The name of a repository on the hub, at one revision.

use anyhow::{Result, ensure};

#[derive(Clone, Copy)]
pub enum Kind {
    Model,
    Dataset,
}

pub struct Repository<'a> {
    pub kind: Kind,
    /// `owner/name`, or a bare name.
    pub id: &'a str,
    pub revision: &'a str,
}

impl<'a> Repository<'a> {
    pub fn new(kind: Kind, id: &'a str, revision: &'a str) -> Result<Self> {
        check_path(id)?;
        check_path(revision)?;
        Ok(Self { kind, id, revision })
    }

    /// As the API and the cache spell its kind.
    pub fn plural(&self) -> &'static str {
        match self.kind {
            Kind::Model => "models",
            Kind::Dataset => "datasets",
        }
    }
}

/// Names come from users and from the server, and each becomes part of a path in the cache.
pub fn check_path(name: &str) -> Result<()> {
    let is_plain = name.split('/').all(is_plain_part);
    ensure!(is_plain, "{name:?} is not a name on the hub");
    Ok(())
}

fn is_plain_part(part: &str) -> bool {
    let names_folder_or_drive = cfg!(windows) && part.contains(['\\', ':']);
    !["", ".", ".."].contains(&part) && !names_folder_or_drive
}
