//! The patch engine as an MCP server, confined to one folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use repobench_common::names::one_of;
use repobench_model::block_on;
use repobench_patch::internal::{Workspace, edits_from_value};
use repobench_patch::{Format, Reason, Refusal, Root};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::output::Status;
use super::root::open_root;
use crate::applying::{self, Outcome};
use crate::pack::pack;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench mcp --root path/to/project")]
pub struct Mcp {
    /// The project's folder. Nothing outside it is read or written
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
}

impl Mcp {
    pub fn execute(self) -> Result<Status> {
        block_on(serve(open_root(&self.root)?))?;
        Ok(Status::Done)
    }
}

async fn serve(root: Root) -> Result<()> {
    let tools = Tools {
        root: Arc::new(root),
    };
    let service = tools.serve(rmcp::transport::stdio()).await?;
    service.waiting().await?;
    Ok(())
}

/// Arguments that a tool does not have. Callers may count on their being passed over.
type Unknown = BTreeMap<String, Value>;

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[schemars(crate = "rmcp::schemars", inline)]
struct Replacement {
    /// The text to find. It must occur once, unless `all` is set.
    search: String,
    /// The text to put in its place.
    replace: String,
    /// Replace every occurrence.
    #[serde(default)]
    all: bool,
    #[serde(flatten, skip_serializing)]
    #[schemars(skip)]
    unknown: Unknown,
}

#[derive(Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[schemars(crate = "rmcp::schemars", inline)]
#[serde(rename_all = "lowercase")]
enum OnMissing {
    #[default]
    Error,
    Create,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct ApplyEdits {
    /// The file, relative to the project's root.
    path: String,
    /// The file's entire new text.
    rewrite: Option<String>,
    /// The text to find. It must occur once, unless `all` is set.
    search: Option<String>,
    /// The text to put in place of `search`.
    replace: Option<String>,
    /// Replace every occurrence of `search`.
    #[serde(default)]
    all: bool,
    /// Several replacements, which are applied all or not at all.
    edits: Option<Vec<Replacement>>,
    /// Include the diff in the result.
    #[serde(default)]
    verbose: bool,
    /// Whether a file that does not exist is an error, or is created.
    #[serde(default)]
    on_missing: OnMissing,
    /// Write nothing, and include the diff in the result.
    #[serde(default)]
    dry_run: bool,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

impl ApplyEdits {
    fn unknown_names(&self) -> Vec<&str> {
        let in_edits = self
            .edits
            .iter()
            .flatten()
            .flat_map(|edit| edit.unknown.keys());
        self.unknown
            .keys()
            .chain(in_edits)
            .map(String::as_str)
            .collect()
    }
}

#[derive(Deserialize, schemars::JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(deny_unknown_fields)]
struct ApplyReply {
    /// A model's whole reply, with any prose round its edits.
    reply: String,
    #[schemars(
        description = "xml, search-replace, udiff, patch, json, selectors or whole. \
                              By default, it is detected."
    )]
    format: Option<String>,
    /// Write nothing, and include the diff in the result.
    #[serde(default)]
    dry_run: bool,
    /// Include the diff in the result.
    #[serde(default)]
    verbose: bool,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct PackFiles {
    /// Files and folders, relative to the project's root. By default, all of it.
    #[serde(default)]
    paths: Vec<PathBuf>,
    #[schemars(
        description = "The edit format to teach: xml (the default), search-replace, \
                              udiff, patch, json, selectors or whole."
    )]
    format: Option<String>,
    /// Patterns to leave out, written as in .gitignore.
    #[serde(default)]
    exclude: Vec<String>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

#[derive(Clone)]
struct Tools {
    root: Arc<Root>,
}

fn apply_edits(root: &Root, call: &ApplyEdits) -> Result<Outcome, Refusal> {
    let path = &call.path;
    let edits = edits_from_value(json!({
        "path": path,
        "rewrite": call.rewrite,
        "search": call.search,
        "replace": call.replace,
        "all": call.all,
        "edits": call.edits,
    }))?;
    if edits.is_empty() {
        return Err(Reason::NoEdits.because("`edits` is empty."));
    }
    let locked = root.lock()?;
    if call.on_missing == OnMissing::Error && root.read(&root.resolve(path)?)?.is_none() {
        return Err(Reason::NoSuchFile.because(format!(
            "There is no file {path}. To make one, set on_missing to \"create\"."
        )));
    }
    applying::write(locked, root.plan(&edits)?, call.dry_run)
}

fn result_of(outcome: &Outcome, dry_run: bool, verbose: bool) -> Value {
    json!({
        "applied": true,
        "edits": outcome.patched.edits,
        "warnings": outcome.warnings,
        "diff": (verbose || dry_run).then_some(&outcome.diff),
        "dry_run": dry_run,
    })
}

fn note_on_unknown(names: &[&str]) -> Option<String> {
    let list = names.join("`, `");
    (!names.is_empty()).then(|| format!("Unknown arguments were ignored: `{list}`."))
}

fn with_note(text: String, note: Option<&str>) -> String {
    match note {
        Some(note) => format!("{text}\n{note}"),
        None => text,
    }
}

fn format_named(name: Option<&str>) -> Result<Option<Format>, String> {
    name.map(one_of).transpose()
}

#[tool_router]
impl Tools {
    #[tool(
        description = "Edit one file. Give exactly one of: `rewrite`; `search` with \
                          `replace`; or `edits`. A search that is missing or ambiguous changes \
                          nothing, and the error shows the closest text."
    )]
    fn apply_edits(&self, Parameters(call): Parameters<ApplyEdits>) -> Result<String, String> {
        let note = note_on_unknown(&call.unknown_names());
        let mut outcome = apply_edits(&self.root, &call)
            .map_err(|refusal| with_note(refusal.to_string(), note.as_deref()))?;
        outcome.warnings.extend(note);
        Ok(result_of(&outcome, call.dry_run, call.verbose).to_string())
    }

    #[tool(
        description = "Apply a whole reply, in any edit format and to any number of files. \
                          Every edit is applied, or none is and the error names the part to mend."
    )]
    fn apply_reply(&self, Parameters(call): Parameters<ApplyReply>) -> Result<String, String> {
        let named = format_named(call.format.as_deref())?;
        let (format, outcome) = applying::apply_reply(&self.root, &call.reply, named, call.dry_run)
            .map_err(|refusal| refusal.to_string())?;
        let mut result = result_of(&outcome, call.dry_run, call.verbose);
        result["format"] = json!(format);
        Ok(result.to_string())
    }

    #[tool(
        description = "Read files and folders as one prompt, with a file tree and the \
                          instructions of an edit format. Ignored and binary files are left out."
    )]
    fn pack(&self, Parameters(call): Parameters<PackFiles>) -> Result<String, String> {
        let format = format_named(call.format.as_deref())?.unwrap_or_default();
        let note = note_on_unknown(&Vec::from_iter(call.unknown.keys().map(String::as_str)));
        let mut paths = call.paths;
        if paths.is_empty() {
            paths.push(PathBuf::from("."));
        }
        let _locked = self.root.lock().map_err(|refusal| refusal.to_string())?;
        match pack(&self.root, &paths, &call.exclude, format) {
            Ok(packed) => Ok(with_note(packed.prompt, note.as_deref())),
            Err(error) => Err(with_note(format!("{error:#}"), note.as_deref())),
        }
    }
}

#[tool_handler(
    name = "repobench",
    instructions = "Reads and edits the files of one project. An edit is never placed by guessing."
)]
impl ServerHandler for Tools {}
