//! How far Talos has come: its stage, its unmet conditions, its services and its processes.

use super::documents::Documents;
use super::known::{Cited, Known, List, Proof};
use crate::time::{self, Millis};

pub struct Status<'a> {
    pub stage: Known<'a, String>,
    pub is_ready: Known<'a, bool>,
    /// Name and reason.
    pub unmet: List<'a, (String, String)>,
    /// Id and message.
    pub diagnostics: List<'a, (String, String)>,
    pub services: List<'a, Service>,
    /// The largest and the control plane's: each program, and its resident bytes.
    pub processes: List<'a, (String, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Health {
    Passing,
    Failing,
    /// It has no check, or no result yet.
    Unchecked,
}

pub struct Service {
    pub id: String,
    /// As Talos names it: `Running`, `Waiting`, `Preparing`, `Failed` and so on.
    pub state: String,
    pub health: Health,
    pub event: String,
    /// The age of that event.
    pub age: Option<Millis>,
    /// How often it exited in the last five minutes.
    pub exits: u64,
}

impl Service {
    pub fn is_up(&self) -> bool {
        let has_just_restarted = self.exits >= 2 && self.age.is_none_or(|age| age < 30 * time::SECOND);
        let lacks_first_check =
            self.health == Health::Unchecked && ["etcd", "kubelet", "cri"].contains(&self.id.as_str());
        match self.state.as_str() {
            "Running" => self.health != Health::Failing && !has_just_restarted && !lacks_first_check,
            state => state == "Skipped" || (state == "Finished" && self.id.starts_with("ext-")),
        }
    }

    /// It tried and could not, unlike one that waits or is on its way up.
    pub fn has_failed(&self) -> bool {
        !self.is_up() && (self.state == "Failed" || self.exits > 0 || self.event.contains("going to restart"))
    }

    /// Such as `time sync` or `service "cri" to be "up"`.
    pub fn waits_for(&self) -> Option<&str> {
        self.event.strip_prefix("Waiting for ").filter(|_| self.state == "Waiting")
    }
}

fn service<'a>(row: &Proof<'a>) -> Option<Cited<'a, Service>> {
    let health = match row.text("/health").as_deref() {
        Some("OK") => Health::Passing,
        Some("Fail") => Health::Failing,
        _ => Health::Unchecked,
    };
    let age = row.parse("/seconds").and_then(time::from_seconds);
    let service = Service {
        id: row.text("/id")?,
        state: row.text("/state")?,
        health,
        event: row.text("/event").unwrap_or_default(),
        age,
        exits: row.parse("/exits").unwrap_or(0),
    };
    Some(row.cite(if service.exits > 0 && !service.is_up() { "/exit" } else { "/event" }, service))
}

/// The resource says less than the `.state` file, and exists only while the service runs.
fn service_resource<'a>(status: &Proof<'a>) -> Option<Cited<'a, Service>> {
    let health = match (status.is("/spec/unknown", "true"), status.parse("/spec/healthy")?) {
        (true, _) => Health::Unchecked,
        (_, true) => Health::Passing,
        _ => Health::Failing,
    };
    let state = if status.parse("/spec/running")? { "Running" } else { "Waiting" };
    Some(status.cite(
        "/spec",
        Service { id: status.id(), state: state.into(), health, event: String::new(), age: None, exits: 0 },
    ))
}

impl<'a> Status<'a> {
    pub fn read(documents: &Documents<'a>) -> Self {
        const MACHINE: &str = "machinestatuses.runtime";
        let conditions =
            documents.each(MACHINE).take(1).flat_map(|machine| machine.items("/spec/status/unmetConditions"));
        let unmet = conditions.filter_map(|condition| {
            Some(condition.cite("/reason", (condition.text("/name")?, condition.text("/reason")?)))
        });
        let mut services = documents.list("service", service);
        // In a paste, the later word about a service counts.
        services.items.reverse();
        services.items.extend(documents.list("services.v1alpha1", service_resource).items);
        services.items.sort_by(|a, b| a.id.cmp(&b.id));
        services.items.dedup_by(|a, b| a.id == b.id);
        Self {
            stage: documents.value(MACHINE, "/spec/stage"),
            is_ready: documents.value(MACHINE, "/spec/status/ready"),
            unmet: List { items: unmet.collect(), is_whole: documents.is_whole(MACHINE) },
            diagnostics: documents.list("diagnostics.runtime", |diagnostic| {
                Some(diagnostic.cite("/spec/message", (diagnostic.id(), diagnostic.text("/spec/message")?)))
            }),
            services,
            processes: documents.list("processes", |process| {
                Some(process.cite("", (process.text("/program")?, process.parse("/resident_bytes")?)))
            }),
        }
    }

    pub fn booting(&self) -> Option<&Proof<'a>> {
        self.stage.is("booting".into())
    }

    pub fn service(&self, id: &str) -> Option<&Cited<'a, Service>> {
        self.services.find(|service| service.id == id)
    }

    /// The unmet condition whose reason has these words.
    pub fn unmet_with(&self, words: &str) -> Option<&Proof<'a>> {
        self.unmet.find(|(_, reason)| reason.contains(words)).map(|condition| &condition.proof)
    }

    /// A service that waits for something with these words.
    pub fn waiting_for(&self, words: &str) -> Option<&Cited<'a, Service>> {
        self.services.find(|service| service.waits_for().is_some_and(|awaited| awaited.contains(words)))
    }
}
