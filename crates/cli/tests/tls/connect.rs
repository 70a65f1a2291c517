//! The client's report, its pipes, and the causes that it gives for a failure.

use std::fs::File;
use std::io::{self, Write};
use std::net::{Shutdown, TcpListener};
use std::sync::mpsc;
use std::thread;

use crate::harness::{
    GET, PATIENCE, Site, assert_has, counting, dial, echo_server, mock, read_all, run,
};

#[test]
fn the_report_counts_the_bytes_on_the_wire() {
    /// An empty alert record: header, level and description, content type, tag.
    const CLOSE_NOTIFY: u64 = 5 + 2 + 1 + 16;
    let site = Site::new();
    let server = site.serve("--groups cecpq2");
    let (address, (counted, counts)) = (server.address.clone(), mpsc::channel());
    let counter = mock(move |near| {
        let far = dial(&address);
        thread::scope(|scope| {
            let received = scope.spawn(|| {
                let received = io::copy(&mut &far, &mut &near).unwrap();
                near.shutdown(Shutdown::Write).map(|()| received).unwrap_or(received)
            });
            counted.send([io::copy(&mut &near, &mut &far).unwrap(), received.join().unwrap()])
        })
    });
    let report = site.handshake(&counter, "--groups cecpq2");
    let [sent, received] = counts.recv_timeout(PATIENCE).unwrap().map(|count| count - CLOSE_NOTIFY);
    let milliseconds = report["handshake_ms"].as_f64().unwrap();
    assert!(milliseconds > 0.0);
    let expected = serde_json::json!({
        "group": "cecpq2", "code_point": 0x4138, "retry": false,
        "sent_bytes": sent, "received_bytes": received, "handshake_ms": milliseconds,
    });
    assert_eq!(report, expected);
}

#[test]
fn the_demo_shakes_hands_with_the_bytes_of_a_real_connection() {
    let site = Site::new();
    let server = site.serve("--groups cecpq2");
    let sent =
        &site.handshake(&server.address, "--groups cecpq2 --server-name localhost")["sent_bytes"];
    let demo = run(site.command(env!("CARGO_BIN_EXE_isokex"), "demo -s hrss"), b"");
    assert_has(demo.text(), &["handshake with cecpq2 ", &format!(" {sent} bytes to the server")]);
}

#[test]
fn a_hybrid_offer_costs_a_plain_server_no_retry() {
    let site = Site::new();
    let server = site.serve("--groups x25519");
    let report = site.handshake(&server.address, "--groups cecpq2,x25519");
    assert_eq!((&report["group"], &report["retry"]), (&"x25519".into(), &false.into()));
}

#[test]
fn input_and_output_are_piped_whole() {
    let site = Site::new();
    let server = site.serve(&format!("--forward {}", echo_server()));
    let text = counting(0..2_000_000) + "\x1b[2J\r\n\0";
    assert!(site.connect(&server.address, "", text.as_bytes()).text() == text);
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    let site = Site::new();
    let server = site.serve("");
    let client = || site.tls(&format!("connect {} --ca ca.pem", server.address));
    let mut closed = client();
    closed.stdout(io::pipe().unwrap().1);
    assert_eq!(run(closed, GET).text(), "");
    if cfg!(target_os = "linux") {
        let mut full = client();
        full.stdout(File::create("/dev/full").unwrap());
        run(full, GET).assert_failed(1, &["standard output"]);
    }
}

#[test]
fn the_client_leaves_with_the_server_while_its_input_is_open() {
    let site = Site::new();
    let server = site.serve("");
    let mut client = site.tls(&format!("connect {} --ca ca.pem", server.address)).spawn().unwrap();
    let mut input = client.stdin.take().unwrap();
    input.write_all(GET).unwrap();
    let output = client.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_has(str::from_utf8(&output.stderr).unwrap(), &["no more of it is sent"]);
}

#[test]
fn failures_name_their_cause() {
    let site = Site::new();
    let server = site.serve("--groups cecpq2");
    site.connect(&server.address, "", GET).assert_failed(1, &["no common group", "probe"]);
    server.await_log("no common group");

    // A connected socket holds a port on which nothing listens.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let holder = dial(&listener.local_addr().unwrap().to_string());
    let vacant = holder.local_addr().unwrap().to_string();
    site.connect(&vacant, "", GET).assert_failed(1, &["connection failed", &vacant]);
    site.connect(&mock(drop), "", GET).assert_failed(1, &["connection failed"]);
    site.connect(&mock(read_all), "--timeout 0.2", GET)
        .assert_failed(1, &["connection failed", "timed out"]);

    let plain = mock(|mut socket| {
        socket.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n").unwrap();
        io::copy(&mut socket, &mut io::sink())
    });
    site.connect(&plain, "", GET).assert_failed(1, &["speaks TLS"]);
}
