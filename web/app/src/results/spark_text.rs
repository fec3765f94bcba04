use crate::model::Model;
use leptos::prelude::*;
use whyjoin_core::explain::Mode;
use whyjoin_core::pipeline::plan;

#[component]
pub fn SparkTextTab() -> impl IntoView {
    let model: Model = expect_context();
    let mode = RwSignal::new(Mode::Simple);
    let text = Memo::new(move |before: Option<&String>| {
        let (planned, mode) = (plan(&model.script.read(), &*model.files.read()), mode.get());
        planned.map_or_else(|_| before.cloned().unwrap_or_default(), |planned| planned.explain(mode))
    });
    let mode_button = move |(name, target): (&'static str, Mode)| {
        view! { <button aria-pressed=move || (mode.get() == target).to_string() on:click=move |_| mode.set(target)>{name}</button> }
    };
    view! {
        <div class="spark-text">
            <div class="modes" role="group" aria-label="Explain mode">{Mode::ALL.map(mode_button)}</div>
            <pre tabindex="0">{text}</pre>
        </div>
    }
}
