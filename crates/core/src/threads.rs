//! Runs work on threads with deep stacks, with the same outcome whatever their number.

use crate::{Budget, Diagnostic, Result, Severity};

pub use platform::{cores, each, with_deep_stack};

/// `job(0)` to `job(count - 1)` in order, or the error of the first that fails.
pub fn in_order<T: Send>(
    count: usize,
    budget: &Budget,
    job: impl Fn(usize, &Budget) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    // The jobs count their own time, so the wait for them is not counted again.
    let phase = budget.phase();
    let _waiting = budget.time(None);
    let job = |index, own: &Budget| {
        let _timing = own.time(phase);
        job(index, own)
    };
    let beside_others = |index| {
        let own = budget.for_job();
        let outcome = job(index, &own);
        if own.was_refused() { Err(Diagnostic::limit("out of memory")) } else { outcome }
    };
    let mut done = Vec::with_capacity(count);
    for outcome in platform::at_once(count, &beside_others) {
        match outcome {
            Some(Ok(result)) => done.push(result),
            Some(Err(error)) if error.severity != Severity::Limit => return Err(error),
            // A job may have run out of memory only because of those beside it, so it gets a turn alone.
            Some(Err(_)) | None => break,
        }
    }
    for index in done.len()..count {
        done.push(job(index, &budget.for_job())?);
    }
    Ok(done)
}

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::sync::{LazyLock, OnceLock};
    use std::thread;

    use crate::Result;
    use rayon::prelude::*;

    /// Parsing recurses through several frames for each of 200 levels of nesting.
    const STACK: usize = 64 << 20;
    /// Each stack is reserved in full, which counts against a limit on address space.
    const MOST_THREADS: usize = 16;

    /// Does `work` on a stack that no input can overflow, whatever thread the caller is on.
    pub fn with_deep_stack<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        stacker::maybe_grow(STACK / 2, STACK, work)
    }

    /// The outcomes of the first jobs, with `None` for those skipped after a failure. Empty where threads
    /// would not help.
    pub fn at_once<T: Send>(
        count: usize,
        job: &(impl Fn(usize) -> Result<T> + Sync),
    ) -> Vec<Option<Result<T>>> {
        let Some(pool) = pool(count) else { return Vec::new() };
        let failed = AtomicUsize::new(usize::MAX);
        let attempt = |index: usize| {
            let outcome = (index < failed.load(Relaxed)).then(|| job(index))?;
            if outcome.is_err() {
                failed.fetch_min(index, Relaxed);
            }
            Some(outcome)
        };
        // Points of a sweep differ widely in cost, so each is a task that another thread may take.
        pool.install(|| (0..count).into_par_iter().with_max_len(1).map(attempt).collect())
    }

    /// Works on each of some parts that share nothing, on all cores.
    pub fn each<T: Send>(mut parts: Vec<T>, work: impl Fn(T) + Sync) {
        let Some(pool) = helpers() else { return parts.into_iter().for_each(work) };
        let (own, work) = (parts.pop(), &work);
        pool.in_place_scope(|scope| {
            parts.into_iter().for_each(|part| scope.spawn(move |_| work(part)));
            own.into_iter().for_each(work);
        })
    }

    /// How many threads may work at once. A job of a sweep leaves the other cores to the other jobs.
    pub fn cores() -> usize {
        static CORES: LazyLock<usize> = LazyLock::new(|| {
            // The size of a pool is set here, so rayon would not read its usual variable itself.
            let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
            asked.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from).min(MOST_THREADS)
        });
        if rayon::current_thread_index().is_some() { 1 } else { *CORES }
    }

    /// The threads that help the calling one with short tasks.
    fn helpers() -> Option<&'static rayon::ThreadPool> {
        static HELPERS: OnceLock<Option<rayon::ThreadPool>> = OnceLock::new();
        let count = Some(cores() - 1).filter(|&count| count > 0)?;
        HELPERS
            .get_or_init(|| {
                rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK / 4).build().ok()
            })
            .as_ref()
    }

    fn pool(jobs: usize) -> Option<rayon::ThreadPool> {
        let threads = Some(cores().min(jobs)).filter(|&threads| threads > 1)?;
        rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build().ok()
    }
}

/// WebAssembly has one thread, whose stack is sized when the module is linked.
#[cfg(target_family = "wasm")]
mod platform {
    use crate::Result;

    pub fn with_deep_stack<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        work()
    }

    pub fn each<T>(parts: Vec<T>, work: impl Fn(T)) {
        parts.into_iter().for_each(work)
    }

    pub fn cores() -> usize {
        1
    }

    pub fn at_once<T>(_: usize, _: &impl Fn(usize) -> Result<T>) -> Vec<Option<Result<T>>> {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_failure_is_the_one_reported() {
        let job = |index, _: &Budget| {
            if index % 100 == 37 { Err(Diagnostic::error(format!("{index}"))) } else { Ok(()) }
        };
        assert_eq!(in_order(1000, &Budget::default(), job).unwrap_err().message, "37");
    }

    #[test]
    fn no_job_makes_do_with_less_because_of_another() {
        let job = |_, budget: &Budget| {
            let mut reservation = budget.reserve("the job");
            let fits = reservation.set(80).is_ok();
            std::thread::sleep(std::time::Duration::from_millis(5));
            Ok(fits)
        };
        assert_eq!(in_order(6, &Budget::new(100), job).unwrap(), [true; 6]);
    }
}
