//! Progress reports from long jobs, which are also the points where a job can be stopped.

use crate::error::Result;

use std::cell::Cell;
use std::rc::Rc;

struct Listener {
    callback: Box<dyn Fn(u32, u32) -> Result<()>>,
    reported: Cell<Option<u32>>,
}

/// A job's share of the progress bar. The default reports to nobody.
#[derive(Clone)]
pub struct Progress {
    listener: Option<Rc<Listener>>,

    start: f64,
    width: f64,
}

/// The bar has this many marks, and the listener hears of each at most once.
const TOTAL: u32 = 1000;

impl Default for Progress {
    fn default() -> Self {
        Self {
            listener: None,
            start: 0.0,
            width: 1.0,
        }
    }
}

impl Progress {
    /// Calls `callback(done, total)` as work advances. An error from it stops the job.
    pub fn new(callback: impl Fn(u32, u32) -> Result<()> + 'static) -> Self {
        let listener = Listener {
            callback: Box::new(callback),
            reported: Cell::new(None),
        };
        Self {
            listener: Some(Rc::new(listener)),
            ..Self::default()
        }
    }

    /// The stretch of this job between two fractions of it.
    pub(crate) fn between(&self, from: f64, to: f64) -> Self {
        Self {
            start: self.start + from * self.width,
            width: (to - from) * self.width,
            ..self.clone()
        }
    }

    /// One of `count` equal steps.
    pub(crate) fn step(&self, index: usize, count: usize) -> Self {
        self.between(
            index as f64 / count as f64,
            (index + 1) as f64 / count as f64,
        )
    }

    pub(crate) fn report(&self, done: usize, total: usize) -> Result<()> {
        let Some(listener) = &self.listener else {
            return Ok(());
        };
        let fraction = self.start + self.width * done as f64 / total.max(1) as f64;
        let done = (fraction * f64::from(TOTAL)).round() as u32;
        if listener.reported.get() >= Some(done) {
            return Ok(());
        }
        listener.reported.set(Some(done));
        (listener.callback)(done, TOTAL)
    }

    pub(crate) fn finish(&self) -> Result<()> {
        self.report(1, 1)
    }
}

#[test]
fn steps_nest_and_the_bar_never_goes_back() {
    let heard = Rc::new(std::cell::RefCell::new(Vec::new()));
    let log = heard.clone();
    let progress = Progress::new(move |done, _| {
        log.borrow_mut().push(done);
        Ok(())
    });
    progress.step(1, 2).report(1, 2).unwrap();
    progress.report(1, 2).unwrap();
    progress.finish().unwrap();
    assert_eq!(*heard.borrow(), [750, 1000]);
}
