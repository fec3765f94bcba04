//! The right column: the verdict, and the plan, rows and Spark's text as tabs.

mod details;
mod plan_tree;
mod problem;
mod rows;
mod spark_text;

pub use problem::{Problem, problem_text};

use crate::model::Model;
use crate::runner::Runner;
use leptos::prelude::*;
use plan_tree::PlanTab;
use rows::RowsTab;
use spark_text::SparkTextTab;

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
    view! { <section class="verdict" aria-label="Verdict" aria-live="polite">{content}</section> }
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Plan,
    Rows,
    SparkText,
}

#[component]
pub fn ResultsPanel() -> impl IntoView {
    let (model, runner): (Model, Runner) = (expect_context(), expect_context());
    let tab = RwSignal::new(Tab::Plan);
    let tab_button = move |(target, label): (Tab, &'static str)| {
        view! { <button aria-pressed=move || (tab.get() == target).to_string() on:click=move |_| tab.set(target)>{label}</button> }
    };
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
                    {[(Tab::Plan, "Plan"), (Tab::Rows, "Rows"), (Tab::SparkText, "Spark text")].map(tab_button)}
                </nav>
                <button class="primary" disabled=move || is_broken() && !runner.is_running() on:click=run>
                    {move || if runner.is_running() { "Stop" } else { "Run" }}
                </button>
            </header>
            <div class="view" class:outdated=is_broken>
                <div hidden=move || tab.get() != Tab::Plan><PlanTab /></div>
                <Show when=move || tab.get() == Tab::Rows><RowsTab /></Show>
                <Show when=move || tab.get() == Tab::SparkText><SparkTextTab /></Show>
            </div>
        </section>
    }
}
