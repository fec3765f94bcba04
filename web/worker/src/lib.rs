//! The executors behind the page's Run button. This package is fetched at the first run.

use wasm_bindgen::prelude::*;
use whyjoin_core::advice::{RunReply, RunSummary};
use whyjoin_core::csv::MemoryFiles;
use whyjoin_core::exec::{Outcome, Run, Step};
use whyjoin_core::pipeline::plan_query;
use whyjoin_core::scenario::Scenario;
use whyjoin_core::settings::Version;

/// More rows than this are counted but not sent to the page.
const SHOWN_ROWS: usize = 500;

#[wasm_bindgen]
#[derive(Default)]
pub struct Job {
    files: MemoryFiles,
}

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        console_error_panic_hook::set_once();
        Self::default()
    }

    pub fn add_file(&mut self, path: &str, text: &str, stored_size: u32) {
        self.files.insert(path, text, stored_size.into());
    }

    /// Gives a [`RunReply`] as JSON, after calling `on_progress` with each new share of the work done.
    pub fn run(
        self,
        script: &str,
        version: &str,
        query: Option<usize>,
        on_progress: &js_sys::Function,
    ) -> Result<String, JsError> {
        let version = Version::named(version).ok_or_else(|| JsError::new("unknown Spark version"))?;
        let reply =
            self.execute(script, version, query, |share| drop(on_progress.call1(&JsValue::NULL, &share.into())));
        Ok(serde_json::to_string(&reply)?)
    }

    fn execute(&self, script: &str, version: Version, query: Option<usize>, on_progress: impl Fn(f64)) -> RunReply {
        let planned = plan_query(&Scenario::read(script, version, &self.files)?, query)?;
        let (mut run, mut reported) = (Run::start(&planned, &self.files), 0.0);
        loop {
            match run.step() {
                Step::Finished(outcome) => return outcome.map(summarize),
                Step::Running(share) if share > reported => {
                    reported = share;
                    on_progress(share);
                }
                Step::Running(_) => {}
            }
        }
    }
}

fn summarize(outcome: Outcome) -> RunSummary {
    RunSummary {
        columns: outcome
            .columns
            .iter()
            .map(|column| (column.name.to_string(), column.data_type.is_numeric()))
            .collect(),
        first_rows: (0..outcome.row_count().min(SHOWN_ROWS)).map(|row| outcome.row(row).collect()).collect(),
        row_count: outcome.row_count(),
        operator_rows: outcome.operator_rows,
    }
}
