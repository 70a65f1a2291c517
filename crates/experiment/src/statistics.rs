//! Estimates with 95% confidence intervals.

use serde::Serialize;

use crate::tally::Times;

/// A bound that the samples are too few to give is infinite, which JSON shows as null.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Estimate {
    pub(crate) estimate: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Estimate {
    /// A percentile between two order statistics, which assumes nothing of the distribution. Up to
    /// `cluster` samples may be alike, and count as one.
    pub(crate) fn percentile(times: &Times, percentile: u8, cluster: u16) -> Option<Self> {
        let p = f64::from(percentile) / 100.0;
        let estimate = times.quantile(p)?;
        let n = times.len() as f64 / f64::from(cluster);
        let reach = Z * (p * (1.0 - p) / n).sqrt();
        let (low, high) = (p - reach, p + reach + 0.5 / n);
        // With no sample beyond it, a percentile can be anywhere out there.
        let unseen = |share: f64| share.powf(n) > 0.025;
        Some(Self {
            estimate,
            low: if unseen(1.0 - p) { f64::NEG_INFINITY } else { times.quantile(low.max(0.0))? },
            high: if unseen(p) { f64::INFINITY } else { times.quantile(high.min(1.0))? },
        })
    }

    /// Newcombe's square-and-add interval, to the microsecond.
    pub(crate) fn minus(self, other: Self) -> Self {
        let estimate = self.estimate - other.estimate;
        let below = (self.estimate - self.low).hypot(other.high - other.estimate);
        let above = (self.high - self.estimate).hypot(other.estimate - other.low);
        let [estimate, low, high] =
            [estimate, estimate - below, estimate + above].map(|ms| (ms * 1e3).round() / 1e3);
        Self { estimate, low, high }
    }

    /// Wilson's interval.
    pub(crate) fn share(count: u64, trials: u64) -> Option<Self> {
        let (k, n) = (count as f64, trials as f64);
        let centre = (k + Z * Z / 2.0) / (n + Z * Z);
        let reach = Z * (k * (n - k) / n + Z * Z / 4.0).sqrt() / (n + Z * Z);
        let (low, high) = ((centre - reach).max(0.0), (centre + reach).min(1.0));
        (trials > 0).then_some(Self { estimate: k / n, low, high })
    }
}

/// The standard normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::design::Chance;

    #[test]
    fn wilson_matches_its_textbook_example() {
        let share = Estimate::share(81, 263).unwrap();
        assert!((share.low - 0.2553).abs() < 1e-4 && (share.high - 0.3662).abs() < 1e-4);
    }

    #[test]
    fn intervals_cover_a_known_difference_about_95_times_in_100() {
        let mut chance = Chance::seed_from_u64(1);
        for (percentile, copies) in [(50, 1), (95, 1), (50, 5)] {
            let mut estimate = |shift: f64| {
                let mut times = Times::default();
                for _ in 0..400 {
                    let ms = shift - chance.random::<f64>().ln();
                    (0..copies).for_each(|_| times.record(ms));
                }
                Estimate::percentile(&times, percentile, copies).unwrap()
            };
            let differences = (0..400).map(|_| estimate(3.0).minus(estimate(1.0)));
            let covered = differences.filter(|d| (d.low..=d.high).contains(&2.0)).count();
            assert!((368..=394).contains(&covered), "{covered} of 400 at {percentile}");
        }
    }

    #[test]
    fn few_samples_leave_the_tail_unbounded() {
        let mut times = Times::default();
        (1..=20).for_each(|ms| times.record(ms.into()));
        assert_eq!(Estimate::percentile(&times, 99, 1).unwrap().high, f64::INFINITY);
        let median = Estimate::percentile(&times, 50, 1).unwrap();
        assert_eq!([median.low, median.estimate, median.high], [6.0, 10.0, 15.0]);
    }
}
