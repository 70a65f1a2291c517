//! SIDH and SIKE through their public interface. Each file in `vectors/` names the program that made it.

mod compressed;
mod sidh;
mod sike;

use std::sync::{Mutex, PoisonError};

use isokex::Backend;
use serde_json::Value;

/// The choice of back end is process-wide, so tests take turns.
static TURN: Mutex<()> = Mutex::new(());

fn on_the_best_backend(check: impl FnOnce()) {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    Backend::best().select().unwrap();
    check();
}

fn on_every_backend(check: impl Fn(Backend)) {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    for &backend in Backend::ALL {
        if backend.select().is_err() {
            eprintln!("skipped: this CPU cannot run the {backend} back end");
            continue;
        }
        check(backend);
        assert_eq!(Backend::last_run(), Some(backend));
    }
}

fn vectors(name: &str) -> Vec<Value> {
    let path = format!("{}/tests/vectors/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let file: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let vectors = file["vectors"].as_array().unwrap().clone();
    assert!(!vectors.is_empty());
    vectors
}

fn bytes(vector: &Value, field: &str) -> Vec<u8> {
    hex::decode(vector[field].as_str().unwrap()).unwrap()
}

/// Runs `work` on a stack of 128 KiB, and asserts that it allocates nothing.
fn assert_frugal(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(128 << 10);
        let counted = thread.spawn_scoped(scope, || allocation_counter::measure(work));
        assert_eq!(counted.unwrap().join().unwrap().count_total, 0);
    });
}
