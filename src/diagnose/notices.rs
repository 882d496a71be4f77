//! What is missing from the input or odd about it, and whether it could be called healthy.

use std::collections::{BTreeMap, BTreeSet};

use super::absent::{Absent, absent_nodes};
use super::dossier::Dossier;
use super::exposure;
use super::file::File;
use super::filter::Filter;
use super::history::JUST_BOOTED;
use super::timeline::is_wrapped;
use crate::report::{Notice, NoticeKind};
use crate::text::{counted, listed};
use crate::vocabulary::Source;

const MAX_OF_A_KIND: usize = 20;

pub struct Notices {
    /// Those about something missing come first.
    pub all: Vec<Notice>,
    pub complete: bool,
    pub doubt: Option<&'static str>,
}

pub fn of(dossier: &Dossier, filter: &Filter) -> Notices {
    let refusals = dossier.files.iter().filter_map(|file| {
        let (line, reason) = file.scanned.refusal.as_ref()?;
        Some(format!("the document at {}:{line} {reason}, and was left out", file.entry.path))
    });
    let mut texts =
        capped(dossier.inputs.iter().flat_map(|input| input.reading.losses.iter().cloned()).chain(refusals), "loss");
    let complete = texts.is_empty();
    let lacking = lacking_files(dossier);
    let captured = || dossier.nodes.iter().filter(|node| node.is_captured);
    let states = || {
        dossier
            .nodes
            .iter()
            .zip(&dossier.cluster.nodes)
            .filter(|(node, _)| node.is_captured)
            .map(|(node, model)| (node, model.is_ready().get().copied()))
    };
    let absent = absent_nodes(dossier);
    let are_absent_ready = absent.iter().all(|node| node.is_ready == Some(true));
    let doubt = match () {
        () if !complete => Some("part of the input is missing"),
        () if captured().next().is_none() => {
            Some("this is not a whole bundle, so it cannot show that the cluster is healthy")
        }
        () if !lacking.is_empty() => Some("the bundle lacks some of its main files"),
        () if states().any(|(node, is_ready)| {
            node.clock.uptime().is_some_and(|uptime| uptime < JUST_BOOTED) && is_ready != Some(true)
        }) =>
        {
            Some("a node was still booting, so collect the bundle again in a few minutes")
        }
        () if states().any(|(_, is_ready)| is_ready == Some(false)) => Some("a node is not ready"),
        () if !are_absent_ready && filter.nodes.is_empty() => {
            Some("the bundle lacks nodes of the cluster, and does not show that they are ready")
        }
        () if filter.since.is_some() || filter.until.is_some() => Some("only part of the time was looked at"),
        () => None,
    };
    texts.extend(lacking);
    texts.extend(absence_notice(&absent).filter(|_| !are_absent_ready));
    if captured().next().is_some() && complete && !dossier.has_resource("nodes") {
        texts.push("the bundle has no Kubernetes data, which usually means that the API server did not answer".into());
    }
    let mut all: Vec<Notice> = texts.drain(..).map(|text| NoticeKind::Gap.of(text)).collect();
    all.extend(exposure::credentials(dossier).map(|text| NoticeKind::Credential.of(text)));
    texts.extend(absence_notice(&absent).filter(|_| are_absent_ready));
    if !dossier.cluster.configs.is_empty() {
        texts.push("a machine config is checked for settings that do not fit together, not for its syntax: talosctl validate does that".into());
    }
    texts.extend(wrapped_logs(dossier));
    if dossier.files.iter().any(|file| file.scanned.secrets.is_full) {
        texts.push(
            "a file names too many secrets to remember, so one that stands without its name may not be masked".into(),
        );
    }
    let cut = dossier.files.iter().filter(|file| file.scanned.cut_lines > 0);
    texts.extend(capped(
        cut.map(|file| {
            format!("{} of {} passed 1 MiB and got cut there", counted(file.scanned.cut_lines, "line"), file.entry.path)
        }),
        "long line",
    ));
    texts.extend(capped(dossier.inputs.iter().flat_map(|input| input.reading.notes.iter().cloned()), "unread file"));
    if dossier.files.iter().any(|file| file.scanned.has_zoneless_times) {
        texts.push("Omni shows times in the browser's zone without naming it; they are read as UTC".into());
    }
    if captured().any(|node| dossier.files_of(node).filter(|file| file.is(&Source::Summary)).count() > 1) {
        texts
            .push("a node is in more than one bundle, and they are read as one; to compare two, use --baseline".into());
    }
    if filter.is_narrowing() || !filter.ignored.is_empty() {
        texts.push("this report is filtered by --node, --since, --until or --ignore".into());
    }
    all.extend(texts.into_iter().map(|text| NoticeKind::Remark.of(text)));
    Notices { all, complete, doubt }
}

fn absence_notice(absent: &[Absent]) -> Option<String> {
    let shown = |node: &Absent| match node.is_ready {
        Some(true) => "Ready in Kubernetes",
        Some(false) => "not Ready in Kubernetes",
        None => "a member of which it shows nothing more",
    };
    let groups = absent.chunk_by(|a, b| a.is_ready == b.is_ready).map(|same| {
        format!("{} ({})", listed(&same.iter().map(|node| &node.name).collect::<Vec<_>>(), 8), shown(&same[0]))
    });
    (!absent.is_empty()).then(|| format!("the bundle has no files of {}", groups.collect::<Vec<_>>().join("; ")))
}

fn capped(notices: impl Iterator<Item = String>, noun: &str) -> Vec<String> {
    let mut notices: Vec<String> = notices.collect();
    notices.dedup();
    if notices.len() > MAX_OF_A_KIND {
        let more = notices.drain(MAX_OF_A_KIND..).count();
        notices.push(format!("and {} of the same kind", counted(more, &format!("more {noun} notice"))));
    }
    notices
}

fn lacking_files(dossier: &Dossier) -> Vec<String> {
    let mut nodes_by_lack: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for node in dossier.nodes.iter().filter(|node| node.is_captured) {
        let has = |is_wanted: &dyn Fn(&File) -> bool| dossier.has_file(node, is_wanted);
        let main_files = [
            ("dmesg.log", has(&|file| file.is(&Source::Dmesg))),
            ("controller-runtime.log", has(&|file| file.is(&Source::ControllerRuntime))),
            ("service logs", has(&|file| file.is(&Source::Machined) || file.is(&Source::Kubelet))),
            ("service states", has(&|file| file.is(&Source::ServiceEvents))),
            (
                "resources",
                has(&|file| file.is_resource("machinestatuses.runtime") || file.is_resource("services.v1alpha1")),
            ),
        ];
        let lacks: Vec<_> = main_files.iter().filter(|(_, is_there)| !is_there).map(|(name, _)| *name).collect();
        if !lacks.is_empty() {
            nodes_by_lack.entry(lacks.join(", ")).or_default().extend(node.name);
        }
    }
    nodes_by_lack.iter().map(|(lacks, nodes)| format!("the bundle lacks, for {}: {lacks}", listed(nodes, 3))).collect()
}

fn wrapped_logs(dossier: &Dossier) -> Option<String> {
    let wrapped =
        dossier.logs.iter().map(|log| (&dossier.files[log.file], log)).filter(|(file, log)| is_wrapped(file, log));
    let sources: Vec<&str> = wrapped.map(|(file, _)| file.label()).collect::<BTreeSet<_>>().into_iter().collect();
    (!sources.is_empty())
        .then(|| format!("wrapped logs, which say nothing about earlier times: {}", listed(&sources, 10)))
}
