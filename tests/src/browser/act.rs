//! Finding elements, clicking and typing.

use fantoccini::Locator;
use fantoccini::elements::Element;
use fantoccini::key::Key;
use serde_json::{Value, json};

use super::Browser;
use crate::wait::eventually;

/// Clicks nothing: marks the last enabled control in a scope that has a label, and scrolls it clear of sticky bars.
const MARK_CONTROL: &str = r#"
    const [scope, label] = arguments;
    document.querySelector('[data-marked]')?.removeAttribute('data-marked');
    const controls = [...document.querySelectorAll(`:is(${scope}) :is(a, button, label, summary, [role=menuitem])`)];
    const control = controls.findLast((one) => one.innerText.trim() === label || one.ariaLabel === label);
    if (!control || control.matches(':disabled, [aria-disabled=true]')) return false;
    control.setAttribute('data-marked', '');
    control.scrollIntoView({ block: 'center' });
    return true;"#;

impl Browser {
    pub async fn find(&self, css: &str) -> Element {
        self.retry(&format!("{css} to appear"), async || self.client.find(Locator::Css(css)).await.ok()).await
    }

    /// Clicks the button, link or label within `scope` whose text is `label`.
    pub async fn press(&self, scope: &str, label: &str) {
        let press = async || {
            (self.run(MARK_CONTROL, [json!(scope), json!(label)]).await == true).then_some(())?;
            self.client.find(Locator::Css("[data-marked]")).await.ok()?.click().await.ok()
        };
        self.retry(&format!("{label:?} in {scope} to be clickable"), press).await;
    }

    pub async fn click(&self, css: &str) {
        self.retry(&format!("{css} to be clickable"), async || self.find(css).await.click().await.ok()).await;
    }

    /// Types over what a field holds.
    pub async fn fill(&self, css: &str, text: &str) {
        self.type_more(css, &format!("{}a{}{}{text}", Key::Control, Key::Null, Key::Backspace)).await;
    }

    pub async fn type_more(&self, css: &str, keys: &str) {
        self.find(css).await.send_keys(keys).await.expect("the field takes keys");
    }

    /// Sends keys to whatever has the focus.
    pub async fn keys(&self, keys: &str) {
        let focused = self.client.active_element().await.expect("something has the focus");
        focused.send_keys(keys).await.expect("it takes keys");
    }

    pub async fn choose(&self, css: &str, value: &str) {
        let choose = async || self.find(css).await.select_by_value(value).await.ok();
        self.retry(&format!("{css} to offer {value:?}"), choose).await;
    }

    /// A property, such as `innerText` or `value`, of each element that matches.
    pub async fn read(&self, css: &str, property: &str) -> Vec<String> {
        let script = "return [...document.querySelectorAll(arguments[0])].map((one) => String(one[arguments[1]]))";
        serde_json::from_value(self.run(script, [json!(css), json!(property)]).await).expect("a list of texts")
    }

    /// Like [`crate::until`], and says what the page showed instead.
    pub(super) async fn retry<T>(&self, what: &str, attempt: impl AsyncFnMut() -> Option<T>) -> T {
        if let Some(value) = eventually(attempt).await {
            return value;
        }
        let page = self.run("return document.body.innerText", []).await;
        let page = page.as_str().map_or_else(|| Value::to_string(&page), str::to_owned);
        panic!("timed out waiting for {what}. The page says:\n{page:.6000}\nConsole: {:#?}", self.console().await);
    }
}
