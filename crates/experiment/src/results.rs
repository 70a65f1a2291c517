//! A run's findings, as JSON and as the tables that the terminal and the report share.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::design::Design;
use crate::simulation::Simulation;
use crate::statistics::Estimate;
use crate::tally::{ArmTally, Tally, Times};

/// A finished run.
pub struct Results<'a> {
    /// What was planned.
    pub design: &'a Design,
    /// Where the times came from.
    pub source: Source<'a>,
    /// What happened.
    pub tally: Tally,
}

/// Where a run's times came from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// The TCP model.
    Simulated(&'a Simulation<'a>),
    /// Real connections.
    Live {
        /// The server's address.
        target: &'a str,
        /// Whether only handshakes that echoed the signal were measured.
        echo_required: bool,
    },
}

impl Results<'_> {
    /// The form that scripts read.
    pub fn to_json(&self) -> Value {
        let arms = self.tally.arms.iter().enumerate().map(|(index, arm)| {
            let mut json = json!({
                "group": self.design.arms[index].group,
                "label": self.design.label(index),
                "handshakes": arm.handshakes,
                "failed": arm.handshakes - arm.tls.len(),
                "failures": arm.failures,
            });
            for Metric { key, times, .. } in METRICS {
                json[key] = by_percentile(|p| times(arm).quantile(f64::from(p) / 100.0));
                json["intervals"][key] = by_percentile(|p| self.percentile(times(arm), p));
                if index > 0 {
                    json["minus_control"][key] =
                        by_percentile(|p| self.minus_control(times, arm, p));
                }
            }
            json
        });
        let comparisons = self.comparisons().into_iter().map(|(arm, other, share, percentiles)| {
            json!({
                "arm": self.design.label(arm),
                "beats": self.design.label(other),
                "share": share,
                "at_percentiles": percentiles,
            })
        });
        let mut json = match self.source {
            Source::Simulated(simulation) => {
                json!({ "mode": "simulated", "profile": simulation.profile.name })
            }
            Source::Live { target, echo_required } => json!({
                "mode": "live",
                "target": target,
                "echo_required": echo_required,
            }),
        };
        json["stopped"] = self.tally.stopped.into();
        json["seed"] = self.design.seed.into();
        json["arms"] = arms.collect();
        json["comparisons"] = comparisons.collect();
        json
    }

    /// The form for a terminal.
    pub fn to_text(&self) -> String {
        let mut text = format!("{}\n{}\n", self.headline(), self.notes().join("\n"));
        for Table { title, rows, .. } in self.tables() {
            let mut table = comfy_table::Table::new();
            table.load_preset(comfy_table::presets::NOTHING).add_rows(rows);
            for column in table.column_iter_mut().skip(1) {
                column.set_cell_alignment(comfy_table::CellAlignment::Right);
            }
            text += &format!("\n{title}\n{}\n", table.trim_fmt());
        }
        text
    }

    /// The usual time of a TCP connect, which is about one round trip.
    pub fn connect_ms(&self) -> Option<f64> {
        let measured = self.tally.arms.iter().find(|arm| arm.tls.len() > 0)?;
        Some(((measured.total.quantile(0.5)? - measured.tls.quantile(0.5)?) * 1e3).round() / 1e3)
    }

    pub(crate) fn headline(&self) -> String {
        match self.source {
            Source::Simulated(simulation) => {
                format!("Simulated handshakes: {}", simulation.profile.name)
            }
            Source::Live { target, .. } => format!("Live handshakes: {target}"),
        }
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = vec![self.design.describe()];
        match self.source {
            Source::Simulated(simulation) => notes.push(format!(
                "These times are simulated, on assumed links, with {}.",
                simulation.profile.chain_bytes.map_or("one P-256 certificate".into(), |bytes| {
                    format!("a certificate chain of {bytes} bytes")
                })
            )),
            Source::Live { echo_required, .. } => {
                notes.push(format!(
                    "Participation is signalled by ALPN, as rustls cannot send the 2019 extension; {}.",
                    if echo_required { "only echoed handshakes count" } else { "no echo was required" }
                ));
            }
        }
        notes.extend(self.tally.stopped.map(|reason| format!("The run is incomplete: {reason}.")));
        for (index, arm) in self.tally.arms.iter().enumerate() {
            let label = self.design.label(index);
            let note = |(cause, count)| {
                format!("{label}: {count} failed ({cause}). Failures are in no percentile.")
            };
            notes.extend(arm.failures.iter().map(note));
        }
        notes
    }

    pub(crate) fn tables(&self) -> Vec<Table> {
        let mut tables = Vec::from(METRICS.map(|metric| self.percentile_table(&metric)));
        if self.design.arms.len() > 1 {
            tables.extend([self.difference_table(), self.comparison_table()]);
        }
        tables
    }

    fn percentile_table(&self, metric: &Metric) -> Table {
        let head = ["arm", "handshakes", "failed"].map(String::from);
        let mut rows = vec![head.into_iter().chain(PERCENTILES.map(|p| format!("p{p}"))).collect()];
        for (index, arm) in self.tally.arms.iter().enumerate() {
            let failed = arm.handshakes - arm.tls.len();
            let counts = [self.design.label(index), arm.handshakes.to_string(), failed.to_string()];
            let times = PERCENTILES.map(|p| (metric.times)(arm).quantile(f64::from(p) / 100.0));
            let times = times.map(|ms| ms.map_or("-".into(), |ms| format!("{ms:.2}")));
            rows.push(counts.into_iter().chain(times).collect());
        }
        Table { title: metric.title, explanation: metric.explanation, rows }
    }

    fn difference_table(&self) -> Table {
        const SHOWN: [u8; 3] = [50, 95, 99];
        let mut rows =
            vec![["arm".into()].into_iter().chain(SHOWN.map(|p| format!("p{p}"))).collect()];
        for (index, arm) in self.tally.arms.iter().enumerate().skip(1) {
            let cells = SHOWN.map(|p| match self.minus_control(|arm| &arm.tls, arm, p) {
                Some(Estimate { estimate, low, high }) if (high - low).is_infinite() => {
                    format!("{estimate:+.2} [too few]")
                }
                Some(Estimate { estimate, low, high }) => {
                    format!("{estimate:+.2} [{low:+.2}, {high:+.2}]")
                }
                None => "-".into(),
            });
            rows.push([self.design.label(index)].into_iter().chain(cells).collect());
        }
        Table {
            title: "TLS handshake minus the control's, ms [95% confidence interval]",
            explanation: "An interval that includes 0 shows no difference. Too few samples give none.",
            rows,
        }
    }

    fn comparison_table(&self) -> Table {
        let head = ["arm", "beats", "on this share of connections", "and at percentiles"];
        let mut rows = vec![head.map(String::from).to_vec()];
        for (arm, other, share, percentiles) in self.comparisons() {
            let share = share.map_or("-".into(), |share| {
                let [share, low, high] = [share.estimate, share.low, share.high].map(|x| 100.0 * x);
                format!("{share:.1}% [{low:.1}, {high:.1}]")
            });
            let runs = percentiles.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            });
            let runs = if percentiles.is_empty() {
                "none".into()
            } else {
                Vec::from_iter(runs).join(", ")
            };
            rows.push(vec![self.design.label(arm), self.design.label(other), share, runs]);
        }
        let explanation = match self.source {
            Source::Simulated(_) => {
                "The share comes from replaying connections through every arm, on the same link. \
                 A percentile is listed if the arm's TLS time is lower there with 95% confidence."
            }
            Source::Live { .. } => {
                "The share comes from pairing handshakes that were made at about the same time. \
                 A percentile is listed if the arm's TLS time is lower there with 95% confidence."
            }
        };
        Table { title: "Which arm is faster [95% confidence interval]", explanation, rows }
    }

    /// For each ordered pair of arms: the first's share of wins, and the percentiles where it leads.
    fn comparisons(&self) -> Vec<(usize, usize, Option<Estimate>, Vec<u8>)> {
        let curve = |arm: &ArmTally| (1..100).map(|p| self.percentile(&arm.tls, p)).collect();
        let curves: Vec<Vec<_>> = self.tally.arms.iter().map(curve).collect();
        let arms = 0..curves.len();
        let pairs = arms.clone().flat_map(|arm| arms.clone().map(move |other| (arm, other)));
        let compare = |(arm, other): (usize, usize)| {
            let points = (1..).zip(&curves[arm]).zip(&curves[other]);
            let leads = points
                .filter_map(|((p, &ours), &theirs)| (ours?.minus(theirs?).high < 0.0).then_some(p));
            let share = Estimate::share(self.tally.wins[arm][other], self.tally.rounds);
            (arm, other, share, leads.collect())
        };
        pairs.filter(|(arm, other)| arm != other).map(compare).collect()
    }

    fn percentile(&self, times: &Times, percentile: u8) -> Option<Estimate> {
        Estimate::percentile(times, percentile, self.tally.cluster)
    }

    fn minus_control(&self, times: Select, arm: &ArmTally, percentile: u8) -> Option<Estimate> {
        let control = self.percentile(times(&self.tally.arms[0]), percentile)?;
        Some(self.percentile(times(arm), percentile)?.minus(control))
    }
}

pub(crate) struct Table {
    pub(crate) title: &'static str,
    pub(crate) explanation: &'static str,
    /// The first is the head.
    pub(crate) rows: Vec<Vec<String>>,
}

const PERCENTILES: [u8; 7] = [5, 25, 50, 75, 90, 95, 99];

type Select = fn(&ArmTally) -> &Times;

struct Metric {
    key: &'static str,
    title: &'static str,
    explanation: &'static str,
    times: Select,
}

const METRICS: [Metric; 2] = [
    Metric {
        key: "tls_ms",
        title: "TLS handshake, ms",
        explanation: "From the end of the TCP connect until the client has finished. The first arm is the control.",
        times: |arm| &arm.tls,
    },
    Metric {
        key: "total_ms",
        title: "TCP connect and TLS handshake, ms",
        explanation: "From the first SYN until the client has finished.",
        times: |arm| &arm.total,
    },
];

fn by_percentile<T: serde::Serialize>(value: impl Fn(u8) -> T) -> Value {
    json!(BTreeMap::from(PERCENTILES.map(|p| (p, value(p)))))
}
