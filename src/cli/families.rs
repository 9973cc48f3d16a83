//! The names that `--family` takes, which are those of two benchmarks.

use repobench_common::names::one_of;
use repobench_edit::Family;
use repobench_edit::reach::ReachFamily;
use strum::VariantArray;

use super::choices::{Choices, names_of};
use super::output::wrong_usage;

#[derive(Clone, Copy)]
pub enum FamilyName {
    Edit(Family),
    Reach(ReachFamily),
    /// All of the benchmark at hand.
    All,
}

fn of_either(name: &str) -> Option<FamilyName> {
    if name.trim().eq_ignore_ascii_case("all") {
        return Some(FamilyName::All);
    }
    let of_edit = one_of(name).map(FamilyName::Edit);
    of_edit
        .or_else(|_| one_of(name).map(FamilyName::Reach))
        .ok()
}

pub fn edit_family() -> Choices<FamilyName> {
    let parse = |name: &str| of_either(name).map_or_else(|| one_of(name).map(FamilyName::Edit), Ok);
    Choices::new(parse, names_of::<Family>().chain(["all"]).collect())
}

pub fn reach_family() -> Choices<FamilyName> {
    let parse =
        |name: &str| of_either(name).map_or_else(|| one_of(name).map(FamilyName::Reach), Ok);
    Choices::new(parse, names_of::<ReachFamily>().chain(["all"]).collect())
}

pub fn edit_families(names: &[FamilyName]) -> Vec<Family> {
    let families = names.iter().flat_map(|name| match name {
        FamilyName::Edit(family) => std::slice::from_ref(family),
        FamilyName::All => Family::VARIANTS,
        FamilyName::Reach(family) => wrong_usage(&format!(
            "{family} is a family of reach. Use `run reach`, `generate --reach` or `audit --reach`"
        )),
    });
    families.copied().collect()
}

pub fn reach_families(names: &[FamilyName]) -> Vec<ReachFamily> {
    let families = names.iter().flat_map(|name| match name {
        FamilyName::Reach(family) => std::slice::from_ref(family),
        FamilyName::All => ReachFamily::VARIANTS,
        FamilyName::Edit(family) => wrong_usage(&format!(
            "{family} is a family of edit. Those of reach are: {}",
            Vec::from_iter(names_of::<ReachFamily>()).join(", ")
        )),
    });
    families.copied().collect()
}
