//! The report's pictures, as SVG. Their text is our own, never a user's.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::coord::ranged1d::ValueFormatter;
use plotters::prelude::*;

use crate::results::{Results, Source};
use crate::simulation::Simulation;

/// One picture.
pub struct Plot {
    /// A name for its file.
    pub name: &'static str,
    /// A whole SVG document.
    pub svg: String,
    pub(crate) caption: String,
}

impl Plot {
    /// The name of every plot that a run can have.
    pub const NAMES: [&str; 4] = ["histogram", "cumulative", "tail", "winners"];
}

impl Results<'_> {
    /// The distributions of the TLS times, and the map of winners in `model`.
    pub fn plots(&self, model: &Simulation) -> Result<Vec<Plot>> {
        let mut plots = vec![self.histogram()?, self.cumulative()?, self.tail()?];
        if model.costs.len() > 1 {
            plots.push(self.winners(model)?);
        }
        Ok(plots)
    }

    fn histogram(&self) -> Result<Plot> {
        const BINS_PER_DECADE: i32 = 20;
        let curves = self.curves(BINS_PER_DECADE, |edges, within| {
            let bins = edges.windows(2).zip(within.windows(2));
            bins.flat_map(|(edge, within)| {
                [0, 1].map(|end| (edge[end], 100.0 * (within[1] - within[0])))
            })
            .collect()
        });
        let top = curves.iter().flatten().fold(1.0, |top, point| point.1.max(top));
        let axis = plotters::coord::types::RangedCoordf64::from(0.0..1.08 * top);
        Ok(Plot {
            name: "histogram",
            svg: self.lines("TLS handshake latency", "Handshakes in each bin (%)", axis, curves)?,
            caption: format!("Each tenfold step in time has {BINS_PER_DECADE} bins."),
        })
    }

    fn cumulative(&self) -> Result<Plot> {
        let curves = self.curves(150, |edges, within| {
            edges.iter().zip(within).map(|(&ms, share)| (ms, 100.0 * share)).collect()
        });
        let axis = plotters::coord::types::RangedCoordf64::from(0.0..100.0);
        Ok(Plot {
            name: "cumulative",
            svg: self.lines("cumulative distribution", "Handshakes finished (%)", axis, curves)?,
            caption: "The curve further to the left is faster.".into(),
        })
    }

    fn tail(&self) -> Result<Plot> {
        const FLOOR: f64 = 0.1;
        let curves = self.curves(150, |edges, within| {
            let points = edges.iter().zip(within).map(|(&ms, share)| (ms, 100.0 * (1.0 - share)));
            let mut points: Vec<_> = points.map(|(ms, left)| (ms, left.max(FLOOR))).collect();
            points.truncate(points.partition_point(|point| point.1 > FLOOR) + 1);
            points
        });
        let axis = LogCoord::from((FLOOR * SHY..100.0).log_scale());
        Ok(Plot {
            name: "tail",
            svg: self.lines("the slowest handshakes", "Handshakes unfinished (%)", axis, curves)?,
            caption:
                "The same curves from above, on a log axis. Where two cross, the lead changes."
                    .into(),
        })
    }

    fn winners(&self, model: &Simulation) -> Result<Plot> {
        const STEPS: i32 = 8;
        let at = |step: f64| 10f64.powf(step / f64::from(STEPS));
        let arms = model.rivals();
        let svg = self.figure("Simulated: the fastest arm", arms, |area| {
            let mut chart = frame(area).build_cartesian_2d(
                (0.01 * SHY..1000.0).log_scale(),
                (0.1 * SHY..100.0).log_scale(),
            )?;
            for y in (-STEPS..2 * STEPS).map(f64::from) {
                let winner =
                    |x: i32| (f64::from(x), model.winner(at(f64::from(x) + 0.5), at(y + 0.5)));
                let cells: Vec<_> = (-2 * STEPS..3 * STEPS).map(winner).collect();
                chart.draw_series(cells.chunk_by(|a, b| a.1 == b.1).filter_map(|run| {
                    let corners =
                        [(at(run[0].0), at(y)), (at(run[0].0 + run.len() as f64), at(y + 1.0))];
                    Some(Rectangle::new(corners, colour(run[0].1?).filled()))
                }))?;
            }
            axes(
                &mut chart,
                "Bandwidth each way (Mbit/s)",
                "Client slowdown (1 = the server's CPU)",
            )
        })?;
        let caption = format!(
            "Simulated ({}), with every client given the bandwidth and CPU of the point. \
             The colour is the arm that is fastest for the most clients{}.",
            model.profile.name,
            if model.rivals().start > 0 { ", the control aside" } else { "" }
        );
        Ok(Plot { name: "winners", svg, caption })
    }

    /// The powers of ten that span the times: 1 ms to 10 s as in 2019, unless much lies outside.
    fn decades(&self) -> Range<i32> {
        let logs = |p| {
            self.tally
                .arms
                .iter()
                .filter_map(move |arm| Some(arm.tls.quantile(p)?.max(0.01).log10()))
        };
        logs(0.001).fold(0.0, f64::min).floor() as i32..logs(0.99).fold(4.0, f64::max).ceil() as i32
    }

    /// For each arm, `shape` of a grid of times and of the share of handshakes within each.
    fn curves(&self, per_decade: i32, shape: impl Fn(&[f64], &[f64]) -> Curve) -> Vec<Curve> {
        let Range { start, end } = self.decades();
        let steps = start * per_decade..=end * per_decade;
        let edges: Vec<_> =
            steps.map(|step| 10f64.powf(f64::from(step) / f64::from(per_decade))).collect();
        let curves = self.tally.arms.iter().map(|arm| match arm.tls.len() {
            0 => Vec::new(),
            _ => shape(&edges, &arm.tls.shares_within(&edges)),
        });
        curves.collect()
    }

    fn lines(
        &self,
        subject: &str,
        y_title: &str,
        y_axis: impl Axis,
        curves: Vec<Curve>,
    ) -> Result<String> {
        let mode = if matches!(self.source, Source::Live { .. }) { "Live" } else { "Simulated" };
        let Range { start, end } = self.decades();
        self.figure(&format!("{mode}: {subject}"), 0..curves.len(), |area| {
            let x_axis = (10f64.powi(start) * SHY..10f64.powi(end)).log_scale();
            let mut chart = frame(area).build_cartesian_2d(x_axis, y_axis)?;
            axes(&mut chart, "TLS handshake time (ms)", y_title)?;
            for (arm, curve) in curves.into_iter().enumerate() {
                chart.draw_series(LineSeries::new(curve, colour(arm).stroke_width(2)))?;
            }
            Ok(())
        })
    }

    /// A title, a legend of `arms` on the right, and whatever `draw` puts in the rest.
    fn figure(
        &self,
        title: &str,
        arms: Range<usize>,
        draw: impl FnOnce(&Area) -> Result<()>,
    ) -> Result<String> {
        let mut svg = String::new();
        {
            let page = SVGBackend::with_string(&mut svg, (860, 420)).into_drawing_area();
            page.fill(&WHITE)?;
            page.draw(&Text::new(title, (72, 14), (FONT, 22)))?;
            for (arm, y) in arms.zip((50..).step_by(22)) {
                page.draw(&Rectangle::new([(690, y), (704, y + 12)], colour(arm).filled()))?;
                let role = if arm == 0 { " (control)" } else { "" };
                page.draw(&Text::new(self.design.label(arm) + role, (710, y + 1), (FONT, 16)))?;
            }
            draw(&page.margin(46, 8, 8, 190))?;
            page.present()?;
        }
        Ok(svg)
    }
}

/// A log axis that starts exactly on a power of ten below 1 loses that label to rounding.
const SHY: f64 = 0.9999;
const FONT: &str = "sans-serif";

type Curve = Vec<(f64, f64)>;
type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

trait Axis: Ranged<ValueType = f64> + ValueFormatter<f64> {}
impl<T: Ranged<ValueType = f64> + ValueFormatter<f64>> Axis for T {}

fn frame<'a, 'b>(area: &'a Area<'b>) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.x_label_area_size(48).y_label_area_size(64);
    builder
}

fn axes(
    chart: &mut ChartContext<SVGBackend, Cartesian2d<impl Axis, impl Axis>>,
    x_title: &str,
    y_title: &str,
) -> Result<()> {
    let plain = |value: &f64| ((value * 1e6).round() / 1e6).to_string();
    Ok(chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.12))
        .label_style((FONT, 16))
        .x_labels(8)
        .y_labels(8)
        .x_label_formatter(&plain)
        .y_label_formatter(&plain)
        .x_desc(x_title)
        .y_desc(y_title)
        .draw()?)
}

/// Grey for the control, then Okabe and Ito's colours, which colour-blind readers can tell apart.
fn colour(arm: usize) -> RGBColor {
    const COLOURS: [u32; crate::MAX_ARMS] = [
        0x555555, 0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0xf0e442, 0x000000,
        0x882255, 0x999933, 0x332288,
    ];
    let [_, red, green, blue] = COLOURS[arm].to_be_bytes();
    RGBColor(red, green, blue)
}
