//! Opens the folder that `apply`, `pack` and `mcp` are confined to.

use std::path::Path;

use anyhow::{Context, Result};
use repobench_patch::Root;

pub fn open_root(folder: &Path) -> Result<Root> {
    Root::open(folder).with_context(|| format!("cannot open the root {}", folder.display()))
}
