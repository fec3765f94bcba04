//! The core's tests, in one binary so that they link once.

mod advice;
mod bad_input;
mod csv_files;
mod edits;
mod join_properties;
mod recorded;
mod rules;

use whyjoin_core::csv::MemoryFiles;
use whyjoin_core::diagnostic::Result;
use whyjoin_core::exec::Run;
use whyjoin_core::pipeline::{Planned, plan};
use whyjoin_core::settings::Version;

const TABLES: &str = "
CREATE TABLE big (id BIGINT, k INT, v STRING, d DOUBLE, m DECIMAL(8,2), xs ARRAY<INT>) USING parquet TBLPROPERTIES ('totalSize' = '1 TB');
CREATE TABLE mid (id BIGINT, k INT, w STRING) USING parquet TBLPROPERTIES ('totalSize' = '1 GB');
CREATE TABLE small (k INT, name STRING) USING parquet TBLPROPERTIES ('totalSize' = '1 MB');
";

/// Plans statements that follow [`TABLES`].
fn planned(statements: &str) -> Result<Planned> {
    planned_on(Version::default(), statements)
}

fn planned_on(version: Version, statements: &str) -> Result<Planned> {
    plan(&format!("{TABLES}{statements}"), version, &MemoryFiles::default())
}

fn files(contents: &[(&str, &str)]) -> MemoryFiles {
    let mut files = MemoryFiles::default();
    contents.iter().for_each(|(path, text)| files.insert(path, text, text.len() as u64));
    files
}

/// Each row with `|` between its cells, and `null` for null.
fn run(script: &str, files: &MemoryFiles) -> Result<Vec<String>> {
    let outcome = Run::start(&plan(script, Version::default(), files)?, files).finish()?;
    let cells = |row| outcome.row(row).map(|cell| cell.unwrap_or("null".to_owned())).collect::<Vec<_>>().join("|");
    Ok((0..outcome.row_count()).map(cells).collect())
}
