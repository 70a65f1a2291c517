//! The TCP model, against published measurements and against arithmetic.

use isokex_experiment::{Cost, Link, Profile, Simulation, Size};
use serde_json::Value;

use crate::{assert_near, cost, design, results, simulation};

fn run(cost: Cost, link: Link, chain_bytes: Option<u32>, handshakes: u32) -> Value {
    let design = design(&["x25519"], Size::Handshakes(handshakes));
    let mut profile = Profile::of_link(link);
    profile.chain_bytes = chain_bytes;
    let simulation = Simulation { costs: vec![cost], ..simulation(&design, profile) };
    results(&simulation).to_json()["arms"][0].take()
}

fn median(link: Link, chain_bytes: Option<u32>) -> f64 {
    run(cost("x25519"), link, chain_bytes, 1)["total_ms"]["50"].as_f64().unwrap()
}

/// Rows of RTT, loss, median and 95th percentile, from the data of Paquin, Stebila and Tamvada,
/// "Benchmarking post-quantum cryptography in TLS".
#[test]
fn x25519_matches_linux_with_p256() {
    let rows = [
        (5.609, 0.0, 12.1, 13.0),
        (5.609, 0.01, 12.3, 13.0),
        (5.609, 0.03, 12.4, 1016.0),
        (5.609, 0.05, 12.5, 1031.0),
        (5.609, 0.1, 12.8, 1233.0),
        (31.169, 0.0, 63.7, 65.0),
        (31.169, 0.01, 63.5, 64.0),
        (31.169, 0.03, 63.7, 1069.0),
        (31.169, 0.05, 63.8, 1079.0),
        (31.169, 0.1, 64.1, 1312.0),
    ];
    for (rtt_ms, loss, median, p95) in rows {
        let arm = run(cost("x25519"), Link { loss, ..Link::with_rtt(rtt_ms) }, None, 20_000);
        assert_near(&arm["total_ms"]["50"], median, f64::max(0.05 * median, 1.0));
        assert_near(&arm["total_ms"]["95"], p95, 0.2 * p95);
    }
}

#[test]
fn a_loss_inside_a_long_flight_costs_about_one_round_trip() {
    let plain = Link::with_rtt(100.0);
    let clean = median(plain, Some(13_000));
    // Of ten segments, nine have a later one to reveal their loss. That is 8% of connections, and
    // 4% more need a timer.
    let arm = run(cost("x25519"), Link { loss: 0.01, ..plain }, Some(13_000), 20_000);
    assert_near(&arm["total_ms"]["75"], clean, 0.1);
    assert_near(&arm["total_ms"]["90"], clean + 100.0, 0.5);
    assert_near(&arm["total_ms"]["95"], clean + 115.0, 15.0);
}

#[test]
fn one_loss_costs_linuxs_timeout_at_any_delay() {
    for rtt_ms in [1.0, 78.7, 195.7, 250.0] {
        let clean = median(Link::with_rtt(rtt_ms), None);
        assert!((0.0..2.0).contains(&(clean - 2.0 * rtt_ms)));
        // 5.9% of connections lose a SYN or its answer, and 5.6% more lose a flight.
        let arm = run(cost("x25519"), Link { loss: 0.03, ..Link::with_rtt(rtt_ms) }, None, 20_000);
        assert_near(&arm["total_ms"]["75"], clean, 0.1);
        assert_near(&arm["total_ms"]["95"], clean + 1016.0, 16.0);
        let probe = 2.0 * rtt_ms + 200.0;
        let timeout = probe.min(rtt_ms + (2.0 * rtt_ms).max(200.0));
        assert_near(&arm["total_ms"]["90"], clean + timeout + 16.0, 16.1);
    }
}

#[test]
fn slow_start_sends_10_then_20_then_40_segments() {
    let other_bytes = cost("x25519").server_flight_bytes(Some(0));
    let rows = [
        (10 * 1448, 2.0),
        (10 * 1448 + 1, 3.0),
        (29 * 1448, 3.0),
        (30 * 1448, 4.0),
        (70 * 1448, 5.0),
    ];
    for (bytes, round_trips) in rows {
        let total = median(Link::with_rtt(100.0), Some(bytes - other_bytes));
        assert_eq!((total / 100.0).floor(), round_trips, "{bytes} bytes");
    }
    assert_eq!(
        (median(Link { mss: 536, ..Link::with_rtt(100.0) }, Some(6000)) / 100.0).floor(),
        3.0
    );
}

#[test]
fn each_direction_has_its_own_rate() {
    let (plain, cost) = (Link::with_rtt(20.0), cost("x25519"));
    let extra = |link| Value::from(median(link, None) - median(plain, None));
    // A byte takes 0.08 ms. Each way carries a flight and two bare headers, of which the client's
    // second is under way while it computes.
    let bytes = |flight: u32| f64::from(flight + 3 * 52);
    assert_near(&extra(Link { up_mbps: 0.1, ..plain }), 0.08 * bytes(cost.client_hello_bytes), 0.5);
    assert_near(
        &extra(Link { down_mbps: 0.1, ..plain }),
        0.08 * bytes(cost.server_flight_bytes(None)),
        0.5,
    );
}

#[test]
fn slowdown_scales_only_the_clients_work() {
    let (plain, cost) = (Link::with_rtt(20.0), cost("x25519"));
    let extra = median(Link { client_slowdown: 101.0, ..plain }, None) - median(plain, None);
    let work = cost.client_share_ms + cost.client_secret_ms + cost.client_verify_ms;
    assert_near(&extra.into(), 100.0 * work, 0.02);
}

#[test]
fn jitter_of_four_crossings_adds_in_squares() {
    let arm = run(cost("x25519"), Link { jitter_ms: 5.0, ..Link::with_rtt(100.0) }, None, 20_000);
    let [low, high] = ["5", "95"].map(|p| arm["total_ms"][p].as_f64().unwrap());
    assert_near(&(high - low).into(), 2.0 * 1.645 * 10.0, 2.0);
}

#[test]
fn extreme_links_end_in_a_time_or_a_failure() {
    for (loss, rtt_ms, mbps, failures) in [
        (0.999, 10.0, 1000.0, 200..=200),
        (0.0, 60_000.0, 1000.0, 200..=200),
        (0.0, 0.0, 0.001, 200..=200),
        (0.0, 3000.0, 1.0, 0..=0),
        (0.05, 0.0, 1e6, 0..=0),
        (0.4, 50.0, 1.0, 1..=199),
    ] {
        let link = Link {
            loss,
            down_mbps: mbps,
            up_mbps: mbps,
            jitter_ms: rtt_ms / 4.0,
            ..Link::with_rtt(rtt_ms)
        };
        let arm = run(cost("cecpq2"), link, Some(40_000), 200);
        assert!(failures.contains(&arm["failed"].as_u64().unwrap()), "{link:?}: {}", arm["failed"]);
        assert_eq!(arm["total_ms"]["50"].is_null(), arm["failed"] == 200);
    }
}
