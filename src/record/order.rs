//! Log viewers show the newest line first. This puts such text in the order of time, so that "later" means later.

use super::Stamp;
use super::opening;
use super::row::Row;
use crate::time::{DAY, Millis, SECOND};

/// The direction is decided on this many dated lines, or on those among this many lines.
const PROBE: (usize, usize) = (32, 512);
/// The most that is turned round in one piece.
const MAX_HELD_BYTES: usize = 16 << 20;
const JITTER: Millis = 2 * SECOND;

/// Whether a console's clock has gone back to zero. Stamps also step back a little by themselves, and people paste
/// excerpts in any order.
pub fn is_reboot(before: Millis, uptime: Millis) -> bool {
    uptime + JITTER < before && uptime < before / 2 && uptime < 60 * SECOND
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Direction {
    #[default]
    Undecided,
    OldestFirst,
    NewestFirst,
}

/// A dated line, and the undated ones below it.
struct Group {
    stamp: Stamp,
    rows: Vec<Row>,
}

/// Each command's output and each code block has its own direction.
#[derive(Default)]
pub struct Order {
    direction: Direction,
    held: Vec<Group>,
    held_rows: usize,
    held_bytes: usize,
    /// The first piece of a text that is too long to hold. It waits for the end, since it decides what is still going on.
    newest: Vec<Group>,
    follows_blank: bool,
}

impl Order {
    /// `stamp_of` is called only while the direction matters.
    pub fn push(&mut self, row: Row, stamp_of: impl Fn(&Row) -> Option<Stamp>, emit: &mut impl FnMut(Row)) {
        if row.text.starts_with("```") || opening::is_prompt(&row.text) {
            self.finish(emit);
        }
        if row.is_unmerged {
            self.direction = Direction::NewestFirst;
        }
        if self.direction == Direction::OldestFirst {
            return emit(row);
        }
        let stamp = stamp_of(&row);
        let follows_blank = std::mem::replace(&mut self.follows_blank, row.text.is_empty());
        if stamp.is_none() && follows_blank && !row.text.is_empty() {
            self.finish(emit);
        }
        let size = row.text.len() + size_of::<Row>() + size_of::<Group>();
        match (stamp, self.held.last_mut()) {
            (Some(stamp), _) => self.held.push(Group { stamp, rows: vec![row] }),
            (None, Some(group)) => group.rows.push(row),
            (None, None) => return emit(row),
        }
        (self.held_rows, self.held_bytes) = (self.held_rows + 1, self.held_bytes + size);
        let is_full = self.held_bytes > MAX_HELD_BYTES;
        if self.direction == Direction::Undecided
            && (self.held.len() >= PROBE.0 || self.held_rows >= PROBE.1 || is_full)
        {
            self.decide();
        }
        match self.direction {
            Direction::NewestFirst if is_full && self.newest.is_empty() => self.newest = self.take(),
            Direction::NewestFirst if is_full => release(self.take(), emit),
            Direction::OldestFirst => release(self.take(), emit),
            _ => {}
        }
    }

    pub fn finish(&mut self, emit: &mut impl FnMut(Row)) {
        if self.direction == Direction::Undecided {
            self.decide();
        }
        release(self.take(), emit);
        release(std::mem::take(self).newest, emit);
    }

    /// Nodes are printed one after the other and logs are pasted so, which gives some steps back in any text.
    fn decide(&mut self) {
        let (mut forward, mut back, mut reboots, mut is_far_back) = (0, 0, 0, false);
        for (earlier, later) in self.held.iter().zip(self.held.iter().skip(1)) {
            match (earlier.stamp, later.stamp, later.stamp.since(earlier.stamp)) {
                (Stamp::Uptime(before), Stamp::Uptime(uptime), _) if is_reboot(before, uptime) => reboots += 1,
                // New Year.
                (Stamp::Yearless(_), _, Some(step)) if step.abs() > 300 * DAY => {}
                (_, _, Some(1..)) => forward += 1,
                (_, _, Some(step @ ..=-1)) => (back, is_far_back) = (back + 1, is_far_back || step < -JITTER),
                _ => {}
            }
        }
        let is_reversed = back > 3 * forward && (back > reboots || is_far_back);
        self.direction = if is_reversed { Direction::NewestFirst } else { Direction::OldestFirst };
    }

    /// What is held, oldest first.
    fn take(&mut self) -> Vec<Group> {
        (self.held_rows, self.held_bytes) = (0, 0);
        let mut groups = std::mem::take(&mut self.held);
        let wall = |group: &Group| if let Stamp::Wall(time) = group.stamp { Some(time) } else { None };
        if self.direction == Direction::NewestFirst {
            // Loki's streams can run either way, and lines of one instant must keep their order.
            let steps = groups.windows(2).filter_map(|pair| pair[1].stamp.since(pair[0].stamp));
            if steps.map(Millis::signum).sum::<Millis>() <= 0 {
                groups.reverse();
            }
            if groups.iter().all(|group| wall(group).is_some()) {
                groups.sort_by_key(wall);
            }
        }
        groups
    }
}

fn release(groups: Vec<Group>, emit: &mut impl FnMut(Row)) {
    groups.into_iter().flat_map(|group| group.rows).for_each(emit);
}
