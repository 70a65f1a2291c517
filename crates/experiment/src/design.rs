//! Which arm each connection belongs to, and the seeded streams of chance.

use rand::distr::weighted::WeightedIndex;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};

/// The arms and how connections are shared among them. The first arm is the control.
pub struct Design {
    /// At least one.
    pub arms: Vec<Arm>,
    /// How many connections there are.
    pub size: Size,
    /// Fixes the assignment, and all of a simulation's chance.
    pub seed: u64,
}

/// One treatment.
pub struct Arm {
    /// The name of the TLS group.
    pub group: String,
    /// Positive, and relative to the other arms' weights.
    pub weight: f64,
}

/// The two ways to size an experiment.
#[derive(Clone, Copy)]
pub enum Size {
    /// This many clients each try every arm once, in a random order.
    Handshakes(u32),
    /// Clients are assigned at random, by weight.
    Clients {
        /// Including those left out.
        count: u32,
        /// The chance that a client takes no part.
        left_out: f64,
        /// Made by each client.
        connections: u16,
        /// Whether each connection picks its arm, as in the second phase of the 2019 experiment.
        afresh: bool,
    },
}

/// One connection to make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// Counted from 0.
    pub client: u32,
    /// Counted from 0 for each client.
    pub connection: u16,
    /// An index into [`Design::arms`].
    pub arm: usize,
}

impl Design {
    /// Every connection, with the arms interleaved.
    pub fn slots(&self) -> Box<dyn Iterator<Item = Slot> + '_> {
        match self.size {
            Size::Handshakes(count) => Box::new((0..count).flat_map(move |client| {
                let mut order: Vec<_> = (0..self.arms.len()).collect();
                order.shuffle(&mut self.chance(Purpose::Arm, client, 0));
                order.into_iter().map(move |arm| Slot { client, connection: 0, arm })
            })),
            Size::Clients { count, left_out, connections, afresh } => {
                let weights = WeightedIndex::new(self.arms.iter().map(|arm| arm.weight));
                let weights = weights.expect("the weights are positive");
                let visits = (0..connections)
                    .flat_map(move |connection| (0..count).map(move |client| (client, connection)));
                Box::new(visits.filter_map(move |(client, connection)| {
                    let out = self.chance(Purpose::TakingPart, client, 0).random_bool(left_out);
                    let pick = if afresh { connection } else { 0 };
                    let arm = self.chance(Purpose::Arm, client, pick).sample(&weights);
                    (!out).then_some(Slot { client, connection, arm })
                }))
            }
        }
    }

    /// The number of slots if no client is left out.
    pub fn most_slots(&self) -> u64 {
        match self.size {
            Size::Handshakes(count) => u64::from(count) * self.arms.len() as u64,
            Size::Clients { count, connections, .. } => u64::from(count) * u64::from(connections),
        }
    }

    /// The group's name, numbered if an earlier arm has it too.
    pub fn label(&self, arm: usize) -> String {
        let group = &self.arms[arm].group;
        match self.arms[..arm].iter().filter(|earlier| earlier.group == *group).count() {
            0 => group.clone(),
            earlier => format!("{group} ({})", earlier + 1),
        }
    }

    pub(crate) fn describe(&self) -> String {
        let Size::Clients { count, left_out, connections, afresh } = self.size else {
            return format!("Every arm gets the same number of handshakes. Seed {}.", self.seed);
        };
        format!(
            "Clients: {count}. Share left out: {left_out}. Connections each: {connections}. \
             Each {} picks its arm at random. Seed {}.",
            if afresh { "connection" } else { "client" },
            self.seed
        )
    }

    /// A stream that depends on nothing but its arguments and the seed, so that every arm can meet
    /// the same link and the same luck.
    pub(crate) fn chance(&self, purpose: Purpose, client: u32, connection: u16) -> Chance {
        let key = Chance::seed_from_u64(self.seed).next_u64();
        let index = (purpose as u64) << 48 | u64::from(connection) << 32 | u64::from(client);
        Chance::seed_from_u64(key ^ index)
    }
}

/// A generator whose output `rand` promises to keep, on every platform.
pub(crate) type Chance = Xoshiro256PlusPlus;

pub(crate) enum Purpose {
    TakingPart,
    Arm,
    Link,
    Packets,
}
