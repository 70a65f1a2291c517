//! Where a graph's vertices go.
//!
//! The seats are fixed and evenly spread, so no two vertices overlap. Vertices then trade seats to
//! shorten the edges. That search is in integers, so every machine draws the same picture.

use std::f64::consts::{PI, TAU};

use crate::Graph;

/// The picture is a square of this side, centred on the origin.
pub(crate) const SIDE: f64 = 720.0;

pub(crate) struct Layout {
    pub(crate) places: Vec<[f64; 2]>,
    /// That of a vertex.
    pub(crate) radius: f64,
    /// Whether a vertex has room for its j-invariant.
    pub(crate) labelled: bool,
}

impl Layout {
    pub(crate) fn new(graph: &Graph) -> Self {
        let count = graph.vertices.len();
        let n = count as f64;
        let radius = match count {
            1 => 90.0,
            ..=MOST_ON_A_RING => 38.0,
            _ => (if count <= MOST_LABELLED { 145.0 } else { 120.0 } / n.sqrt()).min(34.0),
        };
        // A loop needs the room that is left outside.
        let reach = SIDE / 2.0 - 2.4 * radius - 6.0;
        let seat = |i: f64| match count {
            1 => (0.0, 0.0),
            ..=MOST_ON_A_RING => (reach, TAU * i / n - PI / 2.0),
            // A sunflower's seeds, each a golden angle after the last.
            _ => (reach * ((i + 0.5) / (n - 0.5)).sqrt(), i * PI * (3.0 - 5f64.sqrt())),
        };
        let seats = (0..count).map(|i| seat(i as f64));
        let mut seats = Vec::from_iter(seats.map(|(distance, angle)| {
            [angle.cos(), angle.sin()].map(|part| (distance * part).round() as i64)
        }));
        shorten_edges(graph, &mut seats);
        let places = seats.into_iter().map(|seat| seat.map(|part| part as f64)).collect();
        Self { places, radius, labelled: count <= MOST_LABELLED }
    }
}

const MOST_ON_A_RING: usize = 12;
const MOST_LABELLED: usize = 40;

/// Threshold accepting: a trade may lengthen the edges by an allowance that shrinks to nothing.
fn shorten_edges(graph: &Graph, seats: &mut [[i64; 2]]) {
    const ROUNDS: i64 = 200;
    const TRADES_PER_VERTEX: usize = 20;
    let strain = |seats: &[[i64; 2]], vertex: usize| -> i64 {
        let [x, y] = seats[vertex];
        graph.edges[vertex]
            .iter()
            .map(|&to| (seats[to][0] - x).pow(2) + (seats[to][1] - y).pow(2))
            .sum()
    };
    // Lehmer's generator, with the constants of Park and Miller.
    let (mut state, count) = (1u64, seats.len());
    let mut pick = || {
        state = state * 48271 % 0x7fff_ffff;
        state as usize % count
    };
    for remaining in (0..ROUNDS).rev() {
        let allowance = remaining * remaining;
        for _ in 0..TRADES_PER_VERTEX * count {
            let (a, b) = (pick(), pick());
            let before = strain(seats, a) + strain(seats, b);
            seats.swap(a, b);
            if strain(seats, a) + strain(seats, b) > before + allowance {
                seats.swap(a, b);
            }
        }
    }
}
