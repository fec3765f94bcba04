//! Tells valid Spark SQL that sqlparser cannot read from a mistake, so that it is refused by name.

use crate::diagnostic::Diagnostic;
use itertools::Itertools;

/// Runs of words and signs, in which `0` is any number and `_` is anything.
const FORMS: &[(&str, &str)] = &[
    ("interval 0 _ 0", "intervals of several units"),
    ("struct ( *", "`struct(*)`"),
    ("over ( distribute by", "DISTRIBUTE BY in a window"),
    ("declare", "session variables"),
    ("_ _ default", "default values of columns"),
    ("view _ ( _ comment", "comments on the columns of a view"),
    ("as 0a", "a name that starts with a digit and has no backticks"),
];

pub(super) fn named_if_valid(error: Diagnostic, statement: &str) -> Diagnostic {
    if error.class.as_deref() != Some("PARSE_SYNTAX_ERROR") {
        return error;
    }
    let spaced = statement.to_lowercase().replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
    let words = spaced.split_whitespace().collect_vec();
    let fits = |(wanted, word): (&str, &&str)| match wanted {
        "_" => true,
        "0" => word.trim_matches('\'').parse::<f64>().is_ok(),
        "0a" => word.starts_with(char::is_numeric) && word.contains(char::is_alphabetic),
        _ => wanted == *word,
    };
    let occurs = |form: &str| words.windows(form.split(' ').count()).any(|run| form.split(' ').zip(run).all(fits));
    let Some((_, what)) = FORMS.iter().find(|(form, _)| occurs(form)) else { return error };
    match error.place {
        Some(crate::diagnostic::Place::Script(span)) => Diagnostic::not_modelled(what).at(span),
        _ => Diagnostic::not_modelled(what),
    }
}
