//! A design, run through the TCP model.

use std::ops::ControlFlow;

use crate::costs::Cost;
use crate::design::{Design, Purpose, Slot};
use crate::profile::{Link, Profile};
use crate::tally::{Sample, Tally, Timing};
use crate::tcp;

/// Everything that decides a simulated run.
pub struct Simulation<'a> {
    /// The arms, their sizes and the seed.
    pub design: &'a Design,
    /// The clients' links.
    pub profile: Profile,
    /// One for each arm.
    pub costs: Vec<Cost>,
    /// A handshake that takes longer fails.
    pub limit_ms: f64,
}

impl Simulation<'_> {
    /// Runs the design, and shows each handshake to `observe`, which may stop it with a reason.
    pub fn run(&self, mut observe: impl FnMut(&Sample) -> ControlFlow<&'static str>) -> Tally {
        /// Enough to know a share to a third of a percentage point.
        const MAX_ROUNDS: u64 = 100_000;
        let mut tally = Tally::clustered(self.design);
        let mut raced = None;
        for slot in self.design.slots() {
            let (kind, link) = self.link(slot.client);
            let outcome = self.handshake(slot, &link).ok_or("timed out");
            let sample = Sample { slot, outcome, link: Some((kind, link)) };
            tally.record(&sample);
            if tally.rounds < MAX_ROUNDS && raced < Some(slot.client) {
                raced = Some(slot.client);
                let arms = 0..self.costs.len();
                let round = arms.map(|arm| self.handshake(Slot { arm, ..slot }, &link));
                tally.record_round(&round.collect::<Vec<_>>());
            }
            if let ControlFlow::Break(reason) = observe(&sample) {
                tally.stopped = Some(reason);
                break;
            }
        }
        tally
    }

    /// The arms on the map. The control is a yardstick, and competes only with a lone rival.
    pub(crate) fn rivals(&self) -> std::ops::Range<usize> {
        usize::from(self.costs.len() > 2)..self.costs.len()
    }

    /// The rival that is fastest for the most clients, if all had this bandwidth and CPU.
    pub(crate) fn winner(&self, mbps: f64, client_slowdown: f64) -> Option<usize> {
        const CLIENTS: u32 = 101;
        let mut wins = vec![0; self.costs.len()];
        for client in 0..CLIENTS {
            let link =
                Link { down_mbps: mbps, up_mbps: mbps, client_slowdown, ..self.link(client).1 };
            let times = self.rivals().filter_map(|arm| {
                Some((arm, self.handshake(Slot { client, connection: 0, arm }, &link)?.tls_ms))
            });
            if let Some((arm, _)) = times.min_by(|a, b| a.1.total_cmp(&b.1)) {
                wins[arm] += 1;
            }
        }
        self.rivals().filter(|&arm| wins[arm] > 0).max_by_key(|&arm| wins[arm])
    }

    fn link(&self, client: u32) -> (&str, Link) {
        self.profile.draw(&mut self.design.chance(Purpose::Link, client, 0))
    }

    fn handshake(&self, slot: Slot, link: &Link) -> Option<Timing> {
        let chance = self.design.chance(Purpose::Packets, slot.client, slot.connection);
        tcp::handshake(&self.costs[slot.arm], self.profile.chain_bytes, link, self.limit_ms, chance)
    }
}
