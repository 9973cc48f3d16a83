//! What `Cargo.toml` says: a package's targets, and its dependencies within the repository.

use std::collections::BTreeMap;
use std::path::Path;

use repobench_syntax::sources::read_text;
use serde_json::Value;

use crate::paths::{follow, join, outwards};

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];
/// The folders in which each file, and each folder's `main.rs`, is a crate.
const TARGET_FOLDERS: [&str; 4] = ["src/bin/", "tests/", "examples/", "benches/"];

pub struct Package {
    pub folder: String,
    pub library_name: String,
    pub library_file: Option<String>,
    named_roots: Vec<String>,
    /// In that edition, the path of a `use` starts at the crate's root.
    pub is_2015: bool,
    pub dependencies: Vec<Dependency>,
}

pub struct Dependency {
    /// As code spells it.
    pub key: String,
    pub is_renamed: bool,
    /// `None` for one from a registry or from git.
    pub folder: Option<String>,
}

/// The packages in these folders, and the manifests that could not be read.
pub fn read_packages<'a>(
    root: &Path,
    folders: impl IntoIterator<Item = &'a str>,
) -> (Vec<Package>, Vec<String>) {
    let mut manifests = BTreeMap::new();
    let mut unreadable = Vec::new();
    for folder in folders {
        let path = join(folder, "Cargo.toml");
        let file = root.join(&path);
        if let Some(manifest) = read_manifest(&file) {
            manifests.insert(folder, manifest);
        } else if file.is_file() {
            unreadable.push(path);
        }
    }
    let package = |(&folder, manifest): (&&str, &Value)| {
        let workspace = outwards(folder)
            .find_map(|outer| Some((outer, manifests.get(outer)?.get("workspace")?)));
        Package::of(
            folder,
            manifest,
            workspace.unwrap_or((folder, &Value::Null)),
        )
    };
    (manifests.iter().filter_map(package).collect(), unreadable)
}

fn read_manifest(file: &Path) -> Option<Value> {
    let manifest: Value = toml::from_str(&read_text(file)?).ok()?;
    (manifest["package"]["name"].is_string() || manifest["workspace"].is_object())
        .then_some(manifest)
}

impl Package {
    /// `workspace` is the folder and the table of the workspace that it inherits from.
    fn of(folder: &str, manifest: &Value, workspace: (&str, &Value)) -> Option<Self> {
        let package = &manifest["package"];
        let name = manifest["lib"]["name"]
            .as_str()
            .or(package["name"].as_str())?;
        let edition = package.get("edition").map(|own| {
            if own.is_object() {
                &workspace.1["package"]["edition"]
            } else {
                own
            }
        });
        let targets = ["bin", "test", "example", "bench"]
            .iter()
            .filter_map(|kind| manifest[kind].as_array())
            .flatten();
        let paths = targets
            .map(|target| &target["path"])
            .chain([&package["build"]]);
        let platforms = manifest["target"]
            .as_object()
            .into_iter()
            .flat_map(|table| table.values());
        let tables = platforms
            .chain([manifest])
            .flat_map(|holder| DEPENDENCY_TABLES.map(|table| &holder[table]));
        Some(Self {
            folder: folder.to_owned(),
            library_name: name.replace('-', "_"),
            library_file: follow(
                folder,
                manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs"),
            ),
            named_roots: paths
                .filter_map(|path| follow(folder, path.as_str()?))
                .collect(),
            is_2015: edition.is_none_or(|edition| edition == "2015"),
            dependencies: (tables.filter_map(Value::as_object).flatten())
                .map(|(key, entry)| Dependency::of(key, (folder, entry), workspace))
                .collect(),
        })
    }

    /// Whether the file is the root of a crate other than the library.
    pub fn has_program_at(&self, path: &str) -> bool {
        let Some(below) = path.strip_prefix(&join(&self.folder, "")) else {
            return false;
        };
        let is_target = |rest: &str| {
            rest.split_once('/')
                .is_none_or(|(_, file)| file == "main.rs")
        };
        matches!(below, "src/main.rs" | "build.rs")
            || TARGET_FOLDERS
                .iter()
                .any(|folder| below.strip_prefix(folder).is_some_and(is_target))
            || self.named_roots.iter().any(|root| root == path)
    }
}

impl Dependency {
    fn of(key: &str, own: (&str, &Value), workspace: (&str, &Value)) -> Self {
        let is_inherited = own.1["workspace"] == true;
        let (folder, entry) = if is_inherited {
            (workspace.0, &workspace.1["dependencies"][key])
        } else {
            own
        };
        Self {
            key: key.replace('-', "_"),
            is_renamed: entry["package"].is_string(),
            folder: entry["path"].as_str().and_then(|path| follow(folder, path)),
        }
    }
}
