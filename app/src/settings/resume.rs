//! The exact text that a resume would send, by the engine's own wording.

use std::sync::Arc;

use engine::config::{Field, ResumeStyle};
use engine::record::{Facts, Symptom};
use engine::resume_text::{Wording, resume_text};
use engine::text::Lang;
use leptos::prelude::*;

use super::draft::Draft;
use crate::i18n::Locale;
use crate::ui::{self, Choice, dynamic};
use crate::wording;
use crate::words::{locale, tr};

/// One symptom for each guided text.
const SYMPTOMS: [Symptom; 13] = {
    use Symptom::*;
    [
        Announced,
        Unfinished,
        CutOff,
        PlanOnly,
        PhantomProgress,
        LeakedCall,
        Partial,
        LostThread,
        ReasoningOnly,
        Blank,
        MaxTokens,
        ProviderError,
        Crash,
    ]
};
const LANGS: [Lang; 2] = [Lang::Zh, Lang::En];

pub fn preview(draft: Draft) -> AnyView {
    let (symptom, lang) = (RwSignal::new(0), RwSignal::new(usize::from(locale() == Locale::en)));
    let text = dynamic(move || {
        let style = if draft.text(Field::ResumeStyle) == "plain" { ResumeStyle::Plain } else { ResumeStyle::Guided };
        let custom = draft.text(Field::ResumeText);
        let wording = Wording { style, custom: &custom, confirm_rewrite: draft.clean(Field::ConfirmRewrite) == true };
        let facts = Facts { lang: LANGS[lang.get()], ..Facts::default() };
        ui::verbatim(tr!(preview.title), resume_text(wording, SYMPTOMS[symptom.get()], &facts))
    });
    let cases = vec![
        by_index("preview-symptom", tr!(preview.symptom), SYMPTOMS.map(wording::symptom).into(), symptom),
        by_index("preview-lang", tr!(preview.lang), vec![tr!(preview.zh), tr!(preview.en)], lang),
    ];
    ui::group("field resume-preview", vec![ui::text("label", tr!(preview.title)), ui::group("filters", cases), text])
}

fn by_index(id: &'static str, label: &'static str, labels: Vec<&'static str>, chosen: RwSignal<usize>) -> AnyView {
    let choices = labels.iter().enumerate().map(|(index, &label)| Choice::new(index.to_string(), label)).collect();
    let pick = move |index: String| chosen.set(index.parse().unwrap_or(0));
    ui::select(id, label, choices, &chosen.get_untracked().to_string(), Arc::new(pick))
}
