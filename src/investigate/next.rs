//! What to send next: only what is missing, or would decide between the suspects that remain.

use super::case::Case;
use super::{audience, held};
use crate::diagnose::absent::absent_nodes;
use crate::diagnose::dossier::Dossier;
use crate::report::{Finding, Next, Outcome};
use crate::signature::Captures;
use crate::vocabulary::Layer;

/// The causes whose suspects are followed up, and the commands asked for in all.
const CAUSES: usize = 2;
const COMMANDS: usize = 5;
const NODES: usize = 12;

/// `ranked` are the findings in order, each with its case.
pub fn of<'c>(
    dossier: &Dossier,
    is_complete: bool,
    ranked: impl Iterator<Item = (&'c Case<'c>, &'c Finding)>,
) -> Vec<Next> {
    let causes: Vec<_> =
        ranked.filter(|(_, finding)| finding.root.is_none() && finding.is_problem()).take(CAUSES).collect();
    let undecided = causes.iter().filter(|(case, _)| case.confirmed().is_none());
    let questions = undecided.flat_map(|(case, finding)| {
        case.tested.iter().filter(|tested| tested.outcome == Outcome::Unknown).filter_map(|tested| {
            let command = tested
                .suspect
                .command
                .as_ref()
                .map(|command| audience::of(dossier, case.occurrences[0].node()).own_command(command))
                .filter(|command| held::local_command(dossier, case.occurrences[0].node(), command).is_none())?;
            Some(Next {
                command,
                why: format!("shows whether {}", tested.suspect.name),
                values: finding.values.clone(),
            })
        })
    });
    let lead = causes.first().map(|(case, _)| *case);
    bundle(dossier, is_complete, lead).into_iter().chain(questions).take(COMMANDS).collect()
}

fn bundle(dossier: &Dossier, is_complete: bool, lead: Option<&Case>) -> Option<Next> {
    let names = |is_wanted: &dyn Fn(bool) -> bool| {
        dossier
            .nodes
            .iter()
            .filter(|node| !node.is_hearsay && is_wanted(node.is_captured))
            .filter_map(|node| node.owned_name())
            .collect::<Vec<_>>()
    };
    let captured = names(&|is_captured| is_captured);
    let needs_planes = lead.is_some_and(|lead| {
        !lead.knows_why() && lead.layer.is_some_and(|layer| (Layer::Etcd..=Layer::Registered).contains(&layer))
    });
    let wanted = absent_nodes(dossier).into_iter().filter(|node| {
        node.is_ready != Some(true) && (lead.is_none() || node.is_ready.is_some())
            || (needs_planes && node.is_control_plane)
    });
    let absent: Vec<String> = wanted.map(|node| node.address.unwrap_or(node.name)).collect();
    let (nodes, why) = match () {
        () if !is_complete && !captured.is_empty() => (captured, "this bundle is cut off or damaged, so take it again"),
        () if captured.is_empty() && lead.is_none_or(|lead| !lead.knows_why()) => {
            (names(&|_| true), "a bundle has the state and the logs that decide what a paste cannot")
        }
        () if !absent.is_empty() => (absent, "the bundle lacks these nodes; leave out any that does not answer"),
        () => return None,
    };
    let is_encrypted =
        dossier.nodes.iter().filter_map(|node| node.version()).any(|version| (version.major, version.minor) >= (1, 14));
    let mut values: Captures =
        nodes.into_iter().take(NODES).enumerate().map(|(index, node)| (format!("node{index}"), node)).collect();
    let list = (0..values.len().max(1)).map(|index| format!("{{node{index}|NODES}}")).collect::<Vec<_>>().join(",");
    values.insert(
        "file".into(),
        if dossier.files.iter().any(|file| file.input == "support.zip") { "support-2.zip" } else { "support.zip" }
            .into(),
    );
    let flag = if is_encrypted { " --no-encryption" } else { "" };
    Some(Next { command: format!("talosctl support --nodes {list} -O {{file}}{flag}"), why: why.into(), values })
}
