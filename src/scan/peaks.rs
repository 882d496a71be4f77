//! How a measure went over time, in a bounded number of points.

use super::At;

const MAX_PEAKS: usize = 128;

/// The largest value in each stretch of a log. The stretches double in length whenever there are too many.
#[derive(Default)]
pub struct Peaks {
    points: Vec<(At, f64)>,
    doublings: u32,
}

impl Peaks {
    pub fn add(&mut self, at: At, value: f64) {
        if !value.is_finite() {
            return;
        }
        self.points.push((at, value));
        while self.points.len() > MAX_PEAKS {
            self.join_stretches();
            self.doublings += u32::from(self.points.len() > MAX_PEAKS * 3 / 4);
        }
    }

    /// Thins the latest lines like the earlier ones, or the end would look busier than it is.
    pub fn finish(&mut self) {
        if self.doublings > 0 {
            self.join_stretches();
        }
        self.points.shrink_to_fit();
    }

    fn join_stretches(&mut self) {
        let Some(&(origin, _)) = self.points.first() else { return };
        // Where the clock jumps to and fro, no length of time joins the lines, and their order has to.
        let (by_time, shift) = (self.doublings < 40, self.doublings % 40);
        let stretch = |at: &At| at.since(&origin).filter(|_| by_time).map_or(at.order, i64::unsigned_abs) >> shift;
        self.points.dedup_by(|later, kept| {
            let is_same_stretch = stretch(&later.0) == stretch(&kept.0);
            if is_same_stretch && later.1 > kept.1 {
                *kept = *later;
            }
            is_same_stretch
        });
    }

    pub fn points(&self) -> &[(At, f64)] {
        &self.points
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Stamp;

    #[test]
    fn any_number_of_lines_keeps_the_spike_and_both_ends() {
        let clocks: [fn(i64) -> Option<Stamp>; 3] =
            [|order| Some(Stamp::Wall(order * 700)), |order| Some(Stamp::Wall((order % 2) << 50)), |_| None];
        for clock in clocks {
            let mut peaks = Peaks::default();
            for order in 0..50_000 {
                let value = if order == 31_234 { 9.0 } else { 1.0 };
                peaks.add(At { order, line: order + 1, stamp: clock(order.cast_signed()) }, value);
            }
            peaks.finish();
            let points = peaks.points();
            assert!((MAX_PEAKS / 4..=MAX_PEAKS).contains(&points.len()), "{}", points.len());
            assert!(points.iter().any(|(at, value)| (at.order, *value) == (31_234, 9.0)));
            assert!(points[0].0.order < 2000 && points[points.len() - 1].0.order > 48_000);
        }
    }
}
