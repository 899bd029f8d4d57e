//! The language of the commands' messages, which `tr!` takes from [`lang`].

use std::cell::Cell;

use engine::text::Lang;

thread_local! {
    /// For each thread, since the child runs `doctor` for panels of either language.
    static SPOKEN: Cell<Lang> = const { Cell::new(Lang::En) };
}

pub fn lang() -> Lang {
    SPOKEN.get()
}

pub fn speaking<T>(lang: Lang, work: impl FnOnce() -> T) -> T {
    let before = SPOKEN.replace(lang);
    let result = work();
    SPOKEN.set(before);
    result
}

pub fn of_locale() -> Lang {
    let set = |name| std::env::var(name).ok().filter(|locale| !locale.is_empty());
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(set);
    // Windows sets none of these.
    #[cfg(windows)]
    let locale = locale.or_else(sys_locale::get_locale);
    if locale.is_some_and(|locale| locale.to_lowercase().starts_with("zh")) { Lang::Zh } else { Lang::En }
}
