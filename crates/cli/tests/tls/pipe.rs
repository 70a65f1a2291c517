//! `tls connect` on standard input and output.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::fd::AsFd;
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

use rustix::fs::{OFlags, fcntl_setfl};

use crate::harness::{
    Daemon, GET, PATIENCE, Ran, Site, assert_has, counting, echo_server, read_all,
    read_until_reset, reset, run, service,
};

fn client(site: &Site, server: &Daemon) -> Command {
    site.tls(&format!("connect {} --ca ca.pem", server.address))
}

/// A running client, the service's socket of its connection, and the server between them.
fn connected(site: &Site) -> (Child, TcpStream, Daemon) {
    let (address, connections) = service();
    let server = site.serve(&format!("--forward {address}"));
    let client = client(site, &server).spawn().unwrap();
    (client, connections.recv_timeout(PATIENCE).unwrap(), server)
}

fn finish(client: Child) -> Ran {
    client.wait_with_output().unwrap().into()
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
    let mut closed = client(&site, &server);
    closed.stdout(io::pipe().unwrap().1);
    assert_eq!(run(closed, GET).text(), "");
    if cfg!(target_os = "linux") {
        let mut full = client(&site, &server);
        full.stdout(File::create("/dev/full").unwrap());
        run(full, GET).assert_failed(1, &["standard output"]);
    }
}

#[test]
fn slow_input_is_sent_after_the_server_has_finished() {
    let (mut client, mut service, _server) = connected(&Site::new());
    service.write_all(b"ready").unwrap();
    service.shutdown(Shutdown::Write).unwrap();
    assert_eq!(read_all(client.stdout.take().unwrap()), b"ready");
    thread::sleep(Duration::from_secs(1));
    client.stdin.take().unwrap().write_all(b"late").unwrap();
    assert_eq!(read_all(service), b"late");
    finish(client).text();
}

#[test]
fn input_is_sent_after_the_reader_of_the_output_has_gone() {
    let (mut client, mut service, _server) = connected(&Site::new());
    drop(client.stdout.take());
    // More than the buffers hold, so the client has met the closed pipe when this returns.
    service.write_all(&vec![0; 32 << 20]).unwrap();
    client.stdin.take().unwrap().write_all(b"late").unwrap();
    assert_eq!(read_all(service), b"late");
    finish(client).text();
}

#[test]
fn input_for_a_service_that_has_closed_is_an_error() {
    for length in [1, 32 << 20] {
        let (mut client, mut service, server) = connected(&Site::new());
        service.write_all(b"no more").unwrap();
        drop(service);
        assert_eq!(read_all(client.stdout.take().unwrap()), b"no more");
        let _ = client.stdin.as_ref().unwrap().write_all(&vec![0; length]);
        server.await_log("it was reset");
        finish(client).assert_failed(1, &["before it had taken all of the input"]);
    }
}

#[test]
fn an_input_that_outlasts_the_server_is_an_error() {
    let site = Site::new();
    let server = site.serve("");
    let mut client = client(&site, &server).spawn().unwrap();
    let mut input = client.stdin.take().unwrap();
    input.write_all(GET).unwrap();
    let ran = finish(client);
    ran.assert_failed(1, &["before the input had ended"]);
    assert_has(str::from_utf8(&ran.stdout).unwrap(), &["200 OK", "</html>"]);
}

#[test]
fn an_answer_that_ends_in_a_reset_is_printed_and_is_an_error() {
    let (mut client, mut service, _server) = connected(&Site::new());
    drop(client.stdin.take());
    assert_eq!(read_all(&service), b"");
    service.write_all(b"half").unwrap();
    reset(service);
    let ran = finish(client);
    ran.assert_failed(1, &["data may be missing"]);
    assert_eq!(ran.stdout, b"half");
}

#[test]
fn a_killed_client_resets_the_service() {
    let (mut client, mut service, _server) = connected(&Site::new());
    client.stdin.as_ref().unwrap().write_all(b"half").unwrap();
    service.read_exact(&mut [0; 4]).unwrap();
    client.kill().and_then(|()| client.wait()).unwrap();
    assert_eq!(read_until_reset(&service), b"");
}

#[test]
fn non_blocking_input_and_output_are_waited_for() {
    let site = Site::new();
    let server = site.serve(&format!("--forward {}", echo_server()));
    let ((stdin, mut input), (output, stdout)) = (io::pipe().unwrap(), io::pipe().unwrap());
    for end in [stdin.as_fd(), stdout.as_fd()] {
        fcntl_setfl(end, OFlags::NONBLOCK).unwrap();
    }
    let client = client(&site, &server).stdin(stdin).stdout(stdout).spawn().unwrap();
    server.await_log("bytes sent");
    let (text, pause) = (counting(0..100_000), Duration::from_millis(300));
    thread::sleep(pause);
    let sent = text.clone();
    thread::spawn(move || input.write_all(sent.as_bytes()));
    thread::sleep(pause);
    assert!(read_all(output) == text.as_bytes());
    finish(client).text();
}
