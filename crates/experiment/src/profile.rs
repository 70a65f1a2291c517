//! Populations of clients: weighted kinds of link, each with a distribution for every property.

use anyhow::{Context, Result, anyhow, ensure};
use rand::distr::weighted::WeightedIndex;
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde::Deserialize;

use crate::pasted;
use crate::quantity::{BANDWIDTH, DELAY, FLIGHT, FRACTION, MSS, Quantity, SLOWDOWN, WEIGHT};

/// The built-in profiles' names and texts.
pub const BUILT_IN_PROFILES: [(&str, &str); 2] = [
    ("desktop", include_str!("../profiles/desktop.toml")),
    ("mobile", include_str!("../profiles/mobile.toml")),
];

/// One client's path to the server, and its CPU.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// Propagation, there and back.
    pub rtt_ms: f64,
    /// The standard deviation of the one-way delay.
    pub jitter_ms: f64,
    /// From the server to the client.
    pub down_mbps: f64,
    /// From the client to the server.
    pub up_mbps: f64,
    /// The chance that a packet is dropped, in each direction.
    pub loss: f64,
    /// Multiplies the client's CPU times.
    pub client_slowdown: f64,
    /// The data in a full segment.
    pub mss: u32,
}

impl Link {
    /// Gigabit Ethernet with TCP time stamps, no jitter or loss, and equal CPUs.
    pub const fn with_rtt(rtt_ms: f64) -> Self {
        Self {
            rtt_ms,
            jitter_ms: 0.0,
            down_mbps: 1000.0,
            up_mbps: 1000.0,
            loss: 0.0,
            client_slowdown: 1.0,
            mss: 1448,
        }
    }
}

/// A distribution of links.
#[derive(Debug)]
pub struct Profile {
    /// Its name, with any control characters spelt out.
    pub name: String,
    /// The size of the server's certificate chain, if it is not one P-256 certificate.
    pub chain_bytes: Option<u32>,
    kinds: Vec<Kind>,
    weights: WeightedIndex<f64>,
}

impl Profile {
    /// Reads a profile file. `name` serves if the file gives none.
    pub fn from_toml(text: &str, name: &str) -> Result<Self> {
        const FORM: &str = "each link is a line [[link]], then lines such as rtt_ms = 30";
        let File { name: own_name, chain_bytes, link: mut kinds } =
            toml::from_str(&pasted::to_toml(text))
                .map_err(|error| anyhow!("{error}{FORM}; a title or a remark starts with #"))?;
        ensure!(!kinds.is_empty(), "it has no link; {FORM}");
        if let Some(bytes) = chain_bytes {
            FLIGHT.check_key("chain_bytes", bytes.into())?;
        }
        for (kind, number) in kinds.iter_mut().zip(1..) {
            kind.check().with_context(|| format!("[[link]] number {number}"))?;
            kind.name = match kind.name.as_str() {
                "" => format!("link {number}"),
                name => printable(name),
            };
        }
        Ok(Self::new(printable(own_name.as_deref().unwrap_or(name)), chain_bytes, kinds))
    }

    /// Every client has this link.
    pub fn of_link(link: Link) -> Self {
        let Link { rtt_ms, jitter_ms, down_mbps, up_mbps, loss, client_slowdown, mss } = link;
        let kind = Kind {
            name: "fixed".into(),
            weight: 1.0,
            rtt_ms: Spread::Fixed(rtt_ms),
            jitter_ms: Some(Spread::Fixed(jitter_ms)),
            down_mbps: Some(Spread::Fixed(down_mbps)),
            up_mbps: Some(Spread::Fixed(up_mbps)),
            loss: Some(Spread::Fixed(loss)),
            client_slowdown: Some(Spread::Fixed(client_slowdown)),
            mss: Some(mss),
        };
        let name = format!(
            "RTT {rtt_ms} ms, jitter {jitter_ms} ms, loss {loss}, {down_mbps} Mbit/s down and {up_mbps} up"
        );
        Self::new(name, None, vec![kind])
    }

    /// Gives every client this CPU.
    pub fn set_client_slowdown(&mut self, factor: f64) {
        self.name += &format!(", client slowdown {factor}");
        for kind in &mut self.kinds {
            kind.client_slowdown = Some(Spread::Fixed(factor));
        }
    }

    /// A link, and the name of its kind.
    pub(crate) fn draw(&self, rng: &mut impl Rng) -> (&str, Link) {
        let kind = &self.kinds[rng.sample(&self.weights)];
        let plain = Link::with_rtt(kind.rtt_ms.draw(&DELAY, rng));
        let mut draw = |spread: Option<Spread>, quantity, default| {
            spread.map_or(default, |spread| spread.draw(quantity, rng))
        };
        let down_mbps = draw(kind.down_mbps, &BANDWIDTH, plain.down_mbps);
        let link = Link {
            jitter_ms: draw(kind.jitter_ms, &DELAY, plain.jitter_ms),
            down_mbps,
            up_mbps: draw(kind.up_mbps, &BANDWIDTH, down_mbps),
            loss: draw(kind.loss, &FRACTION, plain.loss),
            client_slowdown: draw(kind.client_slowdown, &SLOWDOWN, plain.client_slowdown),
            mss: kind.mss.unwrap_or(plain.mss),
            ..plain
        };
        (&kind.name, link)
    }

    fn new(name: String, chain_bytes: Option<u32>, kinds: Vec<Kind>) -> Self {
        let weights = WeightedIndex::new(kinds.iter().map(|kind| kind.weight));
        Self { name, chain_bytes, kinds, weights: weights.expect("the weights are positive") }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    name: Option<String>,
    chain_bytes: Option<u32>,
    #[serde(default)]
    link: Vec<Kind>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table that starts with a line [[link]]")]
struct Kind {
    #[serde(default)]
    name: String,
    #[serde(default = "one")]
    weight: f64,
    rtt_ms: Spread,
    jitter_ms: Option<Spread>,
    down_mbps: Option<Spread>,
    up_mbps: Option<Spread>,
    loss: Option<Spread>,
    client_slowdown: Option<Spread>,
    mss: Option<u32>,
}

fn one() -> f64 {
    1.0
}

impl Kind {
    fn check(&self) -> Result<()> {
        let properties = [
            ("weight", Some(Spread::Fixed(self.weight)), WEIGHT),
            ("rtt_ms", Some(self.rtt_ms), DELAY),
            ("jitter_ms", self.jitter_ms, DELAY),
            ("down_mbps", self.down_mbps, BANDWIDTH),
            ("up_mbps", self.up_mbps, BANDWIDTH),
            ("loss", self.loss, FRACTION),
            ("client_slowdown", self.client_slowdown, SLOWDOWN),
            ("mss", self.mss.map(|mss| Spread::Fixed(mss.into())), MSS),
        ];
        properties.iter().try_for_each(|(key, spread, quantity)| {
            spread.map_or(Ok(()), |spread| spread.check(key, quantity))
        })
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "write a number with no unit, such as 0.03, \
    or { min = 10, max = 50 }, or { p5 = 10, p95 = 50 }")]
enum Spread {
    Fixed(f64),
    Uniform { min: f64, max: f64 },
    LogNormal { p5: f64, p95: f64 },
}

impl Spread {
    fn check(self, key: &str, quantity: &Quantity) -> Result<()> {
        let (low, high) = match self {
            Self::Fixed(value) => (value, value),
            Self::Uniform { min, max } => (min, max),
            Self::LogNormal { p5, p95 } => (p5, p95),
        };
        quantity.check_key(key, low)?;
        quantity.check_key(key, high)?;
        ensure!(low <= high, "{key} runs from {low} down to {high}; swap the two numbers");
        ensure!(
            !matches!(self, Self::LogNormal { .. }) || (high / low).is_finite(),
            "{key} needs a p5 above 0; to include 0, write {{ min = 0, max = {high} }}"
        );
        Ok(())
    }

    fn draw(self, quantity: &Quantity, rng: &mut impl Rng) -> f64 {
        /// The standard normal distribution's 95th percentile.
        const Z_95: f64 = 1.644_853_626_951_472;
        match self {
            Self::Fixed(value) => value,
            Self::Uniform { min, max } => rng.random_range(min..=max),
            Self::LogNormal { p5, p95 } => {
                let z: f64 = rng.sample(StandardNormal);
                let value = p5 * (p95 / p5).powf(0.5 + z / (2.0 * Z_95));
                value.clamp(quantity.least, quantity.most)
            }
        }
    }
}

/// Spells out control characters and those that turn text round, and cuts a name that would swamp
/// every row of the CSV.
fn printable(name: &str) -> String {
    let turns = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let spell = |c: char| match c.is_control() || turns(c) {
        true => c.escape_debug().to_string(),
        false => c.into(),
    };
    name.chars().take(200).map(spell).collect()
}
