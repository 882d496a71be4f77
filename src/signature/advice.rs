//! Chooses a signature's text for the tool and version at hand, and fills in its `{placeholders}`.

use std::collections::BTreeSet;

use semver::Version;

use super::{Captures, Signature};
use crate::record::Tool;

/// The placeholders that the model fills, beside `node` and `host`.
pub const NODE_VALUES: [&str; 6] =
    ["control_plane", "healthy_control_plane", "control_planes", "system_disk", "schematic", "talos"];

impl Signature {
    /// The cause and the fix.
    pub fn advice_for(&self, tools: &BTreeSet<Tool>, version: Option<&Version>) -> (&str, &str) {
        let fitting = self.advice.iter().find(|advice| {
            advice.tool.is_none_or(|tool| tools.contains(&tool))
                && advice.versions.as_ref().is_none_or(|range| version.is_some_and(|version| range.include(version)))
        });
        let cause = fitting.and_then(|advice| advice.cause.as_deref()).unwrap_or(&self.cause);
        (cause, fitting.and_then(|advice| advice.fix.as_deref()).unwrap_or(&self.fix))
    }
}

pub struct Placeholder<'a> {
    pub name: &'a str,
    fallback: Option<&'a str>,
    range: std::ops::Range<usize>,
}

/// Other braces, such as a JSON patch's or `%{http_code}`, are text.
pub fn placeholders(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    text.match_indices('{').filter(|(start, _)| !text[..*start].ends_with(['%', '$', '{'])).filter_map(|(start, _)| {
        let (inside, _) = text[start + 1..].split_once('}').filter(|(inside, _)| !inside.contains('{'))?;
        let (name, fallback) = inside.split_once('|').map_or((inside, None), |(name, fallback)| (name, Some(fallback)));
        let is_name = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
        is_name.then_some(Placeholder { name, fallback, range: start..start + inside.len() + 2 })
    })
}

/// Values come from the input, so none may open a code span, or mean something to a shell inside one.
pub fn fill(text: &str, values: &Captures) -> String {
    const MAX_VALUE_BYTES: usize = 260;
    let is_plain_word = |value: &str| {
        !value.starts_with('-') && value.chars().all(|c| c.is_ascii_alphanumeric() || "._-/:@+,=".contains(c))
    };
    let mut filled = String::new();
    let mut done = 0;
    for Placeholder { name, fallback, range } in placeholders(text) {
        let in_code = text[..range.start].matches('`').count() % 2 == 1;
        filled.push_str(&text[done..range.start]);
        // In prose, an etcd member goes by its host name too.
        let spoken = values.get(&format!("{name} spoken")).filter(|_| !in_code);
        match spoken.or(values.get(name)).filter(|value| !in_code || is_plain_word(value)) {
            Some(value) if in_code => filled.push_str(value),
            Some(value) => {
                filled.push_str(&crate::text::shorten(value, 0, MAX_VALUE_BYTES).replace('`', "'").replace('\n', " "))
            }
            None => filled.push_str(&fallback.map_or_else(|| unfilled(name), str::to_owned)),
        }
        done = range.end;
    }
    (filled + &text[done..]).trim().to_owned()
}

fn unfilled(name: &str) -> String {
    format!("<{}>", if NODE_VALUES.contains(&name) { name.replace('_', "-") } else { name.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_text() {
        let values = Captures::from([("pod".into(), "a`; rm -rf ~".into()), ("node".into(), "10.0.0.1".into())]);
        let text = r#"{pod}: `talosctl -n {node} logs {pod} {disk|DISK} -p '{"a":1}'`"#;
        assert_eq!(fill(text, &values), r#"a'; rm -rf ~: `talosctl -n 10.0.0.1 logs <pod> DISK -p '{"a":1}'`"#);
    }
}
