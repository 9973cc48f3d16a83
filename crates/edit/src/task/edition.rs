//! What an edition fixes. Seeds shuffle its lists, so their length and order are part of it.

use repobench_syntax::Language;

use super::family::Family;

/// Raised whenever generated tasks change. Scores of different editions are not comparable.
pub const EDITION: u32 = 1;

pub const FAMILIES: [Family; 10] = [
    Family::RemoveCalls,
    Family::FixBraces,
    Family::InsertGuard,
    Family::ReplaceBody,
    Family::SwapArgs,
    Family::PickFile,
    Family::RenameSymbol,
    Family::MoveFunction,
    Family::AppendFunction,
    Family::ApplyPatch,
];

pub const LANGUAGES: [Language; 6] = [
    Language::TypeScript,
    Language::Go,
    Language::Swift,
    Language::Python,
    Language::Java,
    Language::Rust,
];
