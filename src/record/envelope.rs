//! The JSON in which Loki, Grafana, Vector and journald wrap a log line, and what it says about the line.

use serde_json::{Map, Value};

use super::row::Row;
use super::{prefix, shape};
use crate::time::{self, Millis};

const TEXT_KEYS: [&str; 4] = ["line", "MESSAGE", "message", "log"];
const TIME_KEYS: [&str; 5] = ["__REALTIME_TIMESTAMP", "timestamp", "@timestamp", "time", "date"];
const NODE_KEYS: [&str; 6] = ["_HOSTNAME", "node", "node_name", "nodename", "hostname", "host"];
const LABEL_KEYS: [&str; 3] = ["labels", "fields", "kubernetes"];

/// Whether a whole JSON object is worth parsing. Most JSON logs are no export.
pub fn may_be_in(json: &str) -> bool {
    static KEYS: std::sync::LazyLock<Option<aho_corasick::AhoCorasick>> = std::sync::LazyLock::new(|| {
        let keys = TEXT_KEYS.iter().chain(&["values"]).map(|key| format!("\"{key}\""));
        aho_corasick::AhoCorasick::builder().match_kind(aho_corasick::MatchKind::LeftmostFirst).build(keys).ok()
    });
    KEYS.as_ref().is_some_and(|keys| keys.is_match(json))
}

/// The line inside an object, unless the object is a log record or a resource in its own right.
pub fn open(object: &Map<String, Value>) -> Option<Row> {
    let mut texts = TEXT_KEYS.iter().filter_map(|key| Some((*key, text_of(object.get(*key)?)?)));
    let (key, text) = texts.next()?;
    let has_any = |keys: &[&str]| keys.iter().any(|key| object.contains_key(*key));
    let only_describes = |other: &String| {
        let lists = [&[key, "file", "stream", "port"][..], &TIME_KEYS, &NODE_KEYS, &LABEL_KEYS];
        lists.iter().any(|keys| keys.contains(&other.as_str()))
    };
    let is_envelope = (key == "line" && has_any(&["labels", "fields", "timestamp"]))
        || has_any(&["MESSAGE", "source_type"])
        || object.keys().all(only_describes)
        || shape::starts_record(&text);
    if !is_envelope || texts.next().is_some() || has_any(&["msg", "error", "err"]) {
        return None;
    }
    let labels = LABEL_KEYS.iter().filter_map(|key| object.get(*key)?.as_object());
    let node = std::iter::once(object).chain(labels).find_map(node_in);
    let time = TIME_KEYS.iter().find_map(|key| time_of(object.get(*key)?));
    Some(Row { text, node, time, ..Row::default() })
}

/// One of the `["TIME", "LINE"]` in a stream of Loki's query API.
pub fn open_pair(pair: &[Value]) -> Option<Row> {
    let [time, Value::String(text), ..] = pair else { return None };
    Some(Row { text: text.clone(), time: Some(time_of(time)?), is_unmerged: true, ..Row::default() })
}

pub fn node_in(labels: &Map<String, Value>) -> Option<String> {
    let is_name = |name: &&str| {
        (1..=253).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-:".contains(&byte))
    };
    NODE_KEYS.iter().find_map(|key| labels.get(*key)?.as_str().filter(is_name)).map(str::to_owned)
}

/// journald gives a message that has control characters, such as colours, as a list of bytes.
fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(bytes) => {
            let bytes: Option<Vec<u8>> = bytes.iter().map(|byte| byte.as_u64()?.try_into().ok()).collect();
            Some(crate::text::lossy(&bytes?).into_owned())
        }
        _ => None,
    }
}

/// RFC 3339, or a count since 1970 in any unit from seconds to nanoseconds.
fn time_of(value: &Value) -> Option<Millis> {
    const SECONDS_UNTIL: f64 = 1e11;
    let Some(count) = value.as_f64().or_else(|| value.as_str()?.parse().ok()) else {
        return prefix::rfc3339(value.as_str()?);
    };
    time::from_seconds([1.0, 1e3, 1e6, 1e9].iter().map(|unit| count / unit).find(|seconds| *seconds < SECONDS_UNTIL)?)
}
