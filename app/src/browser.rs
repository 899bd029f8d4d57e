//! The few things that the panel asks of the browser. Call these from effects and event handlers only.

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlElement, Url};

/// A choice that belongs to this browser. With storage blocked, there is none.
pub fn recall(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

pub fn remember(key: &str, value: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        let _ = storage.set_item(key, value);
    }
}

pub fn set_root_attribute(name: &str, value: &str) {
    if let Some(root) = document().document_element() {
        let _ = root.set_attribute(name, value);
    }
}

pub fn focus(id: &str) {
    if let Some(element) = document().get_element_by_id(id) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

/// Gives the keyboard's focus back after the next redraw, if that moves its element and so takes it away.
pub fn keep_focus() {
    let Ok(Some(focused)) = document().query_selector(":focus-visible") else { return };
    request_animation_frame(move || {
        if matches!(document().query_selector(":focus"), Ok(None)) && document().has_focus() == Ok(true) {
            let _ = focused.unchecked_into::<HtmlElement>().focus();
        }
    });
}

/// Whether the text reached the clipboard, which a page served over plain HTTP to another machine does not have.
pub async fn copy(text: &str) -> bool {
    window().is_secure_context() && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}

pub fn download(name: &str, text: &str) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()))?)?;
    let link = document().create_element("a")?;
    link.set_attribute("href", &url)?;
    link.set_attribute("download", name)?;
    link.unchecked_into::<HtmlElement>().click();
    Url::revoke_object_url(&url)
}
