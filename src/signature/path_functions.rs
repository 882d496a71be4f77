//! JSONPath's `match()` and `search()`. The library's own compile their pattern anew for each value.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex_automata::meta::Regex;
use rustc_hash::FxHashMap;
use serde_json_path::functions::{LogicalType, ValueType};

/// A pattern can come from the document.
const MAX_KEPT: usize = 1024;

#[serde_json_path::function(name = "match")]
fn matches_whole(value: ValueType, pattern: ValueType) -> LogicalType {
    test(&value, &pattern, ["(?R)^(", ")$"]).unwrap_or(false).into()
}

#[serde_json_path::function(name = "search")]
fn matches_part(value: ValueType, pattern: ValueType) -> LogicalType {
    test(&value, &pattern, ["(?R)(", ")"]).unwrap_or(false).into()
}

fn test(value: &ValueType, pattern: &ValueType, [before, after]: [&str; 2]) -> Option<bool> {
    static COMPILED: LazyLock<Mutex<FxHashMap<String, Option<Arc<Regex>>>>> = LazyLock::new(Mutex::default);
    let (text, source) = (value.as_value()?.as_str()?, [before, pattern.as_value()?.as_str()?, after].concat());
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    if compiled.len() >= MAX_KEPT {
        compiled.clear();
    }
    let regex = compiled
        .entry(source)
        .or_insert_with_key(|source| super::values::regex_builder(source).build(source).ok().map(Arc::new))
        .clone();
    drop(compiled);
    Some(regex?.is_match(text))
}
