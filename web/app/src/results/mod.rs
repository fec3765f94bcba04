//! The right column: the verdict, and the plan, rows and Spark's text as tabs.

mod details;
mod plan_tree;
mod problem;
mod remedy;
mod rows;
mod spark_text;
mod steps;

pub use problem::{Problem, problem_text};

use crate::inputs::choice;
use crate::model::Model;
use crate::runner::Runner;
use leptos::prelude::*;
use plan_tree::PlanTab;
use rows::RowsTab;
use spark_text::SparkTextTab;
use steps::StepsTab;

#[component]
pub fn Verdict() -> impl IntoView {
    let model: Model = expect_context();
    let content = move || {
        match (model.error.get(), model.report.get()) {
        (Some(error), _) => view! { <Problem error /> }.into_any(),
        (None, report) => report
            .map(|report| {
                let notes = report.notes.iter().map(|note| view! { <p class="note">{problem::with_code(note)}</p> }).collect_view();
                view! { <p class="sentence"><strong>{report.headline.clone()}":"</strong>" "{report.reason.clone()}</p> {notes} }
            })
            .into_any(),
    }
    };
    let query_button = move |number: usize| {
        let is_shown = move || (model.query_number() == Some(number)).to_string();
        view! { <button aria-pressed=is_shown on:click=move |_| model.picked_query.set(Some(number))>"Query "{number}</button> }
    };
    view! {
        <Show when=move || { model.query_count.get() > 1 }>
            <div class="modes" role="group" aria-label="Query">{move || (1..=model.query_count.get()).map(query_button).collect_view()}</div>
        </Show>
        <section class="verdict" aria-label="Verdict" aria-live="polite">{content}</section>
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Plan,
    Steps,
    Rows,
    SparkText,
}

#[component]
pub fn ResultsPanel() -> impl IntoView {
    let (model, runner): (Model, Runner) = (expect_context(), expect_context());
    let tab = RwSignal::new(Tab::Plan);
    let tab_button = move |(target, label): (Tab, &str)| choice(tab, target, label.to_owned());
    let is_broken = move || model.error.read().is_some();
    let run = move |_| {
        tab.set(Tab::Rows);
        match runner.is_running() {
            true => runner.stop(),
            false if model.files.read().iter().next().is_some() || model.tables.read().is_empty() => runner.run(),
            false => {}
        }
    };
    view! {
        <section class="panel results" aria-label="Results">
            <header>
                <nav class="tabs" aria-label="Views">
                    {[(Tab::Plan, "Plan"), (Tab::Steps, "Optimizer"), (Tab::Rows, "Rows"), (Tab::SparkText, "Spark text")].map(tab_button)}
                </nav>
                <button class="primary" disabled=move || is_broken() && !runner.is_running() on:click=run>
                    {move || if runner.is_running() { "Stop" } else { "Run" }}
                </button>
            </header>
            <div class="view" class:outdated=is_broken>
                <div hidden=move || tab.get() != Tab::Plan><PlanTab /></div>
                <Show when=move || tab.get() == Tab::Steps><StepsTab /></Show>
                <Show when=move || tab.get() == Tab::Rows><RowsTab /></Show>
                <Show when=move || tab.get() == Tab::SparkText><SparkTextTab /></Show>
            </div>
        </section>
    }
}
