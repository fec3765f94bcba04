//! The `whyjoin` command: a thin shell over the core, for scripts and CI.

mod files;
mod report;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use files::Folder;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use whyjoin_core::diagnostic::{Diagnostic, Result};
use whyjoin_core::exec::{Outcome, Run};
use whyjoin_core::explain::Mode;
use whyjoin_core::pipeline::plan_query;
use whyjoin_core::scenario::Scenario;
use whyjoin_core::settings::Version;

/// Predicts Apache Spark's plan for a join, and runs the join on CSV files.
#[derive(Parser)]
#[command(name = "whyjoin", version, after_help = "Exits with 1 if the input is refused, and with 2 on a usage error.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the plan as Spark's `explain` does
    Explain {
        #[command(flatten)]
        input: Input,
        /// Spark's explain mode
        #[arg(long, default_value = "simple", value_parser = modes())]
        mode: Mode,
    },
    /// Run the plan on the scenario's CSV files, and print the result as CSV
    Run {
        #[command(flatten)]
        input: Input,
    },
}

#[derive(Args)]
struct Input {
    /// A Spark SQL script, or - for standard input. CSV paths are relative to its folder
    file: PathBuf,
    /// The Spark version to plan for
    #[arg(long, default_value = "3.5", value_parser = PossibleValuesParser::new(Version::ALL.map(Version::name)).map(|name| Version::named(&name).unwrap_or_default()))]
    spark: Version,
    /// Which of the script's queries, counted from 1 [default: the last]
    #[arg(long, value_name = "N")]
    query: Option<usize>,
}

fn modes() -> impl TypedValueParser<Value = Mode> {
    let by_name =
        |name: String| Mode::ALL.iter().find(|(known, _)| *known == name).map_or(Mode::Simple, |(_, mode)| *mode);
    PossibleValuesParser::new(Mode::ALL.map(|(name, _)| name)).map(by_name)
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let (Command::Explain { input, .. } | Command::Run { input }) = &command;
    let (script, outcome) = match files::read_script(&input.file) {
        Ok(script) => (script.clone(), execute(&command, input, &script)),
        Err(error) => (Default::default(), Err(error)),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprint!("{}", report::render(&error, &input.file, &script));
            ExitCode::FAILURE
        }
    }
}

fn execute(command: &Command, input: &Input, script: &str) -> Result<()> {
    let files = Folder::beside(&input.file);
    let planned = plan_query(&Scenario::read(script, input.spark, &files)?, input.query)?;
    report::print_notes(&planned);
    let written = match command {
        Command::Explain { mode, .. } => io::stdout().write_all(planned.explain(*mode).as_bytes()),
        Command::Run { .. } => write_csv(&Run::start(&planned, &files).finish()?),
    };
    match written {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(format!("Cannot write the output: {error}.")))
        }
        _ => Ok(()),
    }
}

fn write_csv(result: &Outcome) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(io::stdout().lock());
    let as_io = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    writer.write_record(result.columns.iter().map(|column| &*column.name)).map_err(as_io)?;
    for row in 0..result.row_count() {
        writer.write_record(result.row(row).map(Option::unwrap_or_default)).map_err(as_io)?;
    }
    writer.flush()
}
