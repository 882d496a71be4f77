//! Works out a node's clock from its logs: capture, boot, NTP steps, and how far dmesg is off.

use std::collections::HashMap;

use super::clock::{Clock, MAX_DRIFT, wall};
use super::file::{File, Log};
use crate::model::Node;
use crate::record::Stamp;
use crate::scan::EventKind;
use crate::time::Millis;
use crate::vocabulary::Source;

/// `captured` is the node's model, if the bundle has its files.
pub fn clock_of(captured: Option<&Node>, all: &[(&File, &Log)]) -> Clock {
    let last_wall = |log: &Log| wall(log.track.last_stamped?.stamp?);
    let mut clock = Clock { latest: all.iter().filter_map(|(_, log)| last_wall(log)).max(), ..Clock::default() };
    let logs: Vec<_> = all.iter().copied().filter(|(file, _)| !file.is_paste()).collect();
    let newest = |is_wanted: &dyn Fn(&Source) -> bool| {
        logs.iter().filter(|(file, _)| file.source().is_some_and(is_wanted)).filter_map(|(_, log)| last_wall(log)).max()
    };

    // The bundle's own requests are the last lines of machined and apid. Workloads and extensions may log local time.
    let trusted = newest(&|source| matches!(source, Source::Machined | Source::Apid))
        .or_else(|| newest(&|source| *source != Source::Dmesg && !source.is_workload()))
        .max(captured.and_then(|node| node.identity.refreshed.get().copied()))
        .max(newest(&|source| *source == Source::ControllerRuntime));
    let kernel = newest(&|source| *source == Source::Dmesg)
        .filter(|last| trusted.is_none_or(|trusted| *last > trusted + MAX_DRIFT));
    clock.capture = kernel.or(trusted).or_else(|| newest(&|_| true));

    let dmesg = logs.iter().find(|(file, _)| file.is(&Source::Dmesg)).map(|(_, log)| log.track);
    let events =
        || dmesg.iter().flat_map(|track| &track.events).filter_map(|event| Some((event.kind, wall(event.at.stamp?)?)));
    clock.steps = events()
        .filter_map(|(kind, at)| if let EventKind::ClockStep(step) = kind { Some((at, step)) } else { None })
        .take(16)
        .collect();
    if let Some(dmesg) = dmesg {
        measure_offsets(&mut clock, &dmesg.echoes, &logs);
    }
    let oldest_event = || {
        let (file, log) = logs.iter().find(|(file, _)| file.entry.path.ends_with("/machined.state"))?;
        wall(clock.correct(log.track.first_stamped?.stamp?, file))
    };
    clock.boot = events()
        .rfind(|(kind, _)| *kind == EventKind::Boot)
        .map(|(_, at)| at - clock.offset_at(at))
        .or_else(|| Some(clock.after_steps(*captured?.identity.started.get()?)))
        .or_else(oldest_event);
    clock
}

/// Compares the times of messages that stand exactly once in dmesg and once in another log.
fn measure_offsets(clock: &mut Clock, dmesg: &[(u64, Stamp)], logs: &[(&File, &Log)]) {
    let in_dmesg = unique(dmesg);
    let (mut from_logs, mut from_ages) = (Vec::new(), Vec::new());
    for (_, log) in logs.iter().filter(|(file, _)| !file.is(&Source::Dmesg)) {
        for (message, stamp) in unique(&log.track.echoes) {
            let Some(&Stamp::Wall(at)) = in_dmesg.get(&message) else { continue };
            let later_steps: Millis =
                clock.steps.iter().filter(|(step_at, _)| *step_at > at).map(|(_, step)| step).sum();
            match (stamp, clock.capture) {
                (Stamp::Wall(time), _) => from_logs.push((at, at - time - later_steps)),
                (Stamp::Age(age), Some(capture)) => from_ages.push((at, at - capture - age - later_steps)),
                _ => {}
            }
        }
    }
    if let Some(skew) = median(&from_ages).filter(|skew| skew.abs() > MAX_DRIFT) {
        clock.client_skew = skew;
    } else {
        from_logs.append(&mut from_ages);
    }
    // Two logs can each hold a different one of a message's repeats, so stray pairs are dropped.
    from_logs.retain(|(_, offset)| offset.abs() <= MAX_DRIFT);
    from_logs.sort_unstable();
    let around = |index: usize| &from_logs[index.saturating_sub(2)..from_logs.len().min(index + 3)];
    clock.offsets =
        (0..from_logs.len()).filter_map(|index| Some((from_logs[index].0, median(around(index))?))).collect();
}

fn unique(echoes: &[(u64, Stamp)]) -> HashMap<u64, Stamp> {
    let mut seen = HashMap::new();
    for &(message, stamp) in echoes {
        seen.entry(message).and_modify(|once| *once = None).or_insert(Some(stamp));
    }
    seen.into_iter().filter_map(|(message, stamp)| Some((message, stamp?))).collect()
}

fn median(offsets: &[(Millis, Millis)]) -> Option<Millis> {
    let mut values: Vec<_> = offsets.iter().map(|(_, offset)| *offset).collect();
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}
