//! What a reader must know beside a run's score.

use std::collections::BTreeSet;

use repobench_model::{DEFAULT_MODEL, Remark};
use repobench_run::{Benchmark, Mode};

use crate::detail::EditDetail;
use crate::reach;
use crate::results::Results;
use crate::summary::{Detail, Summary};
use crate::wording::{counted, dollars, tokens};

const QUICK: &str = "This is a --quick run: a smoke test, not a measurement.";
const SHARD: &str = "This is one shard of a run. `repobench merge` joins them.";
const TINY_MODEL: &str = "The default model is tiny (135M parameters) and will fail nearly \
    everything. Name a real one with --model, such as --model openai-compatible/NAME \
    --base-url URL.";

pub fn notes(results: &Results, summary: &Summary) -> Vec<String> {
    let manifest = &results.folder.manifest;
    let warnings = [
        unanswered(results, summary),
        cut_off(results, summary),
        overflowed(results, summary),
        cut_prompts(summary),
    ];
    let remarks = [
        of_round(results),
        manifest.quick.then(|| QUICK.to_owned()),
        manifest.shard.map(|_| SHARD.to_owned()),
        (summary.model == DEFAULT_MODEL).then(|| TINY_MODEL.to_owned()),
        usage(results, summary),
        wasted(summary),
    ];
    let mut notes = Vec::from_iter(warnings.into_iter().flatten());
    notes.extend(odd_endings(results, summary));
    if let Some(conversations) = &summary.conversations {
        notes.extend(conversations.notes(summary.answered));
    }
    notes.extend(of_benchmark(summary));
    notes.extend(remarks.into_iter().flatten());
    notes
}

fn unanswered(results: &Results, summary: &Summary) -> Option<String> {
    if summary.complete {
        return None;
    }
    let next_step = results.folder.how_to_finish();
    let mut note = format!(
        "Unanswered tasks are not counted as wrong, and the tables leave them out. {next_step}."
    );
    if let Some(last) = results.faults.last() {
        let culprit = if results.mode() == Mode::Agent {
            "agent"
        } else {
            "provider"
        };
        note += &format!(
            " The {culprit} failed on {}, last with: {last}",
            results.faults.len()
        );
    }
    Some(note)
}

fn of_round(results: &Results) -> Option<String> {
    let entrance = results.folder.manifest.plan.round()?;
    let mut note = format!(
        "This is an attempt at the sealed round {}.",
        entrance.address.page()
    );
    if results.is_sealed() {
        note += &format!(
            " From {} on, `repobench regrade {}` checks the round's hash and grades it.",
            entrance.notice.deadline,
            results.folder.path.display()
        );
    }
    Some(note)
}

fn how_to_ask_again(results: &Results, flag: &str) -> String {
    let out = results.folder.path.display();
    match results.folder.manifest.settings {
        // A second chance for failures alone would stretch a reach.
        Some(_) if results.benchmark() == Benchmark::Reach => String::new(),
        Some(_) => format!(" To ask again: `repobench resume {out} {flag}`."),
        None => String::new(),
    }
}

fn cut_off(results: &Results, summary: &Summary) -> Option<String> {
    let Summary {
        truncated,
        answered,
        ..
    } = *summary;
    if results.mode() == Mode::Agent {
        let note =
            format!("Cut off: in {truncated} of {answered} tasks the agent printed too much.");
        return (truncated > 0).then_some(note);
    }
    let limit = match summary.output_limit {
        Some(limit) => format!(" (the output limit was --max-output-tokens {limit})"),
        None => String::new(),
    };
    let again = how_to_ask_again(results, "--max-output-tokens N");
    (truncated > 0).then(|| format!("Cut off: {truncated} of {answered} replies{limit}.{again}"))
}

fn overflowed(results: &Results, summary: &Summary) -> Option<String> {
    let Summary {
        context_overflow,
        answered,
        ..
    } = *summary;
    let again = how_to_ask_again(results, "--retry-limited");
    (context_overflow > 0).then(|| {
        format!(
            "Context overflow: {context_overflow} of {answered} prompts did not fit the model's \
             context.{again}"
        )
    })
}

fn cut_prompts(summary: &Summary) -> Option<String> {
    let prompts = summary.suspected_cut_prompts;
    (prompts > 0).then(|| {
        format!(
            "Warning: for {prompts} prompts the server counted far fewer tokens than were sent, \
             so it may have truncated them. Check its context size."
        )
    })
}

fn odd_endings(results: &Results, summary: &Summary) -> impl Iterator<Item = String> {
    summary.remarks.iter().map(|(remark, count)| {
        let share = format!("{count} of {} replies", summary.answered);
        match remark {
            Remark::NoFinishReason => format!(
                "Warning: {share} came with no finish reason, which this server does not send. \
                 One that it cut short would count as the model's failure."
            ),
            Remark::CalledTools => format!(
                "In {share} the model called a tool, although it was offered none. Check the \
                 server's template and tool parser."
            ),
            Remark::Looped => format!("The server stopped {share} for repeating themselves."),
            Remark::UnreadableCall => format!(
                "In {count} of {} tasks the provider could not read one of the model's tool calls.",
                summary.answered
            ),
            Remark::TimedOut => format!(
                "Out of time: the agent was ended in {count} of {} tasks, and its files were \
                 graded as they stood.{}",
                summary.answered,
                how_to_ask_again(results, "--retry-limited --timeout SECONDS")
            ),
        }
    })
}

fn wasted(summary: &Summary) -> Option<String> {
    let waste = summary.wasted?;
    Some(format!(
        "Wasted by the provider's faults: {}, {} tokens in, {} out, cost {}. The run's cost \
         includes it.",
        counted(waste.attempts, "attempt"),
        tokens(waste.usage.input),
        tokens(waste.usage.output),
        dollars(waste.usage.cost)
    ))
}

fn of_benchmark(summary: &Summary) -> Vec<String> {
    match &summary.detail {
        Detail::Edit(detail) => strict_score(detail)
            .into_iter()
            .chain(standing(summary, detail))
            .collect(),
        Detail::Reach(detail) => reach::notes(detail),
        Detail::Lines(detail) => Vec::from_iter(each_repeat(&detail.repeats)),
        Detail::Retrieval(detail) => Vec::from_iter(skipped_rows(detail.skipped)),
    }
}

fn strict_score(detail: &EditDetail) -> Option<String> {
    Some(format!(
        "Without tolerant matching the score is {:.1}.",
        detail.strict_score?
    ))
}

fn standing(summary: &Summary, detail: &EditDetail) -> Option<String> {
    let seeds = BTreeSet::from_iter(detail.runs.iter().map(|run| run.seed));
    let seeds = match seeds.len() {
        0 => return None,
        1 => format!("seed {}", detail.runs[0].seed),
        several => format!("{several} seeds"),
    };
    let kind = if summary.standard {
        "Standard run"
    } else {
        "Not a standard run, so it is ranked only beside runs of the same tasks"
    };
    Some(format!(
        "{kind}: {}, {seeds}.",
        counted(summary.tasks, "task")
    ))
}

fn each_repeat(scores: &[f64]) -> Option<String> {
    (scores.len() > 1).then(|| format!("EM of each repeat: {scores:?}."))
}

fn skipped_rows(rows: usize) -> Option<String> {
    (rows > 0).then(|| {
        format!(
            "As in the paper, {rows} rows without gold or with fewer than five candidates \
             are left out."
        )
    })
}

fn usage(results: &Results, summary: &Summary) -> Option<String> {
    let usage = &summary.usage;
    let asked_a_model =
        results.folder.manifest.settings.is_some() && !summary.control && summary.answered > 0;
    if !asked_a_model && usage.input.is_none() {
        return None;
    }
    let mut note = format!(
        "Tokens: {} in ({} cached), {} out ({} reasoning). Cost: {}.",
        tokens(usage.input),
        tokens(usage.cached),
        tokens(usage.output),
        tokens(usage.reasoning),
        dollars(summary.cost)
    );
    if summary.cost_per_pass.is_some() {
        note += &format!(" Cost of each pass: {}.", dollars(summary.cost_per_pass));
    }
    if let Some(millis) = usage.median_latency_ms {
        note += &format!(" Median latency: {:.2} s.", millis / 1e3);
    }
    Some(note)
}
