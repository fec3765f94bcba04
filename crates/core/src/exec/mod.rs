//! Runs a physical plan on CSV files, partition by partition, as Spark's tasks would.
//!
//! Executors are `async` only so that they can pause: a [`Run`] does a bounded amount of work at each step,
//! which gives progress and cancellation with no thread and no second implementation.

mod aggregate;
mod column;
mod data;
mod evaluate;
mod join;
mod keys;
mod operators;
mod pace;
mod preflight;
mod scan;
mod shuffle;
mod sort;

use crate::csv::Files;
use crate::diagnostic::Result;
use crate::pipeline::Planned;
use crate::plan::Attribute;
use crate::value::to_cast_text;
use data::Data;
use operators::Executor;
use pace::Pace;
use std::collections::BTreeMap;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

pub struct Run<'a> {
    work: Pin<Box<dyn Future<Output = Result<Outcome>> + 'a>>,
    pace: Rc<Pace>,
}

pub enum Step {
    /// The share of the plan's operators that have finished.
    Running(f64),
    Finished(Result<Outcome>),
}

impl<'a> Run<'a> {
    pub fn start(planned: &'a Planned, files: &'a dyn Files) -> Self {
        let pace = Rc::new(Pace::new(planned.physical.operators().len()));
        let mut executor = Executor::new(planned, files, pace.clone());
        let work = async move {
            preflight::check(planned).map_err(|error| planned.substitutions.locate(error))?;
            let data = executor.run(&planned.physical.root).await?;
            Ok(Outcome {
                ansi: planned.settings.ansi,
                columns: planned.physical.root.output().to_vec(),
                data,
                operator_rows: executor.operator_rows,
            })
        };
        Self { work: Box::pin(work), pace }
    }

    /// Does the next piece of work. Not to be called again after [`Step::Finished`].
    pub fn step(&mut self) -> Step {
        match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => Step::Finished(outcome),
            Poll::Pending => Step::Running(self.pace.progress()),
        }
    }

    pub fn finish(mut self) -> Result<Outcome> {
        loop {
            if let Step::Finished(outcome) = self.step() {
                return outcome;
            }
        }
    }
}

pub struct Outcome {
    pub columns: Vec<Attribute>,
    /// How many rows each operator gave, by its id.
    pub operator_rows: BTreeMap<u32, usize>,
    data: Data,
    ansi: bool,
}

impl Outcome {
    pub fn row_count(&self) -> usize {
        self.data.len()
    }

    /// Each cell as `CAST(… AS STRING)` gives it, or `None` for null.
    pub fn row(&self, row: usize) -> impl Iterator<Item = Option<String>> {
        self.data.columns.iter().zip(&self.columns).map(move |(column, attribute)| {
            let value = column.value(row);
            (!value.is_null()).then(|| to_cast_text(&value, &attribute.data_type, self.ansi))
        })
    }
}
