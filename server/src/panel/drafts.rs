//! The one check of a draft. The form's errors, Save and "Copy as YAML" all come from it.

use app::handle::{Answer, DraftCheck, PanelError};
use engine::config::{BUILTIN_PROVIDER, Cause, Config, Field, Judge, Problem, Values};

use super::Panel;

const WATCH_FIELDS: &[Field] = &[Field::WatchMode, Field::WatchRoutes, Field::WatchRegex];
const JUDGE_FIELDS: &[Field] = &[
    Field::JudgeProvider,
    Field::JudgeModel,
    Field::JudgeReasoningEffort,
    Field::JudgeTimeoutMs,
    Field::MaxHistoryMessages,
];

impl Panel {
    pub(super) async fn check(&self, draft: &Values) -> DraftCheck {
        let catalog = self.runtime.catalog.routes(&self.runtime.host).await;
        let resolved = self.runtime.settings.with_draft(draft);
        let mut check = DraftCheck { problems: resolved.config.err().unwrap_or_default(), ..DraftCheck::default() };
        if let Some(catalog) = catalog {
            against_catalog(&mut check, &resolved.values, &self.runtime.settings.current().values, &catalog);
        }
        check
    }

    pub(super) async fn require_valid(&self, draft: &Values) -> Answer<()> {
        let problems = self.check(draft).await.problems;
        if problems.is_empty() { Ok(()) } else { Err(PanelError::Invalid(problems)) }
    }

    /// A configuration with the draft's judge. A fault in any other field is no reason not to try it.
    pub(super) fn judge_of(&self, draft: &Values) -> Answer<Config> {
        Config::read(&only(JUDGE_FIELDS, &self.runtime.settings.with_draft(draft).values)).map_err(PanelError::Invalid)
    }
}

fn only(fields: &[Field], values: &Values) -> Values {
    fields.iter().filter_map(|field| Some((*field, values.get(field)?.clone()))).collect()
}

fn against_catalog(check: &mut DraftCheck, values: &Values, saved: &Values, catalog: &[String]) {
    let without_judge = |fields, values| {
        let mut values = only(fields, values);
        values.insert(Field::JudgeProvider, BUILTIN_PROVIDER.into());
        Config::read(&values).unwrap_or_default()
    };
    let watch = without_judge(WATCH_FIELDS, values).watch;
    let covered =
        catalog.iter().filter_map(|route| watch.covers(route).map(|is| is.then(|| route.clone())).transpose());
    match covered.collect::<Result<_, _>>().map_err(|cause| Problem::new(Field::WatchRegex, cause)) {
        Ok(watched) => check.watched = watched,
        Err(problem) if check.problems.contains(&problem) => {}
        Err(problem) => check.problems.push(problem),
    }

    let missing = |field, route: &String| {
        (!catalog.contains(route)).then(|| Problem::new(field, Cause::NotInCatalog { route: route.clone() }))
    };
    if let Ok(Judge::Model(judge)) = Config::read(&only(JUDGE_FIELDS, values)).map(|config| config.judge) {
        check.warnings.extend(missing(Field::JudgeModel, &judge.route()));
    }
    // A fallback that has left the catalog since it was saved must not block every other change.
    let [fallbacks, known] =
        [values, saved].map(|values| without_judge(&[Field::FallbackRoutes], values).fallback_routes);
    for route in &fallbacks {
        let list = if known.contains(route) { &mut check.warnings } else { &mut check.problems };
        list.extend(missing(Field::FallbackRoutes, route));
    }
}
