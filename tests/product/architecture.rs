//! Data flows one way: a module uses only those before it, and no files of a module use each other in a circle.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use crate::support::project;

const FLOW: &str = "error embedded text time vocabulary record snapshot secret input model signature scan report diagnose \
                    investigate upstream guess redact query render analysis authoring cli web";

/// Each file's module, name and code, less its tests.
fn sources() -> Vec<(String, String, String)> {
    let files = walkdir::WalkDir::new(project("src")).into_iter().map(|entry| entry.unwrap().into_path());
    let source = |path: std::path::PathBuf| {
        let stem = |part: &std::ffi::OsStr| part.to_str().unwrap().trim_end_matches(".rs").to_owned();
        let parts: Vec<String> = path.strip_prefix(project("src")).unwrap().iter().map(stem).collect();
        let code = std::fs::read_to_string(&path).unwrap();
        (parts[0].clone(), parts.last().unwrap().clone(), code.split("#[cfg(test)]\nmod ").next().unwrap().to_owned())
    };
    let all = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).map(source);
    all.filter(|(_, file, _)| !["lib", "main", "tests"].contains(&file.as_str())).collect()
}

/// The names that follow `root::`, alone or in braces.
fn used(code: &str, root: &str) -> BTreeSet<String> {
    let paths = Regex::new(&format!(r"\b{root}::(\w+|\{{[^}}]*\}})")).unwrap();
    let names =
        |path: regex::Captures| path[1].split(['{', '}', ',']).map(|name| name.trim().to_owned()).collect::<Vec<_>>();
    paths.captures_iter(code).flat_map(names).filter(|name| !name.is_empty()).collect()
}

#[test]
fn a_module_uses_only_those_before_it() {
    let rank = |module: &str| {
        FLOW.split(' ')
            .position(|known| known == module)
            .unwrap_or_else(|| panic!("`{module}` has no place in the flow"))
    };
    for (module, file, code) in sources() {
        for other in used(&code, "crate") {
            assert!(rank(&other) <= rank(&module), "{module}/{file} uses {other}");
        }
    }
}

#[test]
fn no_files_of_a_module_use_each_other_in_a_circle() {
    let mut uses: BTreeMap<_, _> =
        sources().into_iter().map(|(module, file, code)| ((module, file), used(&code, "super"))).collect();
    loop {
        let left: BTreeSet<_> = uses.keys().cloned().collect();
        uses.retain(|(module, file), others| {
            others.iter().any(|other| other != file && left.contains(&(module.clone(), other.clone())))
        });
        if uses.len() == left.len() {
            break;
        }
    }
    assert_eq!(uses.keys().collect::<Vec<_>>(), Vec::<&(String, String)>::new());
}

#[test]
fn only_the_command_line_knows_the_terminal() {
    for (module, file, code) in sources().into_iter().filter(|(module, ..)| module != "cli") {
        for name in ["clap::", "indicatif::", "terminal_size::", "ThreadPoolBuilder", "println!"] {
            assert!(!code.contains(name), "{module}/{file} uses {name}");
        }
    }
}
