//! The typed keys of `app/locales`.

#![allow(deprecated, reason = "the build-script generator that replaces the macro would compile much of ICU")]

leptos_i18n::load_locales!();

// The macro does not tell cargo which files it read.
const _: [&str; 2] = [include_str!("../locales/zh.json"), include_str!("../locales/en.json")];
