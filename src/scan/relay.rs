//! Lets another thread take one stage of a stream's work, in order and in bounded memory.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Past this many, the producer takes them itself, so nothing ever waits for a thread that is not running.
const MAX_WAITING: usize = 32;

/// Runs `produce`, and `consume` on each item that it hands over. Without `is_shared`, this thread does both.
pub fn relay<T: Send, R>(
    is_shared: bool,
    mut consume: impl FnMut(T) + Send,
    produce: impl FnOnce(&mut dyn FnMut(T)) -> R,
) -> R {
    if !is_shared || rayon::current_num_threads() == 1 {
        return produce(&mut consume);
    }
    let (waiting, consumer) = (Mutex::new(VecDeque::new()), Mutex::new(consume));
    let next = || lock(&waiting).pop_front();
    let help = || consumer.try_lock().map(|mut consume| std::iter::from_fn(next).for_each(&mut *consume)).ok();
    let result = rayon::in_place_scope(|scope| {
        produce(&mut |item| {
            lock(&waiting).push_back(item);
            let count = lock(&waiting).len();
            if count > MAX_WAITING {
                let mut consume = lock(&consumer);
                next().into_iter().for_each(&mut *consume);
            } else if count % 4 == 0 {
                scope.spawn(|_| _ = help());
            }
        })
    });
    help();
    result
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::relay;

    #[test]
    fn every_item_arrives_in_order_even_when_all_threads_produce() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        for producers in [1, 3, 8] {
            let run = |_| {
                let mut taken = Vec::new();
                relay(true, |item| taken.push(item), |hand| (0..20_000).for_each(hand));
                assert_eq!(taken, Vec::from_iter(0..20_000));
            };
            pool.install(|| (0..producers).into_par_iter().for_each(run));
        }
    }
}
