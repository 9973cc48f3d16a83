//! The words that all projects share. None is a keyword or a built-in of any of the languages.

/// The words of a list that is written as one string.
pub fn words(list: &'static str) -> Vec<&'static str> {
    list.split_whitespace().collect()
}

#[derive(Clone, Copy)]
pub struct Verb {
    pub in_name: &'static str,
    pub in_doc: &'static str,
}

const fn verb(in_name: &'static str, in_doc: &'static str) -> Verb {
    Verb { in_name, in_doc }
}

pub const VERBS: [Verb; 12] = [
    verb("estimate", "Estimates"),
    verb("compute", "Computes"),
    verb("derive", "Derives"),
    verb("project", "Projects"),
    verb("assess", "Assesses"),
    verb("tally", "Tallies"),
    verb("resolve", "Resolves"),
    verb("forecast", "Forecasts"),
    verb("measure", "Measures"),
    verb("revise", "Revises"),
    verb("quote", "Quotes"),
    verb("settle", "Settles"),
];

pub const DOC_ENDINGS: [&str; 8] = [
    "",
    " for the current period",
    " before any manual override",
    " as shown in the summary",
    " in whole units",
    " under the agreed terms",
    " for the next review",
    " from the latest figures",
];

pub const PACKAGES: &str = "core batch portal gateway mobile partner legacy regional preview \
    reporting admin sync kiosk archive sandbox nightly edge central";
pub const MODULE_ROLES: &str = "rules policy metrics planner scoring totals review forecast";
pub const INT_PARAMETERS: &str = "days quantity level tier period window attempt_limit horizon";
pub const FLAG_PARAMETERS: &str = "strict expedited verbose rounded provisional";
pub const TEXT_PARAMETERS: &str = "channel region origin";
pub const LIST_PARAMETERS: &str = "history recent peers related";
pub const TEXT_VALUES: &str = "north south web phone manual direct";
pub const LOCALS: &str = "base extra spread portion offset buffer share margin ceiling \
    floor_value slack weighting carry residue uplift baseline";
pub const ACCUMULATORS: &str = "total result value running outcome";
pub const COUNTERS: &str = "step round_no slot index";
pub const CONSTANT_ROLES: &str = "max min default base standard";
pub const GRADES: &str = "high elevated normal low minimal";

pub const REMARKS: [&str; 10] = [
    "The order of these steps matters for rounding.",
    "Agreed with operations; see the runbook before changing it.",
    "Small values are noise, so they get a flat treatment.",
    "This mirrors the figure in the monthly export.",
    "Kept in whole units to avoid drift between services.",
    "Older records lack this detail, so stay conservative.",
    "The dashboard expects this to be applied only once.",
    "Tuned on last year's data.",
    "Callers rely on this never being skipped.",
    "A rough figure is enough at this stage.",
];
