//! The tools as a model is told of them, and its calls as the actions that they ask for.

use repobench_common::tools::{APPLY_PATCH, TEXT_EDITOR, Tool, ToolCall, ToolError, Toolset};
use serde::Deserialize;
use serde_json::{Map, Value, json};

pub const VIEW: &str = "view";
const SEARCH: &str = "search";
pub const STR_REPLACE: &str = "str_replace";
const CREATE: &str = "create";
const TEXT_EDITOR_COMMANDS: [&str; 4] = [VIEW, STR_REPLACE, CREATE, "insert"];
const MOST_BYTES_QUOTED: usize = 200;

/// A call that is not carried out.
pub struct Objection {
    pub error: ToolError,
    pub message: String,
}

pub fn objection(error: ToolError, message: impl Into<String>) -> Objection {
    Objection {
        error,
        message: message.into(),
    }
}

/// An unknown argument is refused: `new_string` for `new_str` would otherwise delete text.
#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    View {
        path: String,
        view_range: Option<[i64; 2]>,
    },
    Search {
        pattern: String,
        path: Option<String>,
    },
    StrReplace {
        path: String,
        old_str: String,
        new_str: Option<String>,
    },
    Create {
        path: String,
        file_text: String,
    },
    Insert {
        path: String,
        insert_line: usize,
        #[serde(alias = "new_str")]
        insert_text: String,
    },
    ApplyPatch {
        input: String,
    },
}

impl Action {
    pub fn of(call: &ToolCall, toolset: Toolset) -> Result<Self, Objection> {
        let is_text_editor = call.name == TEXT_EDITOR && toolset == Toolset::StrReplace;
        if !is_text_editor && !names_of(toolset).contains(&call.name.as_str()) {
            let message = format!(
                "There is no tool `{}`. The tools are: {}.",
                start_of(&call.name),
                names_of(toolset).join(", ")
            );
            return Err(objection(ToolError::UnknownTool, message));
        }
        let mut arguments = arguments_of(call)?;
        if call.name == STR_REPLACE && !arguments.contains_key("new_str") {
            return Err(bad_arguments(
                "`new_str` is missing. To delete the text, give an empty one.",
            ));
        }
        if !is_text_editor {
            arguments.insert("command".to_owned(), call.name.as_str().into());
        } else if !is_text_editor_command(arguments.get("command")) {
            let commands = TEXT_EDITOR_COMMANDS.join(", ");
            return Err(bad_arguments(format!(
                "`command` must be one of: {commands}."
            )));
        }
        serde_json::from_value(arguments.into()).map_err(|error| {
            let error = error.to_string();
            bad_arguments(format!(
                "The arguments do not fit the tool: {}.",
                start_of(&error)
            ))
        })
    }
}

fn is_text_editor_command(command: Option<&Value>) -> bool {
    let command = command.and_then(Value::as_str);
    command.is_some_and(|command| TEXT_EDITOR_COMMANDS.contains(&command))
}

/// A null stands for an argument that is left out.
fn arguments_of(call: &ToolCall) -> Result<Map<String, Value>, Objection> {
    let mut arguments: Map<String, Value> =
        serde_json::from_str(&call.arguments).map_err(|error| {
            bad_arguments(format!(
                "The arguments are not a JSON object: {}. They began: {}",
                start_of(&error.to_string()),
                start_of(&call.arguments)
            ))
        })?;
    arguments.retain(|_, value| !value.is_null());
    Ok(arguments)
}

pub fn bad_arguments(message: impl Into<String>) -> Objection {
    objection(ToolError::BadArguments, message)
}

pub fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MOST_BYTES_QUOTED)]
}

fn names_of(toolset: Toolset) -> Vec<&'static str> {
    tools_of(toolset).iter().map(|tool| tool.name).collect()
}

pub fn tools_of(toolset: Toolset) -> Vec<Tool> {
    match toolset {
        Toolset::StrReplace => vec![view(), search(), str_replace(), create()],
        Toolset::ApplyPatch => vec![view(), search(), apply_patch()],
    }
}

fn view() -> Tool {
    let range = json!({
        "type": "array",
        "items": { "type": "integer" },
        "description": "The first and the last line, counted from 1; -1 is the end of the file.",
    });
    Tool {
        name: VIEW,
        description: "Shows a file, or lists the files in a folder. The number and the tab in \
            front of each line are not part of the file.",
        parameters: object(json!({ "path": path(), "view_range": range }), &["path"]),
    }
}

fn search() -> Tool {
    let properties = json!({
        "pattern": text("A regular expression, which is tried on each line."),
        "path": text("The file or folder to search. By default, the whole project."),
    });
    Tool {
        name: SEARCH,
        description: "Lists the first 200 lines that match, each as path:number:text.",
        parameters: object(properties, &["pattern"]),
    }
}

fn str_replace() -> Tool {
    let properties = json!({
        "path": path(),
        "old_str": text("The text to replace, exactly as the file has it now."),
        "new_str": text("The text to put in its place."),
    });
    Tool {
        name: STR_REPLACE,
        description: "Replaces a text that occurs exactly once in a file.",
        parameters: object(properties, &["path", "old_str", "new_str"]),
    }
}

fn create() -> Tool {
    let properties = json!({ "path": path(), "file_text": text("The whole text of the file.") });
    Tool {
        name: CREATE,
        description: "Writes a whole file, in place of any that is there.",
        parameters: object(properties, &["path", "file_text"]),
    }
}

fn apply_patch() -> Tool {
    Tool {
        name: APPLY_PATCH,
        description: "Applies a patch, whole or not at all. For example:\n\
            *** Begin Patch\n*** Update File: geo/box.py\n@@ def height(box):\n\
            -    size = measure(box)\n+    size = ceil(measure(box))\n     return size\n\
            *** End Patch\n\
            A patch may hold several files, and a file several hunks. A hunk opens with `@@`, \
            and after it, if you like, the first line of the function that holds it; it is then \
            looked for only there. Lead each of its lines with a space (context), `-` or `+`. Its \
            context and removed lines must match in exactly one place, in the text as it is before \
            the patch. `*** Add File: path` and `*** Delete File: path` add and delete files.",
        parameters: object(json!({ "input": text("The patch.") }), &["input"]),
    }
}

fn path() -> Value {
    text("A path relative to the project's root.")
}

fn text(description: &str) -> Value {
    json!({ "type": "string", "description": description })
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required })
}
