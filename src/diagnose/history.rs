//! A node's boots and milestones, which tell start-up noise from failure, and what goes on from what has stopped.

use super::clock::Point;
use super::dossier::{Dossier, NodeInput};
use super::episode::Episode;
use crate::model::{self, Readiness};
use crate::record::Stamp;
use crate::scan::EventKind;
use crate::time::{HOUR, MINUTE, Millis, SECOND, spoken};

/// A node this young has not had time to get past its start-up errors.
pub const JUST_BOOTED: Millis = 2 * MINUTE;
const FIRST_REPORT: Millis = 90 * SECOND;
/// A drain, a shutdown and slow firmware.
const LONGEST_REBOOT: Millis = 15 * MINUTE;
/// Add-ons start only once the node is ready.
const SETTLING: Millis = 5 * MINUTE;
/// Stands in for the start-up of a ready node whose logs have lost it.
const USUAL_STARTUP: Millis = 15 * MINUTE;
/// What went on for longer was a failure, even if it ended.
const LONGEST_NOISE: Millis = 30 * MINUTE;
/// A paste is a selection, so only this much later output shows that something has stopped.
const PASTE_MOVED_ON: (Millis, u64) = (HOUR, 50);
/// The end of a log that has no times.
const TAIL_LINES: u64 = 10;

/// What is known about a node's boots in one input, whatever the signature.
pub struct BootHistory<'a> {
    pub dossier: &'a Dossier<'a>,
    pub origin: NodeInput,
    events: Vec<(EventKind, Point)>,
    boots: Vec<Point>,
}

/// What a signature knows of a burst's recovery.
#[derive(Default)]
pub struct Recovery {
    /// A later line shows it.
    pub is_logged: bool,
    /// The error is logged only once, so without a recovery its silence proves nothing.
    pub is_awaited: bool,
}

impl<'a> BootHistory<'a> {
    pub fn new(dossier: &'a Dossier, origin: NodeInput) -> Self {
        let events = dossier.events_in(origin);
        let boots = events
            .iter()
            .filter(|(kind, _)| matches!(kind, EventKind::Boot | EventKind::Reboot))
            .map(|(_, point)| *point)
            .collect();
        Self { dossier, origin, events, boots }
    }

    fn events(&self, kind: EventKind) -> impl Iterator<Item = Point> {
        self.events.iter().filter(move |(known, _)| *known == kind).map(|(_, point)| *point)
    }

    fn is_one_boot(&self, earlier: Point, later: Point) -> bool {
        !self.boots.iter().any(|boot| boot.is_after(earlier) && !boot.is_after(later))
    }

    /// A paste has no boot time: it ends wherever its author stopped copying.
    fn boot(&self) -> Option<Millis> {
        self.dossier.nodes[self.origin.node].clock.boot.filter(|_| self.origin.paste.is_none())
    }

    pub fn young_age(&self) -> Option<Millis> {
        self.boot()
            .and(self.dossier.nodes[self.origin.node].clock.uptime())
            .filter(|uptime| *uptime < JUST_BOOTED && !self.was_down_before_boot())
    }

    /// Kubernetes has called the node not ready since well before its boot, so the boot is not what keeps it down. A machine
    /// that was only switched off gets the time that its kubelet needs to report.
    pub fn was_down_before_boot(&self) -> bool {
        let uptime = self.dossier.nodes[self.origin.node].clock.uptime().unwrap_or(0);
        let is_down =
            |readiness| readiness == Readiness::NotReady || (readiness == Readiness::Silent && uptime >= FIRST_REPORT);
        let since = self
            .model()
            .kubernetes
            .node
            .get()
            .filter(|object| is_down(object.readiness))
            .and_then(|object| object.since);
        since.zip(self.boot()).is_some_and(|(since, boot)| since < boot - LONGEST_REBOOT)
    }

    fn model(&self) -> &'a model::Node<'a> {
        &self.dossier.cluster.nodes[self.origin.node]
    }

    pub fn is_before_boot(&self, point: Point) -> bool {
        point.wall().zip(self.boot()).is_some_and(|(time, boot)| time < boot - MINUTE)
    }

    pub fn is_during_startup(&self, point: Point) -> bool {
        let is_settled = |ready: Point| {
            point.is_after(ready)
                && point.since(ready).is_none_or(|age| age > SETTLING)
                && self.is_one_boot(ready, point)
        };
        // "Ready" is logged again after every lapse, so a wrapped log's first one need not be the boot's.
        let lacks_startup =
            self.events(EventKind::Boot).next().is_none() || self.events(EventKind::Ready).next().is_none();
        let is_late = point.wall().zip(self.boot()).is_some_and(|(time, boot)| time > boot + USUAL_STARTUP);
        let is_ready = self.model().is_ready().is(true).is_some();
        !(self.events(EventKind::Ready).any(is_settled) || (lacks_startup && is_late && is_ready))
    }

    /// For a signature that is expected during start-up: it stopped, and the boot moved on.
    pub fn is_boot_noise(&self, burst: &Episode, recovery: &Recovery) -> bool {
        let last = burst.last;
        if self.young_age().is_some() || self.is_before_boot(last) {
            return true;
        }
        if !self.is_during_startup(last) || burst.duration().is_some_and(|duration| duration > LONGEST_NOISE) {
            return false;
        }
        if (recovery.is_logged && self.shows_a_boot(last)) || self.follows(EventKind::Ready, last) {
            return true;
        }
        let is_still_awaited = recovery.is_awaited && !self.follows(EventKind::SequenceDone, last);
        !is_still_awaited && self.has_missed_retries(burst) && self.has_moved_on(burst)
    }

    /// Whether such an event comes after the point, in the same boot.
    fn follows(&self, kind: EventKind, point: Point) -> bool {
        // A row of a service table says how things stand, wherever it is pasted.
        let is_later = |event: Point| point.time.is_some() || !matches!(event.time, Some(Stamp::Age(_)));
        self.events(kind).any(|event| is_later(event) && event.is_after(point) && self.is_one_boot(point, event))
    }

    fn shows_a_boot(&self, point: Point) -> bool {
        self.boot().is_some() || !self.events.is_empty() || matches!(point.time, Some(Stamp::Uptime(..=USUAL_STARTUP)))
    }

    /// The silence after the burst is longer than its own rhythm, in time or else in lines.
    fn has_missed_retries(&self, burst: &Episode) -> bool {
        match self.dossier.time_after(self.origin, burst.last) {
            Some(quiet) => burst.pause.is_none_or(|pause| quiet > 2 * pause),
            None => {
                let lines_spanned = burst.last.order.saturating_sub(burst.first.order);
                burst.count() == 1 || self.dossier.lines_after(burst.last) * (burst.count() - 1) > lines_spanned
            }
        }
    }

    fn has_moved_on(&self, burst: &Episode) -> bool {
        let last = burst.last;
        let mut milestones = self.events(EventKind::Progress).chain(self.events(EventKind::Ready));
        let ended_with_boot = self.dossier.time_after(self.origin, last).is_some_and(|quiet| quiet > JUST_BOOTED)
            && milestones.any(|event| last.since(event).is_some_and(|age| age.abs() <= SETTLING));
        let is_early_without_times = last.time.is_none() && self.origin.paste.is_none() && !self.is_in_tail(burst);
        self.follows(EventKind::Progress, last)
            || self.follows(EventKind::SequenceDone, last)
            || ended_with_boot
            || is_early_without_times
    }

    fn is_in_tail(&self, episode: &Episode) -> bool {
        let after = self.dossier.lines_after(episode.last);
        let file = &self.dossier.files[episode.last.file];
        // A quiet service's last line can be as old as the boot.
        let service = self.model().status.service(file.label());
        let is_stale =
            episode.count() < 3 && service.is_some_and(|service| service.state == "Running" && service.is_up());
        (after <= TAIL_LINES || after * 10 <= episode.last.order) && !is_stale
    }

    /// Why the episode counts as still going on, if it does.
    pub fn going_on(&self, episode: &Episode, retry: Millis) -> Option<String> {
        let quiet = self.dossier.time_after(self.origin, episode.last);
        let patience = retry.max(2 * episode.pause.unwrap_or(0));
        if self.origin.paste.is_some() {
            let has_moved_on = quiet.is_some_and(|quiet| quiet > patience.max(PASTE_MOVED_ON.0))
                && self.dossier.lines_after(episode.last) > PASTE_MOVED_ON.1;
            return (!has_moved_on).then(|| "the input shows no recovery".into());
        }
        match quiet {
            _ if self.is_before_boot(episode.last) => None,
            Some(quiet) => (quiet <= patience).then(|| format!("last seen {} before capture", spoken(quiet))),
            None => self.is_in_tail(episode).then(|| "among the last lines of a log that has no times".into()),
        }
    }
}
