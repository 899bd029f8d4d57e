//! The panel's own URLs.

use leptos_router::location::Url;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Verdicts,
    Routes,
    Settings,
}

impl Tab {
    pub const ALL: [Self; 3] = [Self::Verdicts, Self::Routes, Self::Settings];

    pub fn path(self) -> &'static str {
        match self {
            Self::Verdicts => "/",
            Self::Routes => "/routes",
            Self::Settings => "/settings",
        }
    }

    /// The tab at a path that has lost its public prefix.
    pub fn at(path: &str) -> Option<Self> {
        let trim = |path| str::strip_suffix(path, '/').unwrap_or(path);
        Self::ALL.into_iter().find(|tab| trim(tab.path()) == trim(path))
    }
}

/// One value of a query string. The router's own map decodes twice, which would garble a search for `%41`.
pub fn parameter(query: &str, name: &str) -> Option<String> {
    let value = query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
    Some(Url::unescape(&value.replace('+', " "))).filter(|value| !value.is_empty())
}

/// A query string with its `?`, less the empty values.
pub fn query_string(pairs: &[(&str, &str)]) -> String {
    let mut query = String::new();
    for (name, value) in pairs.iter().filter(|(_, value)| !value.is_empty()) {
        query += &format!("{}{name}={}", if query.is_empty() { '?' } else { '&' }, Url::escape(value));
    }
    query
}
