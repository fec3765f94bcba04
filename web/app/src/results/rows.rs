use super::Problem;
use crate::inputs::CsvButtons;
use crate::model::Model;
use crate::runner::{RunState, Runner};
use leptos::prelude::*;
use whyjoin_core::advice::{Operator, RunSummary, counted};

#[component]
pub fn RowsTab() -> impl IntoView {
    let (model, runner): (Model, Runner) = (expect_context(), expect_context());
    move || match runner.state.get() {
        RunState::Running(share) => {
            view! { <div class="empty"><progress value=share aria-label="Running"></progress><p>"Running…"</p></div> }
                .into_any()
        }
        RunState::Failed(error) if !runner.is_stale.get() => {
            view! { <div class="failure"><Problem error /><CsvButtons /></div> }.into_any()
        }
        RunState::Done(summary) => view! { <ResultRows summary=RunSummary::clone(&summary) /> }.into_any(),
        _ if model.files.read().iter().next().is_some() => {
            view! { <div class="empty"><p>"Press Run to join your files."</p></div> }.into_any()
        }
        _ => view! { <Invitation /> }.into_any(),
    }
}

#[component]
fn Invitation() -> impl IntoView {
    let (model, runner): (Model, Runner) = (expect_context(), expect_context());
    let run_on_samples = move |_| {
        model.input_error.set(model.add_example_files().err());
        runner.run();
    };
    view! {
        <div class="empty">
            <h2>"Run this plan on real rows"</h2>
            <p>"Drop CSV files anywhere on the page. They stay in your browser. A file named after a table becomes its sample, and the table is then planned as CSV."</p>
            <CsvButtons />
            <Show when=move || model.has_example_tables()>
                <button class="link" on:click=run_on_samples>"Or try 12 sample orders and 6 products"</button>
            </Show>
        </div>
    }
}

#[component]
fn ResultRows(summary: RunSummary) -> impl IntoView {
    let (model, runner): (Model, Runner) = (expect_context(), expect_context());
    let RunSummary { columns, first_rows, row_count, .. } = summary;
    let shown = (first_rows.len() < row_count).then(|| format!(" The first {} are shown.", first_rows.len()));
    let cell = |(cell, (_, is_number)): (Option<String>, &(String, bool))| {
        let (is_number, is_null) = (*is_number, cell.is_none());
        view! { <td class:number=is_number class:null=is_null>{cell.unwrap_or_else(|| "null".to_owned())}</td> }
    };
    let body = first_rows
        .into_iter()
        .map(|row| view! { <tr>{row.into_iter().zip(&columns).map(cell).collect_view()}</tr> })
        .collect_view();
    let status = move || match runner.is_stale.get() {
        true => "The scenario has changed since. Run it again.".to_owned(),
        false => model.report.get().map(|report| format!("{}.", report.headline)).unwrap_or_default(),
    };
    let counts = move || {
        let (report, run) = (model.report.get()?, runner.current()?);
        Some(view! {
            <h3>"Rows out of each operator"</h3>
            <table class="counts" aria-label="Rows out of each operator"><tbody>{operator_rows(&report.root, 0, &run)}</tbody></table>
            <p class="hint">"Measured on the initial plan. On a cluster, adaptive execution may change that plan as it runs."</p>
        })
    };
    view! {
        <div class="rows">
            <p class="status" role="status"><strong>{counted(row_count, "row")}"."</strong>{shown}" "{status}</p>
            <div class="grid" class:outdated=runner.is_stale tabindex="0">
                <table aria-label="Result">
                    <thead>
                        <tr>{columns.into_iter().map(|(name, is_number)| view! { <th class:number=is_number>{name}</th> }).collect_view()}</tr>
                    </thead>
                    <tbody>{body}</tbody>
                </table>
            </div>
            {counts}
        </div>
    }
}

fn operator_rows(operator: &Operator, depth: usize, run: &RunSummary) -> Vec<AnyView> {
    let count = run.operator_rows.get(&operator.id).map(|rows| counted(*rows, "row"));
    let row = view! {
        <tr>
            <th scope="row" style=format!("--depth: {depth}")>{operator.name}" "<span>{operator.caption.clone()}</span></th>
            <td class="number">{count}</td>
        </tr>
    };
    let below =
        operator.subqueries.iter().chain(&operator.inputs).flat_map(|input| operator_rows(input, depth + 1, run));
    std::iter::once(row.into_any()).chain(below).collect()
}
