//! Sharing independent pieces of work among threads.

use std::sync::Mutex;
use std::thread;

use crate::Error;
use crate::stop::Stop;

/// Numbered places for results.
pub type Places<'a, 'b, T> = &'a mut dyn Iterator<Item = (usize, &'b mut T)>;

/// Runs `work` on each thread, with places drawn `share` at a time from one queue. A worker gets
/// an unbroken stream, so a kernel's lanes stay full to the end.
pub fn share_out<T: Send>(
    results: &mut [T],
    share: usize,
    threads: usize,
    progress: impl Fn(f64) + Sync,
    work: impl Fn(Places<T>) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let shares = results.len().div_ceil(share);
    let queue = Mutex::new(Some(results.chunks_mut(share).enumerate()));
    let stop = Stop::watched();
    let worker = || {
        stop.iter().for_each(Stop::watch);
        let next_share = || queue.lock().ok()?.as_mut()?.next();
        let mut places = std::iter::from_fn(next_share).flat_map(|(index, places)| {
            progress(index as f64 / shares as f64);
            (index * share..).zip(places)
        });
        // One thread's failure empties the queue for the rest.
        work(&mut places).inspect_err(|_| _ = queue.lock().map(|mut queue| queue.take()))
    };
    thread::scope(|scope| {
        // If the system has no more threads to give, those that started do all the work.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let others: Vec<_> = (1..threads.min(shares)).map_while(spawn).collect();
        others.into_iter().fold(worker(), |outcome, other| {
            outcome.and(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}
