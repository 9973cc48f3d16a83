//! A run's summary as a view.

use crate::detail::LinesDetail;
use crate::notes::notes;
use crate::reach;
use crate::results::Results;
use crate::run_tables::tables;
use crate::summary::{Detail, Summary};
use crate::view::View;
use crate::wording::{figure, range};

impl View {
    pub fn of(results: &Results, summary: &Summary) -> Self {
        Self {
            title: format!("{}: {}", summary.benchmark, summary.name),
            headline: headline(summary),
            notes: notes(results, summary),
            tables: tables(results, summary),
        }
    }
}

pub fn headline(summary: &Summary) -> String {
    if !summary.complete {
        let Summary {
            answered, tasks, ..
        } = summary;
        return format!("Incomplete, so no score: {answered} of {tasks} tasks are answered.");
    }
    if summary.sealed {
        return format!(
            "All {} tasks are answered. There is no score until the round's deadline.",
            summary.tasks
        );
    }
    if let Some(reach) = summary.overall_reach() {
        return reach::headline(reach, summary.output_limit);
    }
    let Some(score) = summary.score else {
        return "No score: the run holds no tasks.".to_owned();
    };
    let interval = format!("95% interval {}", range(summary.score_interval()));
    match &summary.detail {
        Detail::Edit(_) | Detail::Reach(_) => match summary.first_turn_score {
            Some(first) => format!(
                "Score {score:.1} of 100 at the last turn ({interval}), {first:.1} at the first"
            ),
            None => format!("Score {score:.1} of 100 ({interval})"),
        },
        Detail::Retrieval(_) => format!("acc@1 {score:.2} over all rows ({interval})"),
        Detail::Lines(detail) => format!("EM {score:.2} ({interval}), {}", similarities(detail)),
    }
}

fn similarities(detail: &LinesDetail) -> String {
    let codebleu = detail
        .codebleu
        .map(|codebleu| format!(", CodeBLEU {codebleu:.2}"));
    format!(
        "ES {} ({}; {} by levenshtein), ID F1 {}{}",
        figure(detail.es, 2),
        detail.similarity,
        figure(detail.es_levenshtein, 2),
        figure(detail.identifier_f1, 2),
        codebleu.unwrap_or_default()
    )
}
