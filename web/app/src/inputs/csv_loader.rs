//! The three ways in for CSV data: choosing files, dropping them, and pasting text.

use crate::model::Model;
use crate::results::Problem;
use leptos::html::{Dialog, Input};
use leptos::prelude::*;
use whyjoin_core::diagnostic::{Diagnostic, Result};
use whyjoin_core::scenario::edit::table_name_for;
use whyjoin_core::value::bytes::plain_size;

/// A browser cannot hold a much longer string.
const MAX_FILE_BYTES: u64 = 400 << 20;

pub fn load_files(model: Model, files: web_sys::FileList) {
    let files = gloo_file::FileList::from(files);
    leptos::task::spawn_local(async move {
        let mut first_error = None;
        for file in files.iter() {
            first_error = first_error.or(load(model, file).await.err());
        }
        model.input_error.set(first_error);
    });
}

async fn load(model: Model, file: &gloo_file::File) -> Result<()> {
    let name = file.name();
    if file.size() > MAX_FILE_BYTES {
        let [size, limit] = [file.size(), MAX_FILE_BYTES].map(|bytes| plain_size(&bytes.into()));
        return Err(Diagnostic::new(format!("`{name}` is {size}, and the page takes files up to {limit}."))
            .with_help("Load a sample, and give the table its full size."));
    }
    let text = gloo_file::futures::read_as_text(file).await;
    model.add_file(
        &name,
        &text.map_err(|error| Diagnostic::new(format!("Cannot read `{name}`: {error}.")))?,
        file.size(),
    )
}

#[component]
pub fn CsvButtons() -> impl IntoView {
    let model: Model = expect_context();
    let (picker, dialog) = (NodeRef::<Input>::new(), NodeRef::<Dialog>::new());
    view! {
        <div class="actions">
            <button on:click=move |_| picker.get().into_iter().for_each(|picker| picker.click())>"Add CSV files"</button>
            <button on:click=move |_| drop(dialog.get().map(|dialog| dialog.show_modal()))>"Paste CSV"</button>
        </div>
        <input
            node_ref=picker
            type="file"
            accept=".csv,.tsv,.txt,text/csv"
            multiple
            hidden
            on:change:target=move |event| {
                event.target().files().into_iter().for_each(|files| load_files(model, files));
                // Otherwise choosing the same file again would be no change.
                event.target().set_value("");
            }
        />
        <PasteDialog dialog />
    }
}

#[component]
fn PasteDialog(dialog: NodeRef<Dialog>) -> impl IntoView {
    let model: Model = expect_context();
    let (name, text, error) = (RwSignal::new(String::new()), RwSignal::new(String::new()), RwSignal::new(None));
    let close = move || dialog.get().into_iter().for_each(|dialog| dialog.close());
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let rows = text.get();
        error.set(model.add_file(&format!("{}.csv", table_name_for(&name.read())), &rows, rows.len() as u64).err());
        if error.read().is_none() {
            [name, text].into_iter().for_each(|field| field.set(String::new()));
            close();
        }
    };
    view! {
        <dialog node_ref=dialog aria-label="Paste CSV">
            <form on:submit=submit>
                <h2>"Paste CSV"</h2>
                <label>"Table name" <input type="text" class="field" required spellcheck="false" bind:value=name /></label>
                <label>
                    "Rows, with a header. Cells copied from a spreadsheet work too."
                    <textarea class="field" rows="9" required spellcheck="false" wrap="off" bind:value=text></textarea>
                </label>
                {move || error.get().map(|error| view! { <Problem error /> })}
                <div class="actions">
                    <button type="button" on:click=move |_| close()>"Cancel"</button>
                    <button class="primary">"Add table"</button>
                </div>
            </form>
        </dialog>
    }
}
