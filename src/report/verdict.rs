//! The one sentence at the top.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Contents, Finding, State};
use crate::text::{counted, listed};
use crate::vocabulary::display_as_json;

display_as_json!(Status);

#[derive(Default, Serialize, JsonSchema)]
pub struct Verdict {
    pub status: Status,
    /// One sentence.
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Problems,
    #[default]
    Inconclusive,
    Healthy,
}

impl Verdict {
    pub fn of(report: &Contents) -> Self {
        let ongoing = match report.unknown.iter().filter(|unknown| unknown.ongoing).count() {
            0 => None,
            count => Some(format!(
                "{} {} still going on",
                counted(count, "unrecognised error"),
                if count == 1 { "is" } else { "are" }
            )),
        };
        let ignored = (!report.ignored.is_empty()).then(|| {
            format!(
                "--ignore leaves out {}, which {} open",
                listed(&report.ignored, 5),
                if report.ignored.len() == 1 { "is" } else { "are" }
            )
        });
        let mut causes = report.causes();
        let (status, mut clauses) = match (causes.next(), report.doubt) {
            (Some(root), _) => {
                let others = causes.count();
                let more = (others > 0).then(|| {
                    format!("{} {} open", counted(others, "other problem"), if others == 1 { "is" } else { "are" })
                });
                (Status::Problems, [Some(root_clause(root)), more, ignored].into_iter().flatten().collect())
            }
            (None, _) if let Some(ignored) = ignored => {
                (Status::Inconclusive, vec![format!("No other known failure is open, but {ignored}")])
            }
            (None, Some(doubt)) => (Status::Inconclusive, vec![format!("No known failure is open, but {doubt}")]),
            (None, None) => {
                let nodes = if report.nodes.len() == 1 {
                    "The node looks".into()
                } else {
                    format!("All {} nodes look", report.nodes.len())
                };
                (Status::Healthy, vec![format!("{nodes} healthy: no known failure is open")])
            }
        };
        clauses.extend(ongoing);
        Verdict { status, text: format!("{}.", clauses.join("; ")) }
    }
}

fn root_clause(root: &Finding) -> String {
    let recurring = (root.state == State::Recurring).then(|| "recurring".to_owned());
    // A title that blames one node must not read as if it held for them all.
    let blames_one = root.nodes.len() > 1 && root.values.get("host").is_some_and(|host| root.title.contains(host));
    let on = if blames_one { "seen on" } else { "on" };
    let place = match root.nodes.len() {
        0 => None,
        1 | 2 => Some(format!("{on} {}", root.nodes.join(" and "))),
        count => Some(format!("{on} {count} nodes")),
    };
    let details: Vec<String> = recurring.into_iter().chain(place).collect();
    let title = root.title.trim_end_matches('.');
    if details.is_empty() { title.into() } else { format!("{title} ({})", details.join(", ")) }
}
