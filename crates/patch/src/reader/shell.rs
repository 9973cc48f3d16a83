//! Recognises shell commands that edit the project. They are never run.

use super::project::Project;
use crate::file_types::{Sort, sort_of_file};

/// Whether a command writes a file's text, or removes, moves or changes one of the project's files.
pub fn edits_project(commands: &str, project: &Project) -> bool {
    let mut commands = commands.split(['\n', ';', '&', '|']);
    commands.any(|command| is_edit(command.trim_start_matches(['$', ' ']), project))
}

fn is_edit(command: &str, project: &Project) -> bool {
    let words = command.split_whitespace();
    let words: Vec<&str> = words.map(|word| word.trim_matches(['"', '\''])).collect();
    let is_file = |word: &&str| project.at(word).is_some();
    match words[..] {
        ["rm" | "mv", ref files @ ..] | ["git", "rm" | "mv", ref files @ ..] => {
            files.iter().any(is_file)
        }
        ["sed" | "perl", ref rest @ ..] => {
            let in_place = |word: &&str| word.starts_with("-i") || word.starts_with("-pi");
            rest.iter().any(in_place) && rest.iter().any(is_file)
        }
        ["touch", ref files @ ..] => files
            .iter()
            .any(|file| sort_of_file(file) == Some(Sort::Source)),
        ["cat" | "tee", ..] if command.contains("<<") => true,
        ["cat" | "echo" | "printf", .., ">" | ">>", file] => !file.starts_with(['/', '~']),
        _ => false,
    }
}

/// After such a command, a path means another file.
pub fn enters_folder(command: &str, project: &Project) -> bool {
    let folder = command.trim_start().strip_prefix("cd ");
    let folder = folder.and_then(|rest| rest.split([' ', ';']).next());
    folder.is_some_and(|folder| project.has_folder(folder))
}
