//! `talosctl health` prints each check again and again, and only its last status counts.

const MAX_CHECKS: usize = 64;

/// The status report that a line belongs to.
#[derive(Clone, Copy, Debug)]
pub struct CheckStatus {
    check: usize,
    /// Counts the reports, since lines share a number in an export and run backwards in newest-first text.
    serial: u64,
}

#[derive(Default)]
pub struct HealthChecks {
    /// Each check's name, and the serial of its last status that says something.
    checks: Vec<(String, u64)>,
    current: Option<CheckStatus>,
    reports: u64,
}

impl HealthChecks {
    pub fn observe(&mut self, text: &str) -> Option<CheckStatus> {
        let text = text.trim_start_matches(|c: char| !c.is_ascii() || c.is_whitespace());
        match text.strip_prefix("waiting for ").and_then(|rest| rest.split_once(": ")) {
            Some((name, status)) => self.current = self.report(name, status.trim()),
            None if text.starts_with('*') || text.is_empty() => {}
            None => self.current = None,
        }
        self.current
    }

    fn report(&mut self, name: &str, status: &str) -> Option<CheckStatus> {
        self.reports += 1;
        let serial = self.reports;
        let check = self.checks.iter().position(|(known, _)| known == name).unwrap_or(self.checks.len());
        if check == self.checks.len() && check < MAX_CHECKS {
            self.checks.push((name.into(), serial));
        }
        let (_, last) = self.checks.get_mut(check)?;
        // When time runs out the last status is only that, and the one before it has the cause.
        let gave_up = ["deadline", "context canceled"].iter().any(|words| status.contains(words));
        if status != "..." && !gave_up {
            *last = serial;
        }
        Some(CheckStatus { check, serial })
    }

    pub fn is_superseded(&self, status: CheckStatus) -> bool {
        self.checks.get(status.check).is_some_and(|(_, last)| *last > status.serial)
    }
}
