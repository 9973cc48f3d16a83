//! The two ends of a coding agent's turn: teach a model a format, and apply its reply to a folder.
//!
//! ```sh
//! cargo run -p repobench-patch --example apply_reply > instructions.md
//! cargo run -p repobench-patch --example apply_reply -- path/to/project < reply.md
//! ```

use std::path::Path;
use std::process::ExitCode;
use std::{env, io};

use repobench_patch::{Format, Root};

const FORMAT: Format = Format::SearchReplace;

fn main() -> io::Result<ExitCode> {
    let Some(folder) = env::args_os().nth(1) else {
        // These go in the prompt, with the files and the request.
        print!("{}", FORMAT.instructions());
        return Ok(ExitCode::SUCCESS);
    };
    let root = Root::open(Path::new(&folder))?;
    let reply = io::read_to_string(io::stdin())?;
    match root.apply(&reply, Some(FORMAT)) {
        Ok(patched) => {
            print!("{}", patched.diff());
            Ok(ExitCode::SUCCESS)
        }
        Err(refusal) => {
            // An agent sends this to the model as its next message.
            println!("Your edits were not applied.\n{}", refusal.message);
            Ok(ExitCode::FAILURE)
        }
    }
}
