//! YAML as editors save it.

/// Also takes a byte order mark, and tabs on blank and comment lines, which YAML allows and the parser does not.
pub fn parse(text: &str) -> Result<serde_yaml::Value, serde_yaml::Error> {
    let text = text.trim_start_matches('\u{FEFF}');
    let without_tabs = |line: &str| {
        let holds_nothing = line.trim_start().chars().next().is_none_or(|first| first == '#');
        if holds_nothing { line.replace('\t', " ") } else { line.to_owned() }
    };
    // As written first, since such a line can also be part of a text.
    serde_yaml::from_str(text)
        .or_else(|_| serde_yaml::from_str(&text.split_inclusive('\n').map(without_tabs).collect::<String>()))
}
