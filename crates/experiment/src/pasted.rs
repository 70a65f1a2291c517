//! TOML as people paste it from a chat, a web page or a spreadsheet.

/// The text as TOML allows it, with its line numbers unchanged. Lone CRs become line ends, Markdown's
/// fences go, no-break spaces outside strings become spaces, and numbers lose their quotes.
pub(crate) fn to_toml(text: &str) -> String {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(|line| if line.trim_start().starts_with("```") { "" } else { line });
    lines.map(|line| mend(line) + "\n").collect()
}

fn mend(line: &str) -> String {
    let spaced = |code: &str| code.replace(|c: char| c.is_whitespace() && !c.is_ascii(), " ");
    // A name is the one string in these files, and is kept as it was typed.
    if line.split('=').next().is_some_and(|key| key.trim() == "name") {
        let (key, name) = line.split_at(line.find(['"', '\'']).unwrap_or(line.len()));
        return spaced(key) + name;
    }
    let (mut mended, line) = (String::new(), spaced(line));
    let mut rest = line.as_str();
    while let Some((before, after)) = rest.split_once('"')
        && let Some((number, after)) = after.split_once('"')
        && before.trim_end().ends_with('=')
        && !before.trim_end_matches([' ', '=']).ends_with("name")
        && number.parse::<f64>().is_ok()
    {
        mended.extend([before, number]);
        rest = after;
    }
    mended + rest
}
