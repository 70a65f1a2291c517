//! The HTML report: one file, with no script and nothing to fetch.

use html_escape::encode_text;

use crate::plots::Plot;
use crate::results::{Results, Source, Table};

impl Results<'_> {
    /// The whole page.
    pub fn to_html(&self, plots: &[Plot]) -> String {
        let mut body = element("h1", &self.headline());
        body.extend(self.notes().iter().map(|note| element("p", note)));
        body.extend(plots.iter().take(1).map(figure));
        body.extend(self.tables().iter().map(table));
        body.extend(plots.iter().skip(1).map(figure));
        body.extend(self.cost_table().as_ref().map(table));
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             {}<style>{STYLE}</style>\n{body}</html>\n",
            element("title", &self.headline())
        )
    }

    fn cost_table(&self) -> Option<Table> {
        let Source::Simulated(simulation) = self.source else { return None };
        let head =
            ["arm", "client's bytes", "server's bytes", "client's CPU, ms", "server's CPU, ms"];
        let mut rows = vec![head.map(String::from).to_vec()];
        rows.extend(simulation.costs.iter().enumerate().map(|(arm, cost)| {
            vec![
                self.design.label(arm),
                cost.client_hello_bytes.to_string(),
                cost.server_flight_bytes(simulation.profile.chain_bytes).to_string(),
                format!(
                    "{:.3}",
                    cost.client_share_ms + cost.client_secret_ms + cost.client_verify_ms
                ),
                format!("{:.3}", cost.server_ms),
            ]
        }));
        let explanation =
            "Each side's first flight, and its work before any slowdown of the client.";
        Some(Table { title: "What the simulation carried", explanation, rows })
    }
}

const STYLE: &str = "\
    body{font:1rem/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:54rem;margin:2rem auto;padding:0 1rem}\
    h1{font-size:1.6rem;overflow-wrap:anywhere}h2{font-size:1.1rem;margin:2rem 0 0}p{margin:.3rem 0}\
    figure{margin:2rem 0}svg{max-width:100%;height:auto}figcaption,h2+p{color:#555;font-size:.9rem}\
    div{overflow-x:auto}table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\
    th,td{text-align:right;padding:.25rem .6rem;border-bottom:1px solid #ddd}\
    th:first-child,td:first-child{text-align:left;padding-left:0;white-space:nowrap}";

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", encode_text(text))
}

fn figure(plot: &Plot) -> String {
    format!("<figure>\n{}{}</figure>\n", plot.svg, element("figcaption", &plot.caption))
}

fn table(table: &Table) -> String {
    let rows = table.rows.iter().enumerate().map(|(index, row)| {
        let cells = row.iter().map(|cell| element(if index == 0 { "th" } else { "td" }, cell));
        format!("<tr>{}</tr>\n", String::from_iter(cells))
    });
    let (title, explanation) = (element("h2", table.title), element("p", table.explanation));
    format!("{title}{explanation}<div><table>\n{}</table></div>\n", String::from_iter(rows))
}
