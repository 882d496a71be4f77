//! What `signatures check --strict` also asks for: names that exist, samples that work in a bundle, and safe advice.

use std::sync::LazyLock;

use regex::Regex;

use super::spoiling::may_hold;
use super::trial::inputs_of;
use crate::analysis::Analyser;
use crate::model::ANSWERS;
use crate::signature::{Expectation, List, Signature, Test, fits_source, lists, procedures, procedures_in};
use crate::snapshot::ResourceType;
use crate::text::suggestion;
use crate::vocabulary::Redact;

/// The resources that are made of tables and lists.
const TABLES: [&str; 8] = ["nodes", "pods", "service", "mounts", "memory", "etcd-status", "etcd-members", "io"];

static DESTRUCTIVE_COMMAND: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r"(?x) \btalosctl\b[^|]*\s(reset|wipe)\b | \betcd\ (remove-member|leave)\b | --recover-from\b
        | ^(reset|wipe\ disk|wipefs|sgdisk|blkdiscard|mkfs\S*|dd|zpool\ destroy|(pv|vg|lv)remove)\ | xfs_repair\ -L";
    Regex::new(pattern).ok()
});
/// A fix may explain these beside the procedure that uses them.
const DESTRUCTIVE_FLAGS: [&str; 5] =
    ["--graceful=false", "--system-labels-to-wipe", "--user-disks-to-wipe", "--wipe-mode", "talos.experimental.wipe"];

/// Each with the dotted path of its field.
pub fn faults(signature: &Signature) -> Vec<(String, String)> {
    let mut faults = Vec::new();
    for (list, condition) in signature.conditions() {
        let is_known = |name: &&String| {
            ResourceType::named(name).is_some() || TABLES.contains(&name.as_str()) || ANSWERS.contains(&name.as_str())
        };
        for name in condition.resource.iter().filter(|name| !is_known(name)) {
            let known = ResourceType::all().map(|(name, _)| name).chain(TABLES).chain(ANSWERS);
            faults.push((field_of(list), format!("there is no resource `{name}`{}", suggestion(name, known))));
        }
        faults.extend(crate::signature::unknown_fields(condition).map(|message| (field_of(list), message)));
        if condition.resource.as_deref() == Some("step") && list != List::Match && !list.is_of_suspect() {
            faults.push((field_of(list), "steps are known only to [[match]] and to suspects".into()));
        }
        for pattern in condition.sources.iter().map(|pattern| pattern.trim_start_matches('!')) {
            if log_named(signature, pattern).is_none() {
                let hint = suggestion(pattern, lists().logs.iter().map(String::as_str));
                faults.push((
                    field_of(list),
                    format!("no log is called `{pattern}`; mend that, or add a test with its file{hint}"),
                ));
            }
        }
    }
    for (field, fix) in signature.fixes() {
        for name in procedures_in(fix).filter(|name| !procedures().contains_key(*name)) {
            let hint = suggestion(name, procedures().keys().map(String::as_str));
            faults.push((field.clone(), format!("there is no procedure `{name}`{hint}")));
        }
        let has_procedure = procedures_in(fix).next().is_some();
        faults.extend(
            fix.split('`')
                .skip(1)
                .step_by(2)
                .find(|code| is_destructive(code, has_procedure))
                .map(|code| (field, refusal(code))),
        );
    }
    for (index, suspect) in signature.suspects.iter().enumerate() {
        let command = suspect.command.as_deref().filter(|command| is_destructive(command, false));
        faults.extend(command.map(|command| (format!("suspect.{index}.command"), refusal(command))));
    }
    faults
}

fn is_destructive(code: &str, has_procedure: bool) -> bool {
    DESTRUCTIVE_COMMAND.as_ref().is_some_and(|regex| regex.is_match(code))
        || (!has_procedure && DESTRUCTIVE_FLAGS.iter().any(|flag| code.contains(flag)))
}

fn refusal(code: &str) -> String {
    let names: Vec<&str> = procedures().keys().map(String::as_str).collect();
    format!("`{code}` destroys data; write `{{procedure:NAME}}` instead, with one of: {}", names.join(", "))
}

fn field_of(list: List) -> String {
    match list {
        List::Match => "match".into(),
        List::Clears => "clears".into(),
        List::With(at) => format!("with.{at}"),
        List::Unless(at) => format!("unless.{at}"),
        List::Confirm(suspect, at) => format!("suspect.{suspect}.confirm.{at}"),
        List::RuleOut(suspect, at) => format!("suspect.{suspect}.rule_out.{at}"),
    }
}

/// A log that the pattern fits: one of Talos's or Kubernetes's own, or one that a test has a file of.
fn log_named(signature: &Signature, pattern: &str) -> Option<String> {
    let of_file = |path: &String| {
        let name = path.rsplit('/').next()?.strip_suffix(".log")?;
        Some(if path.contains("kubernetes-logs/") { format!("pod/{name}") } else { name.into() })
    };
    let tested = signature.tests.iter().flat_map(|test| test.files.keys()).filter_map(of_file);
    lists().logs.iter().cloned().chain(tested).find(|name| fits_source(pattern, name))
}

/// A paste names no source, so it passes any `sources`. What a condition finds there, it must find in its log too.
pub fn run_as_log(analyser: &Analyser, signature: &Signature, case: &Test) -> Result<(), String> {
    let Some(text) = case.input.as_ref().filter(|_| case.expect != Expectation::None) else { return Ok(()) };
    let is_found = |list: List, input: Option<String>, files| {
        let scanned =
            analyser.scan(&inputs_of(&Test { input, files, ..case.clone() }), Redact::None).unwrap_or_default();
        let tracks = scanned.iter().flat_map(|input| &input.reading.entries).flat_map(|entry| &entry.value.tracks);
        let mut owners = tracks.flat_map(|track| track.series.keys()).map(|key| key.owner);
        owners.any(|owner| owner.list == list && analyser.matcher.signature(owner.signature).id == signature.id)
    };
    let sampled =
        || signature.conditions().filter(|(_, own)| own.contains.iter().any(|literal| may_hold(case, literal)));
    for (list, _) in sampled().filter(|(_, own)| own.sources.iter().any(|pattern| !pattern.starts_with('!'))) {
        let of_list = || sampled().filter(|(other, _)| *other == list).map(|(_, own)| &own.sources);
        // Another condition of the list, which looks everywhere, may be the one that finds it.
        if of_list().any(|sources| sources.iter().all(|pattern| pattern.starts_with('!'))) {
            continue;
        }
        let logs: Vec<String> = of_list().flatten().filter_map(|pattern| log_named(signature, pattern)).collect();
        let is_found_in = |log: &String| log == "state" || is_found(list, None, [(path_of(log), text.clone())].into());
        if is_found(list, Some(text.clone()), Default::default()) && !logs.iter().any(is_found_in) {
            return Err(format!("this matches as a paste, but not as the log {}", logs.join(" or ")));
        }
    }
    Ok(())
}

fn path_of(log: &str) -> String {
    match log.strip_prefix("pod/") {
        Some(pod) => format!("kubernetes-logs/kube-system/{pod}.log"),
        None if ["dmesg", "controller-runtime"].contains(&log) => format!("{log}.log"),
        None => format!("service-logs/{log}.log"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_destroys_data_is_told_from_what_reads() {
        for code in [
            "talosctl -n {node} reset",
            "talosctl wipe disk sdb",
            "etcd remove-member 1",
            "dd if=/dev/zero",
            "--graceful=false",
        ] {
            assert!(is_destructive(code, false), "{code}");
        }
        for code in ["talosctl -n {node} dmesg | grep reset", "talosctl etcd members", "ddns", "reset"] {
            assert!(!is_destructive(code, false), "{code}");
        }
    }

    #[test]
    fn the_shared_suspects_destroy_nothing() {
        let text = include_str!("../../data/suspects.toml");
        assert_eq!(text.split('`').skip(1).step_by(2).find(|code| is_destructive(code, false)), None);
    }
}
