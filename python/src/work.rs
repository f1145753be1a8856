//! Long work, on a thread of its own, while the caller's thread listens for Ctrl-C.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use huygens_study::Error;
use huygens_study::internal::Stop;
use pyo3::prelude::*;

use crate::refusal::Result;

const TICK: Duration = Duration::from_millis(50);

/// What a program's main thread has, on which the limits on models were tried.
const STACK: usize = 8 << 20;

/// Does `work` without the GIL. At each tick, `show` is given the fraction that is done, or `None`
/// if the work has not said. An exception from it or from a signal's handler ends the work.
pub fn perform<T: Send>(
    show: &Bound<PyAny>,
    work: impl FnOnce(&(dyn Fn(f64) + Sync)) -> std::result::Result<T, Error> + Send,
) -> Result<T> {
    let (py, show) = (show.py(), show.as_unbound());
    let (stop, done) = (&Stop::default(), &AtomicU64::new(f64::NAN.to_bits()));
    let tick = |py: Python| {
        py.check_signals()?;
        let fraction = f64::from_bits(done.load(Ordering::Relaxed));
        show.call1(py, (Some(fraction).filter(|it| !it.is_nan()),)).map(drop)
    };
    py.detach(|| {
        thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
                let _alive = alive;
                stop.watch();
                work(&|fraction| done.store(fraction.to_bits(), Ordering::Relaxed))
            });
            let worker = worker.map_err(PyErr::from)?;
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                Python::attach(tick).inspect_err(|_| stop.request())?;
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
        })
    })
}
