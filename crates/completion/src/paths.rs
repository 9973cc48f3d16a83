//! Paths below a repository's root, with `/` between their parts.

use std::collections::BTreeSet;

/// The repository's own folder.
pub const ROOT: &str = "";

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(ROOT, |(folder, _)| folder)
}

pub fn last_part(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn join(folder: &str, name: &str) -> String {
    if folder == ROOT {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

/// Where `relative` leads from `folder`. `None` outside the repository.
pub fn follow(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// The folder itself and those round it, innermost first.
pub fn outwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |&folder| {
        (folder != ROOT).then(|| parent(folder))
    })
}

/// Every folder that holds one of the files, at any depth.
pub fn folders_of<'a>(files: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    files.flat_map(|file| outwards(parent(file))).collect()
}

pub fn count_shared_parts(path: &str, other: &str) -> usize {
    let pairs = path.split('/').zip(other.split('/'));
    pairs.take_while(|(part, other)| part == other).count()
}
