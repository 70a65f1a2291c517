//! SIDH and SIKE through their public interface. Each file in `vectors/` names the program that made it.

mod compressed;
mod damaged;
mod sidh;
mod sike;

use isokex_testing::{bytes, cases, on_every_backend, on_the_best_backend};
use serde_json::Value;

fn vectors(name: &str) -> Vec<Value> {
    cases(name, "vectors")
}

/// Runs `work` on a stack of 128 KiB, and asserts that it allocates nothing.
fn assert_frugal(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(128 << 10);
        let counted = thread.spawn_scoped(scope, || allocation_counter::measure(work));
        assert_eq!(counted.unwrap().join().unwrap().count_total, 0);
    });
}
