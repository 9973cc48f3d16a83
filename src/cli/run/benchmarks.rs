//! The benchmarks that can be run.

use anyhow::Result;

use super::edit::RunEdit;
use super::lines::{LineOptions, RunPipeline};
use super::reach::RunReach;
use super::retrieval::RunRetrieve;
use crate::cli::output::Status;

const EDIT_EXAMPLES: &str = "\
Examples:
  repobench run edit --quick
  repobench run edit --model openai-compatible/NAME --base-url http://127.0.0.1:8080/v1
  repobench run edit --model anthropic/NAME,google/NAME --seeds 0..5 --format xml,udiff
  repobench run edit --model anthropic/NAME --tools str-replace --from path/to/repo --fail-under 80
  repobench run edit --model agent/claude-code --command 'claude -p --permission-mode acceptEdits'";

const REACH_EXAMPLES: &str = "\
Examples:
  repobench run reach --model control/slip-0.01
  repobench run reach --model anthropic/NAME --effort high --max-output-tokens 64000 --dry-run
  repobench run reach --model ollama/NAME --steps 16,64 --seeds 0..10";

const RETRIEVE_EXAMPLE: &str = "\
Example:
  repobench run retrieve --data path/to/repo --retriever usage";

const COMPLETE_EXAMPLE: &str = "\
Example:
  repobench run complete --data hf://tianyang/repobench_python_v1.1 --preset official \\
    --model openai-compatible/NAME --base-url URL --api completions --export predictions";

const PIPELINE_EXAMPLE: &str = "\
Example:
  repobench run pipeline --data path/to/repo --retriever usage --model ollama/NAME";

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Run {
    /// Can it make many exact edits, in a given format, in noisy context?
    #[command(after_help = EDIT_EXAMPLES)]
    Edit(RunEdit),
    /// How long a chain of trivial steps, each dependent on all before it, can it follow?
    #[command(after_help = REACH_EXAMPLES)]
    Reach(RunReach),
    /// Which snippet from another file does the next line need?
    #[command(after_help = RETRIEVE_EXAMPLE)]
    Retrieve(RunRetrieve),
    /// What is the next line, given the cross-file snippets?
    #[command(after_help = COMPLETE_EXAMPLE)]
    Complete(LineOptions),
    /// Retrieve, then complete
    #[command(after_help = PIPELINE_EXAMPLE)]
    Pipeline(RunPipeline),
}

impl Run {
    pub fn execute(self) -> Result<Status> {
        match self {
            Self::Edit(run) => run.execute(),
            Self::Reach(run) => run.execute(),
            Self::Retrieve(run) => run.execute(),
            Self::Complete(options) => options.complete(),
            Self::Pipeline(run) => run.execute(),
        }
    }
}
