use crate::diagnostic::{Diagnostic, Result, Span};
use crate::plan::{Attribute, Cosmetic};
use crate::scenario::syntax::Name;
use itertools::Itertools;
use std::rc::Rc;

/// The columns that a clause can name.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub columns: Vec<ScopeColumn>,
}

#[derive(Clone)]
pub(super) struct ScopeColumn {
    pub attribute: Attribute,
    /// Its table's alias, or its catalog, database and table.
    pub qualifier: Rc<[String]>,
    /// A key that `USING` merged away. `*` leaves it out, but `table.key` still reaches it.
    pub hidden: bool,
}

/// Whether `written` is the end of the qualified name `full`.
pub(super) fn names_end_of(written: &[Name], full: &[String]) -> bool {
    written.len() <= full.len() && written.iter().rev().zip(full.iter().rev()).all(|(part, name)| part.is(name))
}

impl ScopeColumn {
    fn full_name(&self) -> String {
        self.qualifier.last().into_iter().map(String::as_str).chain([&*self.attribute.name]).join(".")
    }
}

impl Scope {
    pub fn of(attributes: &[Attribute], qualifier: &[String]) -> Self {
        let printed = Cosmetic((!qualifier.is_empty()).then(|| qualifier.join(".").into()));
        let qualifier: Rc<[String]> = qualifier.into();
        let column = |attribute: &Attribute| ScopeColumn {
            attribute: Attribute { qualifier: printed.clone(), ..attribute.clone() },
            qualifier: qualifier.clone(),
            hidden: false,
        };
        Self { columns: attributes.iter().map(column).collect() }
    }

    pub fn visible(&self) -> impl Iterator<Item = &ScopeColumn> {
        self.columns.iter().filter(|column| !column.hidden)
    }

    /// The column, spelled as it was written.
    pub fn find(&self, parts: &[Name]) -> Result<Option<Attribute>> {
        let Some((name, qualifier)) = parts.split_last() else { return Ok(None) };
        let named = self.columns.iter().filter(|c| name.is(&c.attribute.name) && names_end_of(qualifier, &c.qualifier));
        let (hidden, visible): (Vec<_>, Vec<_>) = named.unique_by(|c| c.attribute.id).partition(|c| c.hidden);
        let matches = if visible.is_empty() && !qualifier.is_empty() { hidden } else { visible };
        match matches[..] {
            [] => Ok(None),
            [only] => Ok(Some(Attribute { name: name.text.as_str().into(), ..only.attribute.clone() })),
            _ => {
                let choices = matches.iter().map(|column| format!("`{}`", column.full_name())).join(" or ");
                Err(Diagnostic::spark("AMBIGUOUS_REFERENCE", format!("`{}` could be {choices}.", name.text)))
            }
        }
    }

    pub fn unresolved(&self, parts: &[Name]) -> Diagnostic {
        let written = parts.iter().map(|part| &part.text).join(".");

        let error = Diagnostic::spark("UNRESOLVED_COLUMN", format!("There is no column `{written}` here."));
        let qualifier = &parts[..parts.len() - 1];
        let mut in_table = self.columns.iter().filter(|column| names_end_of(qualifier, &column.qualifier)).peekable();
        let name = &parts[parts.len() - 1];
        if let Some(first) = in_table.peek().filter(|_| !qualifier.is_empty()) {
            let table = first.qualifier.last().cloned().unwrap_or_default();
            let names = in_table.map(|column| &column.attribute.name).collect_vec();
            error
                .with_help(format!("`{table}` has: {}.", names.iter().take(12).join(", ")))
                .suggesting(&name.text, names)
        } else if let Some(elsewhere) = self.visible().find(|column| name.is(&column.attribute.name)) {
            error.with_help(format!("Did you mean `{}`?", elsewhere.full_name()))
        } else {
            error.suggesting(&name.text, in_table.map(|column| &column.attribute.name))
        }
    }

    /// The columns of `*` or `table.*`.
    pub fn expand(&self, qualifier: &[Name], span: Span) -> Result<Vec<&ScopeColumn>> {
        let Some(table) = qualifier.last() else { return Ok(self.visible().collect()) };
        let of_table = self.columns.iter().filter(|column| names_end_of(qualifier, &column.qualifier));
        let columns: Vec<_> = of_table.sorted_by_key(|column| !column.hidden).collect();
        if !columns.is_empty() {
            return Ok(columns);
        }
        let error = match self.find(qualifier)? {
            Some(_) => Diagnostic::not_modelled("`*` on a struct"),
            None => {
                Diagnostic::spark("CANNOT_RESOLVE_STAR_EXPAND", format!("There is no table `{}` here.", table.text))
                    .suggesting(&table.text, self.columns.iter().filter_map(|column| column.qualifier.last()))
            }
        };
        Err(error.at(table.span.to(span)))
    }
}
