use crate::inputs::choice;
use crate::model::Model;
use leptos::prelude::*;
use whyjoin_core::explain::Mode;

#[component]
pub fn SparkTextTab() -> impl IntoView {
    let model: Model = expect_context();
    let mode = RwSignal::new(Mode::Simple);
    let text = Memo::new(move |before: Option<&String>| {
        let (planned, mode) = (model.plan(), mode.get());
        planned.map_or_else(|_| before.cloned().unwrap_or_default(), |planned| planned.explain(mode))
    });
    let copied = RwSignal::new(None);
    let copy = move |_| {
        let written = wasm_bindgen_futures::JsFuture::from(window().navigator().clipboard().write_text(&text.read()));
        leptos::task::spawn_local(async move {
            if written.await.is_ok() {
                copied.set(Some(text.get_untracked()));
            }
        });
    };
    view! {
        <div class="spark-text">
            <div class="actions">
                <div class="modes" role="group" aria-label="Explain mode">
                    {Mode::ALL.map(|(name, target)| choice(mode, target, name.to_owned()))}
                </div>
                <button hidden=!window().is_secure_context() on:click=copy>
                    {move || if copied.read().as_ref() == Some(&*text.read()) { "Copied" } else { "Copy" }}
                </button>
            </div>
            <pre tabindex="0">{text}</pre>
        </div>
    }
}
