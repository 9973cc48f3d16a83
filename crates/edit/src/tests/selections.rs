//! The choices of tasks that several tests share.

use repobench_patch::Format;
use repobench_syntax::Language;
use strum::VariantArray;

use crate::task::Selection;

pub fn every_language() -> Selection {
    Selection {
        languages: Language::VARIANTS.to_vec(),
        ..Selection::default()
    }
}

pub fn every_format() -> Selection {
    Selection {
        formats: Format::VARIANTS.to_vec(),
        ..Selection::default()
    }
}
