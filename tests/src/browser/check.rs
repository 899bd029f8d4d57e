//! What a page should show, and what it must not have done.

use std::fs;

use serde_json::{Value, json};

use super::Browser;
use crate::paths;

impl Browser {
    /// Waits until some element that matches has `words` in its text.
    pub async fn shows(&self, css: &str, words: &str) {
        let shown = async || self.read(css, "innerText").await.iter().any(|text| text.contains(words)).then_some(());
        self.retry(&format!("{words:?} in {css}"), shown).await;
    }

    /// Waits until the elements that match have exactly these values of a property.
    pub async fn has(&self, css: &str, property: &str, expected: &[&str]) {
        let is_so = async || (self.read(css, property).await == expected).then_some(());
        self.retry(&format!("{css} to have the {property} {expected:?}"), is_so).await;
    }

    pub async fn lists(&self, css: &str, texts: &[&str]) {
        self.has(css, "innerText", texts).await;
    }

    pub async fn lacks(&self, css: &str) {
        self.lists(css, &[]).await;
    }

    /// Waits until a JavaScript expression is true.
    pub async fn holds(&self, expression: &str) {
        let script = format!("return {expression}");
        self.retry(expression, async || (self.run(&script, []).await == true).then_some(())).await;
    }

    /// The warnings and errors since the last call.
    pub(super) async fn console(&self) -> Vec<Value> {
        serde_json::from_value(self.post("se/log", json!({ "type": "browser" })).await).expect("a list of entries")
    }

    /// Asserts that no script has failed since the last call, and that ours have not even warned: Leptos reports a
    /// hydration fault either way. The browser logs each refused request too; `refusals` are those that were meant.
    pub async fn assert_clean_console(&self, refusals: &[&str]) {
        let mut problems = self.console().await;
        problems.retain(|entry| {
            let message = entry["message"].as_str().unwrap_or_default();
            let is_ours = message.contains("/stall-guard/") || message.contains("[stall-guard]");
            match entry["source"].as_str() {
                Some("network") => is_ours && !refusals.iter().any(|refusal| message.contains(refusal)),
                _ => is_ours || entry["level"] == "SEVERE",
            }
        });
        assert!(problems.is_empty(), "the console has: {problems:#?}");
    }

    /// Asserts that axe-core finds nothing serious within `scope`.
    pub async fn assert_accessible(&self, scope: &str) {
        if self.run("return 'axe' in window", []).await == false {
            let axe = paths::made_by("scripts/setup browser", "node_modules/axe-core/axe.min.js");
            self.run(&fs::read_to_string(axe).expect("axe-core is readable"), []).await;
        }
        let script = r#"
            const { violations, passes } = await axe.run(arguments[0], { iframes: false });
            const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
            const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
            return { found, passed: passes.length };"#;
        let outcome = self.run(script, [json!(scope)]).await;
        assert_eq!(outcome["found"], json!([]), "axe-core, in {scope}");
        assert_ne!(outcome["passed"], 0, "axe-core found nothing to check in {scope}");
    }
}
