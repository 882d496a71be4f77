//! Tells what wrote a line: from the log that holds it, or in a paste from the line itself.

use super::catalogue::{CATALOGUE, Row};
use super::controllers;
use crate::input::Entry;
use crate::record::{Record, Stamp};
use crate::report::ComponentKind::{self, Controller, Kernel, Pod, Service};
use crate::report::Evidence;
use crate::vocabulary::Source;

const MAX_NAME_BYTES: usize = 100;
/// The services that are built from Talos's own repository.
const TALOS_PROGRAMS: [&str; 10] = [
    "machined",
    "controller-runtime",
    "dns-resolve-cache",
    "apid",
    "trustd",
    "auditd",
    "syslogd",
    "registryd",
    "sandboxd",
    "dashboard",
];

pub struct Writer {
    pub kind: ComponentKind,
    pub name: String,
    /// The line stands in that program's own log, in a bundle.
    pub is_own_log: bool,
    /// Talos wrote the line, about this service.
    pub is_event: bool,
}

impl Writer {
    pub fn of(evidence: &Evidence) -> Option<Self> {
        let text = evidence.text.as_str();
        let raw = evidence.context.iter().find(|line| line.line == evidence.line).map_or(text, |line| &line.text);
        let is_from_talos = raw.contains("[talos] ") || raw.contains("\"controller-runtime\"");
        let own_log = |kind, name: &str| Some(Self { is_own_log: true, ..Self::new(kind, name) });
        let source = Entry::classify(&evidence.path).source;
        match &source {
            Some(pod @ Source::Pod(_)) => own_log(Pod, pod.program()),
            Some(Source::ServiceEvents) => Some(Self::event(evidence.path.rsplit('/').next()?.strip_suffix(".state")?)),
            Some(Source::Summary | Source::Mounts) => None,
            Some(log @ (Source::ControllerRuntime | Source::Machined)) => {
                Self::within_talos(text, true).or_else(|| own_log(Service, log.name()))
            }
            Some(Source::Dmesg) | None => Self::within_talos(text, is_from_talos)
                .or_else(|| is_from_talos.then(|| Self::talos_program(text)))
                .or_else(|| Self::labelled(text, raw))
                .or_else(|| Self::program(text, raw))
                .or_else(|| Self::kernel(text, raw, source.is_some())),
            Some(service) => own_log(Service, service.name()),
        }
    }

    /// Whether Talos's source can hold its words.
    pub fn is_talos(&self) -> bool {
        self.kind == Controller || self.is_event || (self.kind == Service && TALOS_PROGRAMS.contains(&&*self.name))
    }

    fn new(kind: ComponentKind, name: &str) -> Self {
        Self { kind, name: name.into(), is_own_log: false, is_event: false }
    }

    fn event(service: &str) -> Self {
        Self { is_event: true, ..Self::new(Service, service) }
    }

    fn within_talos(text: &str, is_from_talos: bool) -> Option<Self> {
        // Kubernetes' and Omni's programs have controllers too.
        let is_talos_name = |name: &&str| {
            controllers::TABLE.contains_key(*name)
                || (name.ends_with("Controller") && (is_from_talos || CATALOGUE.knows(Controller, name)))
        };
        let service = || Some(text.strip_prefix("service[")?.split_once("](")?.0).filter(|name| is_name(name));
        let controller = field(text, "controller").filter(is_talos_name);
        controller.map(|name| Self::new(Controller, name)).or_else(|| service().map(Self::event))
    }

    fn talos_program(text: &str) -> Self {
        Self::new(Service, field(text, "component").filter(|name| TALOS_PROGRAMS.contains(name)).unwrap_or("machined"))
    }

    /// Shipped logs name their service, and `kubectl logs --prefix` its pod.
    fn labelled(text: &str, raw: &str) -> Option<Self> {
        let pod = || Some(raw.strip_prefix("[pod/")?.split_once('/')?.0).filter(|name| is_name(name));
        let service = field(text, "talos-service").map(|name| Self::new(Service, name));
        service.or_else(|| pod().map(|name| Self::new(Pod, name)))
    }

    fn program(text: &str, raw: &str) -> Option<Self> {
        let klog = || raw.split_once("] ")?.0.rsplit(' ').next().filter(|file| file.contains(".go:"));
        let caller = text.split(' ').find_map(|word| word.strip_prefix("caller=")).or_else(klog).unwrap_or_default();
        let by_caller = |row: &Row| row.callers.iter().any(|start| caller.starts_with(start));
        let by_mark = |row: &Row| row.marks.iter().any(|mark| raw.contains(mark) || text.contains(mark));
        let find = |fits: &dyn Fn(&Row) -> bool| {
            [Service, Pod].into_iter().find_map(|kind| {
                let row = CATALOGUE.rows(kind).iter().find(|row| fits(row))?;
                Some(Self::new(kind, row.names.first()?.trim_end_matches('*')))
            })
        };
        // Of a node's programs, only the kubelet writes JSON with a caller, a number for the time, and no level.
        let has_epoch = raw.split_once("{\"ts\":").is_some_and(|(_, time)| time.starts_with(char::is_numeric));
        let is_kubelet = has_epoch && !caller.is_empty() && !raw.contains("\"level\":");
        find(&by_caller).or_else(|| find(&by_mark)).or_else(|| is_kubelet.then(|| Self::new(Service, "kubelet")))
    }

    fn kernel(text: &str, raw: &str, is_dmesg: bool) -> Option<Self> {
        let word = text.split([' ', ':']).next()?;
        // `ata3.00` and `nvme0n1` are known by their letters, and `i915` as it is.
        let names = [word, word.split(|c: char| c.is_ascii_digit()).next()?.trim_end_matches('-')];
        let known = names.into_iter().find(|name| CATALOGUE.knows(Kernel, name));
        let is_user_space = ["user:", "daemon:"].iter().any(|facility| raw.trim_start().starts_with(facility));
        let is_from_buffer =
            is_dmesg || raw.contains("kern:") || matches!(Record::decode(raw).stamp, Some(Stamp::Uptime(_)));
        // Without the buffer's stamp, only the form `driver device: text` tells a kernel line from a sentence.
        let names_device = |label: &str| {
            label.split(' ').skip(1).all(|word| word.contains(|c: char| c.is_ascii_digit() || "([".contains(c)))
        };
        let has_label = known.is_some() && text.split_once(": ").is_some_and(|(label, _)| names_device(label));
        (!is_user_space && (is_from_buffer || has_label)).then(|| Self::new(Kernel, known.unwrap_or_default()))
    }
}

/// The value of `key=`, if it is a name.
fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split(' ').find_map(|word| word.strip_prefix(key)?.strip_prefix('=')).filter(|value| is_name(value))
}

fn is_name(word: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&word.len()) && word.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}
