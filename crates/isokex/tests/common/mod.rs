//! Back ends and vector files.

use std::sync::{Mutex, PoisonError};

use isokex::Backend;
use serde_json::Value;

/// The choice of back end is process-wide, so tests take turns.
pub(crate) fn on_every_backend(check: impl Fn(Backend)) {
    static TURN: Mutex<()> = Mutex::new(());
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

pub(crate) fn cases(file: &str, list: &str) -> Vec<Value> {
    let path = format!("{}/tests/vectors/{file}.json", env!("CARGO_MANIFEST_DIR"));
    let file: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let cases = file[list].as_array().unwrap().clone();
    assert!(!cases.is_empty());
    cases
}

pub(crate) fn bytes(case: &Value, field: &str) -> Vec<u8> {
    hex::decode(case[field].as_str().unwrap()).unwrap()
}
