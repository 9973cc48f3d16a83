//! The tools that a model is offered, its calls of them, and their results.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{Display, EnumString, VariantArray};

/// The tool that makes patches, which OpenAI also has built in.
pub const APPLY_PATCH: &str = "apply_patch";
/// Anthropic's built-in tool, which views and edits.
pub const TEXT_EDITOR: &str = "str_replace_based_edit_tool";

/// The tools that a model edits with.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Toolset {
    StrReplace,
    ApplyPatch,
}

#[derive(Debug, Clone, Serialize)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// A JSON schema.
    pub parameters: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Empty where the API gives none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
    pub name: String,
    /// As the model wrote them, which need not be JSON.
    pub arguments: String,
}

impl ToolCall {
    pub fn of(name: &str, arguments: &Value) -> Self {
        Self {
            id: String::new(),
            name: name.to_owned(),
            arguments: arguments.to_string(),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolResult {
    /// Never empty.
    pub text: String,
    pub error: Option<ToolError>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ToolError {
    /// They are no JSON, or do not fit the tool.
    BadArguments,
    UnknownTool,
    /// It is outside the task, or there is no such file.
    BadPath,
    FailedEdit,
    OverLimit,
}
