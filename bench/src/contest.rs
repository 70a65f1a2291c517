//! Timing in turns, so that a busy or throttled machine slows both sides alike.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use isokex::Backend;
use isokex_field::audit::Multiplications;

pub const HEADER: &str = "\
row                          peer       back end      best  peer best  ratio    median  peer median  ratio  runs  lanes  peak";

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
    let mut outcome = None;
    let multiplications = Multiplications::count(|| {
        let start = ThreadTime::now();
        outcome = Some((work(), start.elapsed()));
    });
    let (result, time) = outcome.expect("the work ran");
    LAST_TIMED.set(Some((time, multiplications)));
    Ok((result?, time))
}

thread_local! {
    /// All of the latest timed work, however many operations it held.
    static LAST_TIMED: Cell<Option<(Duration, Multiplications)>> = const { Cell::new(None) };
}

/// The share of the lanes that `job` uses, and of the IFMA multiplier's peak that it reaches at its
/// median. The instructions are counted in one run on emulated lanes.
fn usage(job: &mut Job) -> Result<String> {
    let mut run = || job().map(|_| LAST_TIMED.take().expect("every job times its work"));
    Backend::Emulated.select()?;
    let (_, Multiplications { instructions, lanes_used }) = run()?;
    Backend::Ifma.select()?;
    let times = (0..MIN_RUNS).map(|_| Ok(run()?.0)).collect::<Result<_>>()?;
    let rate = instructions as f64 / best_and_median(times)[1];
    let mut peak = 0f64;
    for _ in 0..MIN_RUNS {
        let (issued, time) = timed(|| Ok(Multiplications::issue_at_peak()))?;
        peak = peak.max(issued as f64 / (time.as_secs_f64() * 1e6));
    }
    Ok(format!("{:>5.0}% {:>4.0}%", 100.0 * lanes_used, 100.0 * rate / peak))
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
            let on_lanes = self.has_backends && *backend == Backend::Ifma;
            let usage = if on_lanes { usage(&mut contest.ours)? } else { String::new() };
            let backend = if self.has_backends { backend.to_string() } else { "-".into() };
            println!(
                "{:<28} {:<10} {backend:<8} {best:>9.1} {peer_best:>10.1} {:>6.2} {median:>9.1} \
                 {peer_median:>12.1} {:>6.2} {runs:>5} {usage}",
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
