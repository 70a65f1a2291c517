//! Keeps slow key exchanges from holding up the threads that move everyone's data.

use std::future::poll_fn;
use std::num::NonZero;
use std::pin::pin;
use std::sync::LazyLock;
use std::task::Poll;
use std::{mem, thread};

use tokio::sync::Semaphore;
use tokio::task::block_in_place;

pub(crate) fn cores() -> usize {
    // Asking the system reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}

/// Runs a handshake whose steps may compute for long. Each step takes a permit from every one of
/// `gates`, in order, and runs on a thread that has handed its other tasks on. No permit is held
/// while waiting for the peer, so a stalled one takes no turn from the others.
pub(crate) async fn run_off<T>(gates: &[&Semaphore], handshake: impl Future<Output = T>) -> T {
    let mut handshake = pin!(handshake);
    loop {
        let mut permits = Vec::new();
        for gate in gates {
            permits.push(gate.acquire().await);
        }
        let step = poll_fn(|cx| Poll::Ready(block_in_place(|| handshake.as_mut().poll(cx)))).await;
        drop(permits);
        if let Poll::Ready(result) = step {
            return result;
        }
        // The step has arranged for this task to be woken.
        let mut woken = false;
        poll_fn(|_| if mem::replace(&mut woken, true) { Poll::Ready(()) } else { Poll::Pending })
            .await;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};
    use std::time::Duration;

    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test(flavor = "multi_thread", worker_threads = 1)]
    async fn a_computing_step_holds_a_permit_but_not_the_only_worker() {
        let gate = Arc::new(Semaphore::new(1));
        let (started, has_started) = oneshot::channel();
        let (release, released) = mpsc::channel();
        let step = async move {
            started.send(()).unwrap();
            released.recv_timeout(Duration::from_secs(20))
        };
        let its_gate = gate.clone();
        let slow = tokio::spawn(async move { run_off(&[&its_gate], step).await });
        has_started.await.unwrap();
        assert_eq!(gate.available_permits(), 0);
        tokio::spawn(async move { release.send(()) });
        assert_eq!(slow.await.unwrap(), Ok(()));
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_waiting_handshake_holds_no_permit() {
        let gate = Semaphore::new(1);
        let gates = [&gate];
        let (send, receive) = oneshot::channel();
        let both = async {
            tokio::join!(biased; run_off(&gates, receive), run_off(&gates, async { send.send(7) }))
        };
        let results = tokio::time::timeout(Duration::from_secs(20), both).await;
        assert_eq!(results, Ok((Ok(7), Ok(()))));
    }
}
