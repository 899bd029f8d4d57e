//! The panel's own URLs.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Verdicts,
    Jobs,
    Routes,
    Settings,
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Jobs, Self::Verdicts, Self::Routes, Self::Settings];

    pub fn path(self) -> &'static str {
        match self {
            Self::Verdicts => "/",
            Self::Jobs => "/jobs",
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

/// One value of a query string, or an empty one. The router's own map decodes twice, which would garble `%41`.
pub fn parameter(query: &str, name: &str) -> String {
    let mut pairs = form_urlencoded::parse(query.as_bytes());
    pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned()).unwrap_or_default()
}

/// `path` with a query string of those values that are not empty.
pub fn address<'a>(path: &str, pairs: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let pairs = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    match form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish() {
        query if query.is_empty() => path.to_owned(),
        query => format!("{path}?{query}"),
    }
}
