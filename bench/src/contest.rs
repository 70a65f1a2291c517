//! Timing in turns, so that a busy or throttled machine slows both sides alike.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use isokex::Backend;

pub const HEADER: &str = "\
row                    peer       back end      best  peer best  ratio    median  peer median  ratio  runs";

/// One comparison. To add a peer, write a module that yields rows and chain it in `main`.
pub struct Row {
    pub name: String,
    pub peer: &'static str,
    /// Whether the job runs on the field's back ends. Others choose their own vector instructions.
    pub has_backends: bool,
    /// Called only if the row is chosen, so that no other row needs its peer installed.
    pub prepare: Box<dyn Fn() -> Result<Contest>>,
}

/// The same job, done by each side.
pub struct Contest {
    pub ours: Job,
    pub theirs: Job,
}

/// Does some operations, checks their results, and gives the time of one.
pub type Job = Box<dyn FnMut() -> Result<Duration>>;

/// The result of `work`, and the CPU time that it took.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
    let start = ThreadTime::now();
    Ok((work()?, start.elapsed()))
}

impl Row {
    /// Prints a line for each back end.
    pub fn run(&self, backends: &[Backend], budget: Duration) -> Result<()> {
        let backends = if self.has_backends { backends } else { &backends[..1] };
        let mut contest = (self.prepare)()?;
        let (mut ours, mut theirs) = (vec![Vec::new(); backends.len()], Vec::new());
        let start = Instant::now();
        while theirs.len() < MIN_RUNS || start.elapsed() < budget {
            theirs.push((contest.theirs)()?);
            for (&backend, times) in backends.iter().zip(&mut ours) {
                backend.select()?;
                times.push((contest.ours)()?);
                let ran = !self.has_backends || Backend::last_run() == Some(backend);
                ensure!(ran, "the {backend} back end did not run");
            }
        }
        let (runs, [peer_best, peer_median]) = (theirs.len(), best_and_median(theirs));
        for (backend, [best, median]) in backends.iter().zip(ours.into_iter().map(best_and_median))
        {
            let backend = if self.has_backends { backend.to_string() } else { "-".into() };
            println!(
                "{:<22} {:<10} {backend:<8} {best:>9.1} {peer_best:>10.1} {:>6.2} {median:>9.1} \
                 {peer_median:>12.1} {:>6.2} {runs:>5}",
                self.name,
                self.peer,
                peer_best / best,
                peer_median / median,
            );
        }
        Ok(())
    }
}

const MIN_RUNS: usize = 9;

fn best_and_median(mut times: Vec<Duration>) -> [f64; 2] {
    times.sort();
    [times[0], times[times.len() / 2]].map(|time| time.as_secs_f64() * 1e6)
}
