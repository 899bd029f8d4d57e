//! The exact text that a resume would send, by the engine's own wording.

use engine::config::{Field, ResumeStyle};
use engine::record::{Grounds, Symptom};
use engine::resume_text::{Wording, resume_text};
use engine::text::Lang;
use leptos::prelude::*;

use super::draft::Draft;
use crate::ui::{Choice, Select, Verbatim};
use crate::wording;
use crate::words::{lang, tr};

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

#[component]
pub fn ResumePreview(draft: Draft) -> AnyView {
    let (symptom, language) = (RwSignal::new(0), RwSignal::new(usize::from(lang() == Lang::En)));
    let text = move || {
        let style = if draft.text(Field::ResumeStyle) == "plain" { ResumeStyle::Plain } else { ResumeStyle::Guided };
        let custom = draft.text(Field::ResumeText);
        let wording = Wording { style, custom: &custom, confirm_rewrite: draft.value(Field::ConfirmRewrite) == true };
        let grounds = Grounds { lang: LANGS[language.get()], ..Grounds::default() };
        view! { <Verbatim label=tr!(preview.title) text=resume_text(wording, SYMPTOMS[symptom.get()], &grounds) /> }
    };
    view! {
        <div class="field resume-preview">
            <p class="label">{tr!(preview.title)}</p>
            <div class="filters">
                <ByIndex id="preview-symptom" label=tr!(preview.symptom) labels=SYMPTOMS.map(wording::symptom) index=symptom />
                <ByIndex id="preview-lang" label=tr!(preview.lang) labels=[tr!(preview.zh), tr!(preview.en)] index=language />
            </div>
            {text}
        </div>
    }
    .into_any()
}

#[component]
fn ByIndex(
    id: &'static str,
    label: &'static str,
    #[prop(into)] labels: Vec<&'static str>,
    index: RwSignal<usize>,
) -> AnyView {
    let choices: Vec<_> =
        labels.iter().enumerate().map(|(index, &label)| Choice::new(index.to_string(), label)).collect();
    let on_pick = move |picked: String| index.set(picked.parse().unwrap_or(0));
    view! { <Select id label choices chosen=index.get_untracked().to_string() on_pick /> }.into_any()
}
