//! How many more bytes and entries one input may yield, shared by all threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

/// An entry with an error keeps about 5 KB until the end, so this many fit in 2 GB.
pub const MAX_ENTRIES: usize = 200_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Any,
    Stored,
}

pub struct Allowance {
    bytes_left: AtomicU64,
    entries: AtomicUsize,
    is_in_attempt: AtomicBool,
    needs_order: AtomicBool,
}

impl Allowance {
    pub fn new(bytes: u64) -> Self {
        let needs_order = rayon::current_num_threads() == 1;
        Self {
            bytes_left: bytes.into(),
            entries: 0.into(),
            is_in_attempt: false.into(),
            needs_order: needs_order.into(),
        }
    }

    /// Whether that many were left.
    pub fn take_bytes(&self, count: u64) -> bool {
        let before = self.bytes_left.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(count)));
        before.is_ok_and(|left| left >= count)
    }

    pub fn take_entries(&self, count: usize) -> bool {
        self.entries.fetch_add(count.min(MAX_ENTRIES + 1), Relaxed).saturating_add(count) <= MAX_ENTRIES
    }

    pub fn has_bytes(&self) -> bool {
        self.bytes_left.load(Relaxed) > 0
    }

    /// Lets `read` use any order. If the allowance runs out meanwhile, chance has picked the entries that lose, so
    /// the outermost container is read again in its stored order.
    pub fn share<R>(&self, read: impl Fn(Order) -> R) -> R {
        if self.needs_order.load(Relaxed) {
            return read(Order::Stored);
        }
        if self.is_in_attempt.swap(true, Relaxed) {
            return read(Order::Any);
        }
        let (bytes_left, entries) = (self.bytes_left.load(Relaxed), self.entries.load(Relaxed));
        let attempt = read(Order::Any);
        self.is_in_attempt.store(false, Relaxed);
        if self.has_bytes() && self.entries.load(Relaxed) <= MAX_ENTRIES {
            return attempt;
        }
        drop(attempt);
        self.bytes_left.store(bytes_left, Relaxed);
        self.entries.store(entries, Relaxed);
        self.needs_order.store(true, Relaxed);
        read(Order::Stored)
    }
}
