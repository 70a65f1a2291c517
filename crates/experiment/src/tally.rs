//! Counts and histograms of handshakes, in memory that does not grow with their number.

use std::collections::BTreeMap;

use hdrhistogram::Histogram;

use crate::design::{Design, Size, Slot};
use crate::profile::Link;

/// How long a handshake took, until the client had finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// From the end of the TCP connect.
    pub tls_ms: f64,
    /// From its start.
    pub total_ms: f64,
}

/// One handshake.
#[derive(Debug, PartialEq)]
pub struct Sample<'a> {
    /// Its place in the design.
    pub slot: Slot,
    /// Its times, or a few words on why it failed.
    pub outcome: Result<Timing, &'static str>,
    /// If it was simulated, its link and the name of that kind of link.
    pub link: Option<(&'a str, Link)>,
}

/// All that the results need of a run.
pub struct Tally {
    /// Why the run ended before its last connection, if it did.
    pub stopped: Option<&'static str>,
    pub(crate) arms: Vec<ArmTally>,
    /// `wins[a][b]` counts the rounds in which arm `a` finished before arm `b`.
    pub(crate) wins: Vec<Vec<u64>>,
    pub(crate) rounds: u64,
    /// The most samples that can share one simulated link, and so be alike.
    pub(crate) cluster: u16,
}

impl Tally {
    /// An empty tally.
    pub fn new(design: &Design) -> Self {
        let arms = design.arms.len();
        Self {
            stopped: None,
            arms: (0..arms).map(|_| ArmTally::default()).collect(),
            wins: vec![vec![0; arms]; arms],
            rounds: 0,
            cluster: 1,
        }
    }

    /// Counts one handshake.
    pub fn record(&mut self, sample: &Sample) {
        let arm = &mut self.arms[sample.slot.arm];
        arm.handshakes += 1;
        match sample.outcome {
            Ok(Timing { tls_ms, total_ms }) => {
                arm.tls.record(tls_ms);
                arm.total.record(total_ms);
            }
            Err(cause) => *arm.failures.entry(cause).or_default() += 1,
        }
    }

    /// Counts a race of one handshake from each arm, made under like conditions. A failure loses.
    pub fn record_round(&mut self, round: &[Option<Timing>]) {
        let time = |timing: &Option<Timing>| timing.map_or(f64::INFINITY, |timing| timing.tls_ms);
        for (wins, ours) in self.wins.iter_mut().zip(round) {
            for (wins, theirs) in wins.iter_mut().zip(round) {
                *wins += u64::from(time(ours) < time(theirs));
            }
        }
        self.rounds += 1;
    }

    /// The handshakes that did not fail.
    pub fn successes(&self) -> u64 {
        self.arms.iter().map(|arm| arm.tls.len()).sum()
    }

    pub(crate) fn clustered(design: &Design) -> Self {
        let Size::Clients { connections, .. } = design.size else { return Self::new(design) };
        Self { cluster: connections, ..Self::new(design) }
    }
}

#[derive(Default)]
pub(crate) struct ArmTally {
    pub(crate) handshakes: u64,
    pub(crate) failures: BTreeMap<&'static str, u64>,
    pub(crate) tls: Times,
    pub(crate) total: Times,
}

/// Microseconds, to four significant digits.
pub(crate) struct Times(Histogram<u64>);

impl Default for Times {
    fn default() -> Self {
        Self(Histogram::new(4).expect("up to five digits are allowed"))
    }
}

impl Times {
    pub(crate) fn record(&mut self, ms: f64) {
        self.0.record((ms * 1e3).round() as u64).expect("the histogram grows as needed");
    }

    pub(crate) fn len(&self) -> u64 {
        self.0.len()
    }

    pub(crate) fn quantile(&self, fraction: f64) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.value_at_quantile(fraction) as f64 / 1e3)
    }

    /// The share of the times that are at most each of the ascending `limits`.
    pub(crate) fn shares_within(&self, limits: &[f64]) -> Vec<f64> {
        let mut recorded = self.0.iter_recorded().peekable();
        let mut count = 0;
        let share = |&limit: &f64| {
            while let Some(bin) =
                recorded.next_if(|bin| bin.value_iterated_to() as f64 <= limit * 1e3)
            {
                count += bin.count_at_value();
            }
            count as f64 / self.len() as f64
        };
        limits.iter().map(share).collect()
    }
}
