use std::path::PathBuf;

use anyhow::{Context, Result};
use repobench_model::tokens::estimate;
use repobench_patch::{Format, Root};
use repobench_report::counted;

use super::choices::one_of;
use super::{Done, print, tell};
use crate::pack::pack;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  repobench pack src README.md --format search-replace > prompt.md"
)]
pub struct Pack {
    /// Files and folders. In a folder, what .gitignore excludes is left out
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The format that the model is to answer in
    #[arg(long, default_value_t = Format::Xml, value_parser = one_of::<Format>())]
    format: Format,
    /// The folder that the prompt's paths start from [default: this one, or the nearest that holds all paths]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl Pack {
    pub fn execute(self) -> Result<Done> {
        let real = |path: &PathBuf| {
            path.canonicalize()
                .with_context(|| format!("there is no file or folder {}", path.display()))
        };
        let (paths, here) = (
            self.paths.iter().map(real).collect::<Result<Vec<_>>>()?,
            real(&PathBuf::from("."))?,
        );
        let holds_all = |folder: &&std::path::Path| {
            folder.is_dir() && paths.iter().all(|path| path.starts_with(folder))
        };
        let folder = self
            .root
            .as_deref()
            .or_else(|| {
                std::iter::once(here.as_path())
                    .chain(paths[0].ancestors())
                    .find(holds_all)
            })
            .unwrap_or(&here);
        let root = Root::open(folder)
            .with_context(|| format!("cannot open the root {}", folder.display()))?;
        let packed = pack(&root, &paths, self.format)?;
        print(&packed.prompt)?;
        let left_out = [
            (&packed.skipped, "binary, not UTF-8 or too large"),
            (&packed.withheld, "likely to hold keys, unless named"),
        ];
        for (names, why) in left_out.into_iter().filter(|(names, _)| !names.is_empty()) {
            tell(&format!(
                "skipped {} ({why}): {}",
                counted(names.len(), "file"),
                names[..names.len().min(10)].join(", ")
            ));
        }
        tell(&format!(
            "{} under {}, {} tokens (GPT-4's tokenizer)",
            counted(packed.files.len(), "file"),
            root.folder().display(),
            estimate(&packed.prompt)
        ));
        Ok(true)
    }
}
