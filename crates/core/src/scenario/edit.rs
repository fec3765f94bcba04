//! Changes to a script's text, for the page's cards and knobs. Whatever else the user wrote stays as it is.

use super::create_table::{SIZE_PROPERTY, property};
use super::source::{Source, Statement};
use crate::csv::{self, Dialect, Inference};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::settings::Settings;
use itertools::Itertools;
use sqlparser::keywords::{Keyword, RESERVED_FOR_COLUMN_ALIAS, RESERVED_FOR_TABLE_ALIAS};
use sqlparser::tokenizer::Token;

pub use super::create_table::parse_size;

fn splice(script: &str, span: Span, text: &str) -> String {
    [&script[..span.start], text, &script[span.end..]].concat()
}

fn point(offset: usize) -> Span {
    Span { start: offset, end: offset }
}

pub fn quoted_string(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'").replace('\t', "\\t"))
}

/// A name in backticks, if it needs them.
pub fn quoted_name(name: &str) -> String {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && !name.starts_with(char::is_numeric);
    let is_reserved = matches!(Token::make_keyword(name), Token::Word(word)
        if RESERVED_FOR_COLUMN_ALIAS.contains(&word.keyword) || RESERVED_FOR_TABLE_ALIAS.contains(&word.keyword));
    if is_word && !is_reserved { name.to_owned() } else { format!("`{}`", name.replace('`', "``")) }
}

/// The `CREATE TABLE` of a table, read up to the end of its name.
fn declaration<'a>(source: &'a Source<'a>, table: &str) -> Option<Statement<'a>> {
    source.statements().0.into_iter().find_map(|mut statement| {
        let creates = statement.takes(&[Keyword::CREATE, Keyword::TABLE]);
        statement.takes(&[Keyword::IF, Keyword::NOT, Keyword::EXISTS]);
        (creates && statement.table_name().is_ok_and(|name| name.is(table))).then_some(statement)
    })
}

pub fn set_table_size(script: &str, table: &str, size: &str) -> Result<String> {
    parse_size(size)?;
    let source = Source::new(script);
    let missing = || Diagnostic::new(format!("The script no longer declares `{table}`."));
    let mut statement = declaration(&source, table).ok_or_else(missing)?;
    let (key, value) = (quoted_string(SIZE_PROPERTY), quoted_string(size.trim()));
    while !statement.takes(&[Keyword::TBLPROPERTIES]) {
        if statement.parser.next_token() == Token::EOF {
            return Ok(splice(script, point(statement.span.end), &format!("\n  TBLPROPERTIES ({key} = {value})")));
        }
    }
    let list_start = statement.next_span().end;
    Ok(match statement.parenthesized(property)?.iter().rfind(|property| property.is_size()) {
        Some(old) => splice(script, old.value_span, &value),
        None => splice(script, point(list_start), &format!("{key} = {value}, ")),
    })
}

/// Changes the `SET` that the last statement runs under, or adds one at the top.
pub fn set_setting(script: &str, key: &str, value: &str) -> Result<String> {
    Settings::default().set(key, value)?;
    let source = Source::new(script);
    let assignments = source.statements().0.into_iter().map(|mut statement| statement.assignment());
    let in_effect = assignments.rev().skip_while(Option::is_some).flatten();
    Ok(match in_effect.into_iter().find(|(name, _)| name.as_ref().is_ok_and(|name| name.text == key)) {
        Some((_, old_value)) => splice(script, old_value, value),
        None => format!("SET {key} = {value};\n{script}"),
    })
}

pub fn remove_table(script: &str, table: &str) -> String {
    let source = Source::new(script);
    let Some(statement) = declaration(&source, table) else { return script.to_owned() };
    let rest = script[statement.span.end..].trim_start();
    [&script[..statement.span.start], rest.strip_prefix(';').unwrap_or(rest).trim_start()].concat()
}

/// The table that a file becomes: `Order lines.csv` is `order_lines`.
pub fn table_name_for(path: &str) -> String {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem).to_ascii_lowercase();
    let name = stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).join("_");
    if name.starts_with(char::is_alphabetic) { name } else { format!("t_{name}") }
}

/// Declares a table for a CSV file, in place of any table of that name or else after the other tables.
pub fn declare_csv(script: &str, path: &str, text: &str) -> Result<String> {
    let dialect = Dialect::of(text, &[("header".to_owned(), "true".to_owned())])?;
    let columns = csv::infer_columns(path, text, &dialect, Inference::KeepIds)?;
    let columns = columns.iter().map(|c| format!("{} {}", quoted_name(&c.name), c.data_type.sql())).join(", ");
    let options = [("path", path.to_owned())].into_iter().chain(dialect.options(text));
    let options = options.map(|(key, value)| format!("{key} {}", quoted_string(&value))).join(", ");
    let table = table_name_for(path);
    let create = format!("CREATE TABLE {} ({columns})\n  USING csv OPTIONS ({options})", quoted_name(&table));

    let source = Source::new(script);
    if let Some(old) = declaration(&source, &table) {
        return Ok(splice(script, old.span, &create));
    }
    let is_table = |statement: &mut Statement| statement.takes(&[Keyword::CREATE, Keyword::TABLE]);
    let mut tables = source.statements().0.into_iter().filter_map(|mut s| is_table(&mut s).then_some(s.span));
    Ok(match tables.next_back() {
        Some(last) => splice(script, point(last.end), &format!(";\n\n{create}")),
        None => format!("{create};\n\n{script}"),
    })
}
