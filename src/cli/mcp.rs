//! The patch engine as an MCP server, confined to one folder.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use repobench_common::names::one_of;
use repobench_model::block_on;
use repobench_patch::internal::{Review, Workspace, edits_from_value};
use repobench_patch::{Reason, Refusal, Root};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::output::Status;
use super::root::open_root;
use crate::pack::pack;
use crate::warnings::warnings;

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
        root: Arc::new(Mutex::new(root)),
    };
    let service = tools.serve(rmcp::transport::stdio()).await?;
    service.waiting().await?;
    Ok(())
}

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
}

#[derive(Clone)]
struct Tools {
    /// The lock keeps two calls from editing one file at once.
    root: Arc<Mutex<Root>>,
}

fn apply_edits(root: &Root, call: &ApplyEdits) -> Result<String, Refusal> {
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
    if call.on_missing == OnMissing::Error && root.read(&root.resolve(path)?)?.is_none() {
        return Err(Reason::NoSuchFile.because(format!(
            "There is no file {path}. To make one, set on_missing to \"create\"."
        )));
    }
    let patched = root.plan(&edits)?;
    root.write(&patched)?;
    let review = Review::of(&patched);
    let result = json!({
        "applied": true,
        "edits": patched.edits,
        "warnings": warnings(&review),
        "diff": call.verbose.then(|| review.diff()),
    });
    Ok(result.to_string())
}

#[tool_router]
impl Tools {
    #[tool(
        description = "Edit one file. Give exactly one of: `rewrite`; `search` with \
                          `replace`; or `edits`. A search that is missing or ambiguous changes \
                          nothing, and the error shows the closest text."
    )]
    fn apply_edits(&self, Parameters(call): Parameters<ApplyEdits>) -> Result<String, String> {
        apply_edits(&self.lock_root(), &call).map_err(|refusal| refusal.to_string())
    }

    #[tool(
        description = "Read files and folders as one prompt, with a file tree and the \
                          instructions of an edit format. Ignored and binary files are left out."
    )]
    fn pack(&self, Parameters(call): Parameters<PackFiles>) -> Result<String, String> {
        let format = call
            .format
            .as_deref()
            .map(one_of)
            .transpose()?
            .unwrap_or_default();
        let mut paths = call.paths;
        if paths.is_empty() {
            paths.push(PathBuf::from("."));
        }
        match pack(&self.lock_root(), &paths, format) {
            Ok(packed) => Ok(packed.prompt),
            Err(error) => Err(format!("{error:#}")),
        }
    }

    fn lock_root(&self) -> MutexGuard<'_, Root> {
        self.root.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[tool_handler(
    name = "repobench",
    instructions = "Reads and edits the files of one project. An edit is never placed by guessing."
)]
impl ServerHandler for Tools {}
