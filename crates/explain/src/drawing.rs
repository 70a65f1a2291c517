//! Graphs and walks as SVG.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use crate::layout::{Layout, SIDE};
use crate::{Fp2, Graph};

impl Graph {
    /// A picture that stands alone.
    pub fn to_svg(&self) -> String {
        let drawing = Drawing::new(self);
        let (corner, height) = (-SIDE / 2.0, SIDE + 56.0);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{corner} {corner} {SIDE} {height}\" \
             width=\"{SIDE}\" height=\"{height}\" font-family=\"sans-serif\" text-anchor=\"middle\">\n\
             <title>{title}</title>\n\
             <rect x=\"{corner}\" y=\"{corner}\" width=\"{SIDE}\" height=\"{height}\" rx=\"12\" fill=\"#fff\"/>\n\
             {}<text y=\"{}\" font-size=\"18\" fill=\"{INK}\">{title}</text>\n\
             <text y=\"{}\" font-size=\"15\" fill=\"#5b6472\">{}; the gold ones lie in Fp</text>\n</svg>\n",
            drawing.body,
            12.0 - corner,
            36.0 - corner,
            crate::account::counted(self.vertices.len(), "j-invariant"),
            title = self.title(),
        )
    }
}

/// A graph, laid out.
pub(crate) struct Drawing<'a> {
    graph: &'a Graph,
    layout: Layout,
    /// The lines from one vertex to another.
    strokes: BTreeMap<(usize, usize), Vec<Stroke>>,
    body: String,
}

impl<'a> Drawing<'a> {
    /// A line stands for an isogeny each way. The extra automorphisms at j = 0 and 1728 leave some
    /// isogenies without a partner, and these get an arrow.
    pub(crate) fn new(graph: &'a Graph) -> Self {
        let mut drawing = Self {
            graph,
            layout: Layout::new(graph),
            strokes: BTreeMap::new(),
            body: String::new(),
        };
        let width = (drawing.layout.radius / 8.0).clamp(0.8, 2.2);
        let mut body =
            format!("<g fill=\"none\" stroke=\"#98a3b5\" stroke-width=\"{width:.1}\">\n");
        let multiplicity = |from: usize, to| graph.edges[from].iter().filter(|&&v| v == to).count();
        for (from, edges) in graph.edges.iter().enumerate() {
            for &to in edges {
                let (out, back) = (multiplicity(from, to), multiplicity(to, from));
                if out < back || drawing.strokes.contains_key(&(from, to)) {
                    continue;
                }
                let strokes = if from == to {
                    drawing.loops(from, out)
                } else {
                    drawing.lines(from, to, out)
                };
                for (index, stroke) in strokes.iter().enumerate() {
                    let head = if index < back { String::new() } else { stroke.head(5.5 * width) };
                    body += &format!("<path d=\"{}{head}\"/>\n", stroke.path());
                }
                drawing
                    .strokes
                    .insert((to, from), strokes[..back].iter().map(Stroke::reversed).collect());
                drawing.strokes.insert((from, to), strokes);
            }
        }
        body += &format!("</g>\n<g stroke=\"{INK}\" stroke-width=\"{:.1}\">\n", width * 0.7);
        body.extend((0..graph.vertices.len()).map(|vertex| drawing.vertex(vertex)));
        drawing.body = body + "</g>\n";
        drawing
    }

    /// An element for the page, with `overlay` on top.
    pub(crate) fn element(&self, overlay: &str) -> String {
        format!(
            "<svg class=\"graph\" viewBox=\"{0} {0} {SIDE} {SIDE}\" text-anchor=\"middle\" role=\"img\" \
             aria-label=\"{1}\">\n{2}{overlay}</svg>",
            -SIDE / 2.0,
            self.graph.title(),
            self.body
        )
    }

    /// A ring around a vertex.
    pub(crate) fn ring(&self, j: Fp2, class: &str) -> String {
        let [x, y] = self.layout.places[self.graph.index(j)];
        format!(
            "<circle class=\"{class}\" cx=\"{x}\" cy=\"{y}\" r=\"{:.0}\"/>",
            self.layout.radius + 4.0
        )
    }

    /// The numbered arrow of a walk's step.
    pub(crate) fn step(&self, from: Fp2, to: Fp2, number: usize) -> String {
        let strokes = &self.strokes[&(self.graph.index(from), self.graph.index(to))];
        let stroke = &strokes[number % strokes.len()];
        // A walk may take one line twice, so the numbers take turns among three spots.
        let [x, y] = stroke.at([0.56, 0.3, 0.43][number % 3]);
        let size = (0.45 * self.layout.radius).clamp(11.0, 24.0);
        format!(
            "<path stroke-width=\"{:.0}\" d=\"{}{}\"/><circle class=\"badge\" cx=\"{x:.0}\" cy=\"{y:.0}\" r=\"{size}\"/>\
             <text x=\"{x:.0}\" y=\"{y:.0}\" dy=\".35em\" font-size=\"{:.0}\">{number}</text>",
            size / 3.0,
            stroke.path(),
            stroke.head(size),
            size * 1.35,
        )
    }

    fn vertex(&self, vertex: usize) -> String {
        let (j, [x, y], radius) =
            (self.graph.vertices[vertex], self.layout.places[vertex], self.layout.radius);
        let fill = if j.is_integer() { "#ffd98a" } else { "#dbe7fb" };
        let mut label = String::new();
        if self.layout.labelled {
            let text = j.to_string().replace("+ ", "+");
            let lines = Vec::from_iter(text.split(' '));
            let size = radius * if j.is_integer() { 0.85 } else { 0.6 };
            for (row, line) in lines.iter().enumerate() {
                let y = y + size * (row as f64 + 0.85 - lines.len() as f64 / 2.0);
                label += &format!(
                    "<text x=\"{x}\" y=\"{y:.0}\" font-size=\"{size:.0}\" fill=\"{INK}\" stroke=\"none\">{line}</text>"
                );
            }
        }
        format!(
            "<g class=\"vertex\"><title>j = {j} leads to {}</title>\
             <circle cx=\"{x}\" cy=\"{y}\" r=\"{radius:.1}\" fill=\"{fill}\"/>{label}</g>\n",
            self.graph.neighbours(vertex)
        )
    }

    /// Loops that fan out on the side away from the centre.
    fn loops(&self, vertex: usize, count: usize) -> Vec<Stroke> {
        let (centre, radius) = (self.layout.places[vertex], self.layout.radius);
        let one = |index: usize| {
            let angle =
                centre[1].atan2(centre[0]) + TAU / 4.5 * (index as f64 - (count - 1) as f64 / 2.0);
            Stroke([(1.0, -0.4), (3.0, -0.55), (3.0, 0.55), (1.0, 0.4)].map(|(reach, turn)| {
                let (sin, cos) = f64::sin_cos(angle + turn);
                [centre[0] + reach * radius * cos, centre[1] + reach * radius * sin]
            }))
        };
        (0..count).map(one).collect()
    }

    /// Parallel lines, bent where a straight one would seem to touch a third vertex.
    fn lines(&self, from: usize, to: usize, count: usize) -> Vec<Stroke> {
        let Layout { places, radius, labelled } = &self.layout;
        let (a, b) = (places[from], places[to]);
        let bent = |bend: f64| {
            let across = bend * radius / distance(a, b);
            let [x, y] = between(a, b, 0.5);
            let control = [x + across * (b[1] - a[1]), y - across * (b[0] - a[0])];
            let [a, b] = [a, b].map(|end| between(end, control, radius / distance(end, control)));
            Stroke([a, between(a, control, 2.0 / 3.0), between(b, control, 2.0 / 3.0), b])
        };
        let fan = |bend: f64| {
            Vec::from_iter(
                (0..count).map(|i| bent(bend + 1.5 * (i as f64 - (count - 1) as f64 / 2.0))),
            )
        };
        let crowding = |strokes: &Vec<Stroke>| {
            let samples =
                strokes.iter().flat_map(|stroke| (1..24).map(|i| stroke.at(f64::from(i) / 24.0)));
            let others = || (0..places.len()).filter(|&vertex| vertex != from && vertex != to);
            let overlaps = samples
                .flat_map(|at| others().map(move |v| 1.3 * radius - distance(at, places[v])));
            overlaps.map(|overlap| overlap.max(0.0).powi(2) as u64).sum::<u64>()
        };
        let bends = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0, 5.0, -5.0];
        if *labelled {
            bends.into_iter().map(fan).min_by_key(crowding).unwrap_or_default()
        } else {
            fan(0.0)
        }
    }
}

const INK: &str = "#1d2636";

/// A cubic Bézier curve.
struct Stroke([[f64; 2]; 4]);

impl Stroke {
    fn reversed(&self) -> Self {
        let [a, b, c, d] = self.0;
        Self([d, c, b, a])
    }

    fn at(&self, t: f64) -> [f64; 2] {
        let [a, b, c] = [0, 1, 2].map(|i| between(self.0[i], self.0[i + 1], t));
        between(between(a, b, t), between(b, c, t), t)
    }

    fn path(&self) -> String {
        let [a, b, c, d] = self.0.map(coordinates);
        format!("M{a}C{b} {c} {d}")
    }

    /// The path of an arrow's head at the far end.
    fn head(&self, size: f64) -> String {
        let [_, _, control, tip] = self.0;
        let [x, y] = between(tip, control, size / distance(tip, control));
        let barb = |side: f64| coordinates([x + side * (y - tip[1]), y - side * (x - tip[0])]);
        format!("M{}L{}L{}", barb(0.5), coordinates(tip), barb(-0.5))
    }
}

fn coordinates(point: [f64; 2]) -> String {
    let [x, y] = point.map(|part| part.round() as i64);
    format!("{x},{y}")
}

fn between(a: [f64; 2], b: [f64; 2], t: f64) -> [f64; 2] {
    [0, 1].map(|i| a[i] + t * (b[i] - a[i]))
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}
