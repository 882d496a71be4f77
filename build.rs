//! Embeds `signatures/` and `data/` in forms that need little work at start-up and little room. `src/embedded.rs`
//! reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::{env, error::Error, fmt::Write, fs, io, path::Path};

use flate2::{Compression, read::DeflateEncoder};

type Outcome = Result<(), Box<dyn Error>>;

const PART_SIGNATURES: usize = 128;

fn main() -> Outcome {
    println!("cargo::rerun-if-changed=signatures");
    println!("cargo::rerun-if-changed=data");
    let out = env::var("OUT_DIR")?;
    signatures(Path::new(&out))?;
    let tables = "layers lists procedures suspects versions upstream/components upstream/controllers upstream/releases";
    for name in tables.split(' ') {
        let table: toml::Table = toml::from_str(&fs::read_to_string(format!("data/{name}.toml"))?)?;
        let stem = name.trim_start_matches("upstream/");
        fs::write(Path::new(&out).join(format!("{stem}.json")), serde_json::to_string(&table)?)?;
    }
    resource_types(Path::new(&out))
}

fn signatures(out: &Path) -> Outcome {
    let (mut signatures, mut sources, mut matched) = (Vec::new(), String::new(), String::new());
    let mut samples = String::new();
    for entry in walkdir::WalkDir::new("signatures").sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        let name = path.to_string_lossy().replace('\\', "/");
        let text = fs::read_to_string(&path)?;
        let mut table: toml::Table = toml::from_str(&text).map_err(|error| format!("{name}: {error}"))?;
        sample_lines(&table, &mut samples);
        table.remove("test");
        table.extend(name.split('/').nth(1).map(|area| ("area".into(), area.into())));
        signatures.push(serde_json::to_string(&table)?);
        write!(sources, "{name}\n{text}\0")?;
        matched_text(&table.into(), false, &mut matched);
    }
    // JSON lines without the tests, in parts that threads can share.
    let mut parts = String::from("&[\n");
    for (number, part) in signatures.chunks(PART_SIGNATURES).enumerate() {
        let name = format!("signatures-{number}.deflate");
        write_deflated(&out.join(&name), &part.join("\n"))?;
        writeln!(parts, "include_bytes!({name:?}),")?;
    }
    fs::write(out.join("signatures.rs"), parts + "]")?;
    write_deflated(&out.join("samples.deflate"), &samples)?;
    write_deflated(&out.join("matched.deflate"), &matched)?;
    write_deflated(&out.join("sources.deflate"), &sources)
}

fn write_deflated(path: &Path, text: &str) -> Outcome {
    io::copy(&mut DeflateEncoder::new(text.as_bytes(), Compression::best()), &mut fs::File::create(path)?)?;
    Ok(())
}

/// For guessing: the id and each line of a firing test that may hold a `contains` text once it is decoded.
fn sample_lines(signature: &toml::Table, all: &mut String) {
    let each = |key: &str| signature.get(key).and_then(toml::Value::as_array).into_iter().flatten();
    let contains = each("match").filter_map(|condition| condition.get("contains"));
    let literals = contains.flat_map(|texts| texts.as_array().map_or(std::slice::from_ref(texts), Vec::as_slice));
    let longest_word = |text| str::split(text, |c: char| !c.is_ascii_alphabetic()).max_by_key(|word| word.len());
    let words: Vec<&str> = literals.filter_map(toml::Value::as_str).filter_map(longest_word).collect();
    let firing = each("test").filter(|test| test.get("expect").and_then(toml::Value::as_str) != Some("none"));
    let texts = firing.flat_map(|test| {
        let files = test.get("files").and_then(toml::Value::as_table).into_iter().flat_map(toml::Table::values);
        let samples = test.get("each").and_then(toml::Value::as_array).into_iter().flatten();
        test.get("input").into_iter().chain(samples).chain(files).filter_map(toml::Value::as_str)
    });
    let id = signature.get("id").and_then(toml::Value::as_str).unwrap_or_default();
    // Repeats differ only in their numbers.
    let mut seen = BTreeSet::new();
    for line in texts.flat_map(str::lines).filter(|line| words.iter().any(|word| line.contains(word))) {
        if seen.insert(line.replace(|c: char| c.is_ascii_digit(), "")) {
            all.extend([id, "\t", line, "\n"]);
        }
    }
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
