//! Comparisons, the CSV and the report.

use isokex_experiment::{Link, Profile, Rows, Size};
use serde_json::json;

use crate::{assert_near, cost, design, results, simulation};

const ARMS: [&str; 3] = ["x25519", "cecpq2", "cecpq2b"];

#[test]
fn lattices_win_on_a_fast_link_and_isogenies_on_a_slow_one() {
    for (mbps, winner, loser) in [(1000.0, "cecpq2", "cecpq2b"), (0.5, "cecpq2b", "cecpq2")] {
        let design = design(&ARMS, Size::Handshakes(1000));
        let link = Link { down_mbps: mbps, up_mbps: mbps, ..Link::with_rtt(30.0) };
        let json = results(&simulation(&design, Profile::of_link(link))).to_json();
        let comparisons = json["comparisons"].as_array().unwrap();
        let find = |a, b| comparisons.iter().find(|c| c["arm"] == a && c["beats"] == b).unwrap();
        assert_eq!(find(winner, loser)["share"]["estimate"], 1.0);
        assert_eq!(find(winner, loser)["at_percentiles"], json!(Vec::from_iter(1..100)));
        assert_eq!(find(loser, winner)["share"]["estimate"], 0.0);
        assert_eq!(find(loser, winner)["at_percentiles"], json!([]));
    }
}

#[test]
fn the_difference_on_a_fast_link_is_the_cpu_time() {
    let design = design(&ARMS, Size::Handshakes(100));
    let json = results(&simulation(&design, Profile::of_link(Link::with_rtt(30.0)))).to_json();
    let [control, sike] = ["x25519", "cecpq2b"]
        .map(cost)
        .map(|c| c.client_share_ms + c.server_ms + c.client_secret_ms + c.client_verify_ms);
    assert_near(
        &json["arms"][2]["minus_control"]["tls_ms"]["50"]["estimate"],
        sike - control,
        0.02,
    );
    assert_near(&json["arms"][0]["tls_ms"]["50"], 30.5 + control, 0.02);
}

#[test]
fn names_stay_text_and_everything_says_simulated() {
    let text = r#"
        name = "<script>alert(1)</script>\u001b[2J"
        [[link]]
        name = "=1+1,\"a\"\n"
        rtt_ms = 10
    "#;
    let design = design(&ARMS, Size::Handshakes(2));
    let simulation = simulation(&design, Profile::from_toml(text, "file").unwrap());
    let mut rows = Rows::new(&design);
    simulation.run(|sample| {
        rows.push(sample);
        std::ops::ControlFlow::Continue(())
    });
    let csv = [Rows::HEADER.as_bytes(), &rows.take()].concat();
    let rows: Vec<_> = csv::Reader::from_reader(&*csv).into_records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 6);
    assert!(rows.iter().all(|row| &row[0] == "simulated" && &row[7] == r#"'=1+1,"a"\n"#));

    let results = results(&simulation);
    assert!(results.to_text().starts_with("Simulated") && !results.to_text().contains('\x1b'));
    let plots = results.plots(&simulation).unwrap();
    assert!(plots.iter().all(|plot| plot.svg.contains("Simulated")));
    let html = results.to_html(&plots);
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script"));
    assert_eq!(html.matches("<svg").count(), 4);
    // Each rival's colour is in the map's legend, and in cells beyond that.
    assert!(["#0072B2", "#E69F00"].iter().all(|colour| plots[3].svg.matches(colour).count() > 10));
}

#[test]
fn a_run_with_no_success_still_has_a_report() {
    let design = design(&ARMS, Size::Handshakes(3));
    let simulation = simulation(&design, Profile::of_link(Link::with_rtt(60_000.0)));
    let results = results(&simulation);
    assert!(results.to_html(&results.plots(&simulation).unwrap()).contains("cecpq2: 3 failed"));
}
