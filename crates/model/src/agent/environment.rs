//! The variables that could lead an agent to a run's answers or to its seed.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// They say where and how repobench was started.
const OF_THE_CALLER: [&str; 7] = [
    "PWD",
    "OLDPWD",
    "_",
    "SUDO_COMMAND",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
];
/// No agent runs without them.
const NEEDED: [&str; 6] = ["PATH", "HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP"];

/// The names to withhold. Those of the user's own are named on stderr.
pub fn telltales(run_folder: &Path) -> Vec<OsString> {
    let mut places = Vec::from_iter(run_folder.parent().map(Path::to_owned));
    places.extend(env::current_dir().and_then(|here| here.canonicalize()));
    let mut own = Vec::new();
    for (name, value) in env::vars_os() {
        let shown = name.to_string_lossy();
        if !OF_THE_CALLER.contains(&&*shown)
            && !NEEDED.contains(&&*shown)
            && (names_a_seed(&shown, &value.to_string_lossy())
                || leads_to(Path::new(&value), run_folder, &places))
        {
            own.push(name);
        }
    }
    if !own.is_empty() {
        let names = own.join(", ".as_ref());
        eprintln!(
            "note: these variables could lead to the answers, so the agent does not get them: {}",
            names.display()
        );
    }
    own.extend(OF_THE_CALLER.map(OsString::from));
    own
}

/// `PYTHONHASHSEED` and its like are about another seed.
fn names_a_seed(name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    name.split('_')
        .any(|word| word == "SEED" || word == "SEEDS")
        || value.contains("--seed")
}

/// `places` are the folders from which one look finds the run.
fn leads_to(value: &Path, run_folder: &Path, places: &[PathBuf]) -> bool {
    let names_it = value
        .to_string_lossy()
        .contains(&*run_folder.to_string_lossy());
    let is_near = |path: PathBuf| path.starts_with(run_folder) || places.contains(&path);
    names_it || value.canonicalize().is_ok_and(is_near)
}
