//! The type and value that Spark gives a literal.

use super::source::Source;
use super::syntax::{Expression, Kind};
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::Expr;
use crate::settings::Version;
use crate::value::decimal::Exact;
use crate::value::interval;
use crate::value::{DataType, Value, cast, to_text};
use sqlparser::ast;
use sqlparser::tokenizer::{Token, TokenWithSpan};

pub(super) fn plain(value: &ast::Value, sign: &str) -> Result<Expr> {
    match value {
        ast::Value::Null => Ok(Expr::null(&DataType::Null)),
        ast::Value::Boolean(value) => Ok(Expr::boolean(*value)),
        ast::Value::SingleQuotedString(text) | ast::Value::DoubleQuotedString(text) => Ok(Expr::string(text)),
        ast::Value::Number(digits, is_long) => {
            let text = format!("{sign}{digits}{}", if *is_long { "L" } else { "" });
            let out_of_range = format!("The number {text} is out of range for its type.");
            number(&text).ok_or_else(|| Diagnostic::spark("INVALID_NUMERIC_LITERAL_RANGE", out_of_range))
        }
        ast::Value::Placeholder(name) => {
            Err(Diagnostic::not_modelled(format!("parameters (`{name}`)")).with_help("Write the value in its place."))
        }
        other => Err(Diagnostic::not_modelled(format!("the literal {other}"))),
    }
}

/// `DATE '…'` and `TIMESTAMP '…'`.
pub(super) fn typed(text: &str, data_type: DataType) -> Result<Expr> {
    if !data_type.is_datetime() {
        return Err(Diagnostic::not_modelled(format!("{} literals", data_type.sql())));
    }
    match cast(&Value::text(text), &DataType::String, &data_type)? {
        Value::Null => Err(Diagnostic::spark("INVALID_TYPED_LITERAL", format!("'{text}' is not a {data_type}."))
            .with_help("Write it year first, as in 2026-03-04.")),
        value => Ok(Expr::literal(value, data_type)),
    }
}

/// `INTERVAL 3 DAYS` or `INTERVAL '3 days'`, with one unit.
pub(super) fn interval(amount: &Expression, written: &ast::Interval) -> Result<Expr> {
    let read = || {
        let Kind::Literal(amount) = &amount.kind else { return None };
        let unit = written.leading_field.as_ref().map(ToString::to_string).unwrap_or_default();
        let text = format!("{} {unit}", to_text(amount.as_literal()?, amount.data_type()));
        let (amount, unit) = interval::parse(&text).filter(|_| written.last_field.is_none())?;
        Some(Expr::literal(Value::Integer(amount), DataType::Interval(unit, unit)))
    };
    read().ok_or_else(|| Diagnostic::not_modelled("other intervals than a whole number of one unit"))
}

const SUFFIXES: [&str; 6] = ["BD", "D", "F", "L", "S", "Y"];

/// Mends the tokens that sqlparser reads differently from Spark.
pub(super) fn mend_tokens(tokens: &mut Vec<TokenWithSpan>, source: &Source) {
    for token in tokens.iter_mut() {
        if let Token::SingleQuotedString(text) | Token::DoubleQuotedString(text) = &mut token.token {
            *text = unescape(source.text_at(source.span(token.span)), source.version);
        }
    }
    // In `r'\d'`, a backslash is only a backslash.
    tokens.dedup_by(|next, prefix| match (&prefix.token, &next.token) {
        (Token::Word(word), Token::SingleQuotedString(_) | Token::DoubleQuotedString(_))
            if word.quote_style.is_none() && word.value.eq_ignore_ascii_case("r") =>
        {
            let quoted = source.text_at(source.span(next.span));
            prefix.token = Token::SingleQuotedString(quoted[1..quoted.len() - 1].to_owned());
            prefix.span.end = next.span.end;
            true
        }
        _ => false,
    });
    // `1.5D` is one number, not a number and its alias.
    tokens.dedup_by(|next, number| match (&mut number.token, &next.token) {
        (Token::Number(digits, false), Token::Word(word)) if SUFFIXES.contains(&&*word.value.to_uppercase()) => {
            digits.push_str(&word.value);
            number.span.end = next.span.end;
            true
        }
        _ => false,
    });
}

/// A quoted string's value. To Spark 3.5, `'it''s'` is two strings in a row, and so `its`.
fn unescape(quoted: &str, version: Version) -> String {
    let mut characters = quoted.chars();
    let quote = characters.next();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        if character != '\\' {
            let is_doubled =
                Some(character) == quote && characters.as_str().starts_with(character) && characters.next().is_some();
            text.extend(
                Some(character).filter(|_| Some(character) != quote || (is_doubled && version == Version::V4_3)),
            );
            continue;
        }
        let rest = characters.as_str();
        let coded = |digits: Option<&str>, radix| char::from_u32(u32::from_str_radix(digits?, radix).ok()?);
        let unicode = coded(rest.strip_prefix('u').and_then(|rest| rest.get(..4)), 16).map(|coded| (coded, 5));
        if let Some((coded, length)) =
            unicode.or(coded(rest.get(..3), 8).filter(char::is_ascii).map(|coded| (coded, 3)))
        {
            text.push(coded);
            characters = rest[length..].chars();
            continue;
        }
        match characters.next() {
            Some(wildcard @ ('%' | '_')) => text.extend(['\\', wildcard]),
            Some(letter) => text.push("0bnrtZ".find(letter).map_or(letter, |at| char::from(b"\0\x08\n\r\t\x1a"[at]))),
            None => {}
        }
    }
    text
}

fn number(text: &str) -> Option<Expr> {
    let text = text.to_uppercase();
    let suffix = SUFFIXES.into_iter().find(|suffix| text.ends_with(suffix)).unwrap_or("");
    let digits = &text[..text.len() - suffix.len()];
    let integer = |data_type: DataType| {
        let value = digits.parse().ok().filter(|value| data_type.wrap_integer(*value) == *value)?;
        Some(Expr::literal(Value::Integer(value), data_type))
    };
    let float = |data_type: DataType| {
        let value = crate::value::parse_float(digits, &data_type).filter(|value| value.is_finite())?;
        Some(Expr::literal(Value::Float(value), data_type))
    };
    let decimal = || {
        let exact = Exact::parse(digits)?;
        let (precision, scale) = exact.data_type()?.as_decimal()?;
        Some(Expr::literal(Value::Decimal(exact.fit(precision, scale)?), DataType::Decimal(precision, scale)))
    };
    match suffix {
        "Y" => integer(DataType::Byte),
        "S" => integer(DataType::Short),
        "L" => integer(DataType::Long),
        "F" => float(DataType::Float),
        "D" => float(DataType::Double),
        "BD" => decimal(),
        _ if digits.contains('E') => float(DataType::Double),
        _ => integer(DataType::Int).or_else(|| integer(DataType::Long)).or_else(decimal),
    }
}
