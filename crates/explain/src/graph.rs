//! Supersingular isogeny graphs.

use std::collections::{BTreeMap, VecDeque};

use crate::curve::Isogeny;
use crate::{Curve, Field, Fp2, Prime};

/// The degree of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Degree {
    /// Alice's.
    Two = 2,
    /// Bob's.
    Three = 3,
}

/// The supersingular j-invariants of a prime, joined by the isogenies of one degree.
pub struct Graph {
    /// The characteristic.
    pub prime: Prime,
    /// The degree of an edge.
    pub degree: Degree,
    /// The j-invariants, in order.
    pub vertices: Vec<Fp2>,
    /// For each vertex, the vertex to which each subgroup of order `degree` leads, in order.
    pub edges: Vec<Vec<usize>>,
}

impl Graph {
    /// Takes every isogeny out of one supersingular curve, and out of each new curve that it reaches.
    pub fn new(prime: Prime, degree: Degree) -> Self {
        let (mut neighbours, l) = (BTreeMap::new(), degree as u32);
        let mut pending = VecDeque::from([Curve::start(prime)]);
        while let Some(curve) = pending.pop_front() {
            neighbours.entry(curve.j()).or_insert_with(|| {
                let [p, q] = curve.basis(prime, l, 1);
                let kernels = (0..l).map(|k| curve.add(p, curve.multiply(k, q))).chain([q]);
                let reached = Vec::from_iter(kernels.map(|k| Isogeny::new(curve, k).codomain));
                pending.extend(&reached);
                Vec::from_iter(reached.into_iter().map(Curve::j))
            });
        }
        let vertices = neighbours.keys().copied().collect();
        let mut graph = Self { prime, degree, vertices, edges: Vec::new() };
        for mut reached in neighbours.into_values() {
            reached.sort();
            graph.edges.push(reached.into_iter().map(|j| graph.index(j)).collect());
        }
        graph
    }

    /// For Graphviz, with an arrow for each isogeny.
    pub fn to_dot(&self) -> String {
        let mut dot = format!("// {}\ndigraph {{\n  layout=neato\n  overlap=false\n", self.title());
        dot.extend(self.vertices.iter().map(|j| format!("  \"{j}\"\n")));
        for (from, edges) in self.vertices.iter().zip(&self.edges) {
            dot.extend(
                edges.iter().map(|&to| format!("  \"{from}\" -> \"{}\"\n", self.vertices[to])),
            );
        }
        dot + "}\n"
    }

    pub(crate) fn title(&self) -> String {
        format!(
            "The supersingular {}-isogeny graph for p = {}, with {}",
            self.degree as u32,
            self.prime,
            Field::new(self.prime).rule()
        )
    }

    pub(crate) fn index(&self, j: Fp2) -> usize {
        self.vertices.binary_search(&j).expect("the graph is connected")
    }

    /// The j-invariants next to a vertex, as a list.
    pub(crate) fn neighbours(&self, vertex: usize) -> String {
        Vec::from_iter(self.edges[vertex].iter().map(|&to| self.vertices[to].to_string()))
            .join(", ")
    }

    /// The number of steps that suffices between any two vertices.
    pub(crate) fn diameter(&self) -> usize {
        let farthest = |start: usize| {
            let mut distances = vec![None; self.vertices.len()];
            let (mut pending, mut last) = (VecDeque::from([(start, 0)]), 0);
            while let Some((vertex, distance)) = pending.pop_front() {
                if distances[vertex].is_none() {
                    (distances[vertex], last) = (Some(distance), distance);
                    pending.extend(self.edges[vertex].iter().map(|&to| (to, distance + 1)));
                }
            }
            last
        };
        (0..self.vertices.len()).map(farthest).max().unwrap_or(0)
    }
}
