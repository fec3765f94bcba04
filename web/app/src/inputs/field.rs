use leptos::prelude::*;
use whyjoin_core::diagnostic::{Diagnostic, Result};

/// A text field that applies each keystroke that makes sense. Text that does not stays, with the reason.
#[component]
pub fn Field(
    #[prop(into)] label: String,
    #[prop(into)] value: Signal<String>,
    apply: impl Fn(&str) -> Result<()> + 'static,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    let draft = RwSignal::new(None::<String>);
    let error = RwSignal::new(None::<Diagnostic>);
    let accepted = StoredValue::new(String::new());
    let has_focus = RwSignal::new(false);
    // A change from elsewhere, such as the slider, overrules what was typed here.
    Effect::watch(
        move || value.get(),
        move |_, _, _| {
            if !has_focus.get_untracked() {
                draft.set(None);
                error.set(None);
            }
        },
        false,
    );
    view! {
        <input
            type="text"
            class="field"
            aria-label=label
            aria-invalid=move || error.read().is_some().to_string()
            placeholder=placeholder
            spellcheck="false"
            autocomplete="off"
            prop:value=move || draft.get().unwrap_or_else(|| value.get())
            on:input:target=move |event| {
                let typed = event.target().value();
                let applied = apply(typed.trim());
                // Otherwise "5 parsecs" would leave the 5 applied.
                if applied.is_err() {
                    drop(apply(&accepted.read_value()));
                }
                error.set(applied.err());
                draft.set(Some(typed));
            }
            on:focus=move |_| {
                has_focus.set(true);
                accepted.set_value(value.get_untracked());
            }
            on:blur=move |_| {
                has_focus.set(false);
                if error.read().is_none() {
                    draft.set(None);
                }
            }
        />
        {move || {
            error.get().map(|error| view! { <p class="field-error" role="alert">{crate::results::problem_text(&error)}</p> })
        }}
    }
}
