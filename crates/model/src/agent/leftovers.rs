//! Which of the new files in an agent's folder count. All others are leftovers.

use std::collections::BTreeMap;
use std::path::Path;

/// Where the six languages' tools put caches, dependencies and build output.
const BUILD_FOLDERS: [&str; 9] = [
    "__pycache__",
    "bin",
    "build",
    "dist",
    "node_modules",
    "out",
    "target",
    "vendor",
    "venv",
];
const SOURCE_EXTENSIONS: [&str; 11] = [
    "go", "java", "py", "rs", "swift", "ts", "tsx", "js", "jsx", "mjs", "cjs",
];
/// What TypeScript's compiler writes beside `NAME.ts`.
const COMPILED_ENDINGS: [&str; 2] = [".d.ts", ".js"];

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

pub fn is_build_folder(name: &str) -> bool {
    BUILD_FOLDERS.contains(&name)
}

/// `path` is new, and `files` are the task's.
pub fn is_new_source(path: &str, files: &BTreeMap<String, String>) -> bool {
    let extension = Path::new(path).extension().unwrap_or_default();
    let is_source = SOURCE_EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known));
    is_source && !is_compiled(path, files)
}

fn is_compiled(path: &str, files: &BTreeMap<String, String>) -> bool {
    let mut stems = COMPILED_ENDINGS
        .iter()
        .filter_map(|ending| path.strip_suffix(ending));
    stems.any(|stem| files.contains_key(&format!("{stem}.ts")))
}
