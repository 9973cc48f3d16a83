//! Names the runs that are shown together.

use std::collections::BTreeSet;

use repobench_run::Plan;

use crate::facets::Facets;
use crate::naming::{add_where_they_differ, setting, telling_settings};
use crate::results::Results;
use crate::wording::counted;

const MOST_SEEDS_NAMED: usize = 3;

/// The format is named wherever it varies; anything else only as far as names would be the same.
pub fn name_apart(runs: &mut [Results]) {
    let mut names = Vec::from_iter(runs.iter().map(|results| results.name.clone()));
    let benchmarks = Vec::from_iter(runs.iter().map(|results| results.benchmark().to_string()));
    add_where_they_differ(
        &mut names,
        &benchmarks,
        &Vec::from_iter(runs.iter().map(formats)),
    );
    let details = Vec::from_iter(runs.iter().map(details));
    for at in 0..details.first().map_or(0, Vec::len) {
        let column = Vec::from_iter(details.iter().map(|of_run| Some(of_run[at].clone())));
        let namesakes = names.clone();
        add_where_they_differ(&mut names, &namesakes, &column);
    }
    for (results, name) in runs.iter_mut().zip(names) {
        results.name = name;
    }
}

fn formats(results: &Results) -> Option<String> {
    let formats = BTreeSet::from_iter(results.tasks.iter().filter_map(Facets::format));
    let names = Vec::from_iter(formats.iter().map(ToString::to_string));
    (results.mode().has_format() && !names.is_empty()).then(|| names.join(" and "))
}

fn details(results: &Results) -> Vec<String> {
    let mut details = vec![results.benchmark().to_string()];
    details.extend(telling_settings(results.folder.manifest.settings.as_ref()));
    details.push(source(results));
    details.push(counted(results.tasks.len(), "task"));
    details.push(format!("in {}", results.folder.path.display()));
    details
}

fn source(results: &Results) -> String {
    match &results.folder.manifest.plan {
        Plan::Retrieve { data, .. } | Plan::Complete { data, .. } | Plan::Pipeline { data, .. } => {
            setting("data", Some(&data.data))
        }
        Plan::Edit { .. } | Plan::Reach { .. } => seeds(results),
    }
}

fn seeds(results: &Results) -> String {
    let seeds = BTreeSet::from_iter(results.tasks.iter().filter_map(Facets::seed));
    let seeds = Vec::from_iter(seeds.iter().map(ToString::to_string));
    match &seeds[..] {
        [only] => format!("seed {only}"),
        [first, .., last] if seeds.len() > MOST_SEEDS_NAMED => format!("seeds {first} to {last}"),
        _ => format!("seeds {}", seeds.join(" and ")),
    }
}
