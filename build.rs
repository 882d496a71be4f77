//! Embeds `signatures/` and `data/` in forms that need next to no work at start-up: the signatures as written, for
//! `signatures show` and `check`, and as JSON lines without their tests; and each resource type as JSON of its own.

use std::{collections::BTreeMap, env, error::Error, fmt::Write, fs, path::Path};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> Outcome {
    println!("cargo::rerun-if-changed=signatures");
    println!("cargo::rerun-if-changed=data");
    let out = env::var("OUT_DIR")?;
    signatures(Path::new(&out))?;
    resource_types(Path::new(&out))
}

fn signatures(out: &Path) -> Outcome {
    let (mut signatures, mut sources, mut matched) = (String::new(), String::from("&[\n"), String::new());
    for entry in walkdir::WalkDir::new("signatures").sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        let name = path.to_string_lossy().replace('\\', "/");
        let text = fs::read_to_string(&path)?;
        let mut table: toml::Table = toml::from_str(&text).map_err(|error| format!("{name}: {error}"))?;
        table.remove("test");
        writeln!(signatures, "{}", serde_json::to_string(&table)?)?;
        writeln!(sources, "({name:?}, {text:?}),")?;
        matched_text(&table.into(), false, &mut matched);
    }
    fs::write(out.join("signatures.jsonl"), signatures)?;
    fs::write(out.join("matched.txt"), matched)?;
    Ok(fs::write(out.join("sources.rs"), sources + "]")?)
}

/// The words that conditions look for, which masking must leave alone.
fn matched_text(value: &toml::Value, is_matched: bool, all: &mut String) {
    match value {
        toml::Value::String(text) if is_matched => all.extend([&text.replace("\\.", "."), "\n"]),
        toml::Value::Array(items) => items.iter().for_each(|item| matched_text(item, is_matched, all)),
        toml::Value::Table(table) => table.iter().for_each(|(key, value)| {
            matched_text(value, ["contains", "regex", "except", "where"].contains(&key.as_str()), all)
        }),
        _ => {}
    }
}

fn resource_types(out: &Path) -> Outcome {
    let mut types = BTreeMap::new();
    for file in ["data/talos-resources.toml", "data/omni-resources.toml"] {
        types.extend(toml::from_str::<toml::Table>(&fs::read_to_string(file)?)?);
    }
    let mut rows = String::from("&[\n");
    for (name, table) in types {
        writeln!(rows, "({name:?}, {:?}),", serde_json::to_string(&table)?)?;
    }
    Ok(fs::write(out.join("resource_types.rs"), rows + "]")?)
}
