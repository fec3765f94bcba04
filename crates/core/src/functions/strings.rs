use super::USUAL;
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::Parameter::{Int, Text};
use crate::plan::{Arguments, Arity, Function, Nulls};
use crate::value::{DataType, Value};

pub(super) static CALLABLE: &[Function] = &[
    LOWER,
    UPPER,
    LENGTH,
    CONCAT,
    STARTS_WITH,
    ENDS_WITH,
    CONTAINS,
    SUBSTRING,
    Function { name: "substr", ..SUBSTRING },
    Function { name: "trim", kernel: |a| Ok(Value::text(a.text(0).trim_matches(' '))), ..TRIM },
    Function { name: "ltrim", kernel: |a| Ok(Value::text(a.text(0).trim_start_matches(' '))), ..TRIM },
    Function { name: "rtrim", kernel: |a| Ok(Value::text(a.text(0).trim_end_matches(' '))), ..TRIM },
];

const ON_TEXT: Function = Function { parameters: &[Text], ..USUAL };
const TRIM: Function = Function { printed_options: ", None", ..ON_TEXT };
const TEST: Function = Function { parameters: &[Text, Text], returns: |_| DataType::Boolean, ..USUAL };

pub const LOWER: Function =
    Function { name: "lower", kernel: |a| Ok(Value::text(&a.text(0).to_lowercase())), ..ON_TEXT };
pub const UPPER: Function =
    Function { name: "upper", kernel: |a| Ok(Value::text(&a.text(0).to_uppercase())), ..ON_TEXT };

pub const LENGTH: Function = Function {
    name: "length",
    returns: |_| DataType::Int,
    kernel: |a| Ok(Value::Integer(a.text(0).chars().count() as i64)),
    ..ON_TEXT
};

pub const CONCAT: Function = Function {
    name: "concat",
    arity: Arity::AtLeast(1),
    nulls: Nulls::PropagateUnseen,
    kernel: |a| Ok(Value::text(&a.values.iter().filter_map(Value::as_text).collect::<String>())),
    ..ON_TEXT
};

const SUBSTRING: Function = Function {
    name: "substring",
    parameters: &[Text, Int, Int],
    arity: Arity::DefaultLast(i32::MAX),
    kernel: substring,
    ..USUAL
};

pub const STARTS_WITH: Function =
    Function { name: "StartsWith", kernel: |a| Ok(a.text(0).starts_with(a.text(1)).into()), ..TEST };
pub const ENDS_WITH: Function =
    Function { name: "EndsWith", kernel: |a| Ok(a.text(0).ends_with(a.text(1)).into()), ..TEST };
pub const CONTAINS: Function =
    Function { name: "Contains", kernel: |a| Ok(a.text(0).contains(a.text(1)).into()), ..TEST };
pub const LIKE: Function =
    Function { name: "LIKE", kernel: |a| Ok(like(a.text(0), &like_tokens(a.text(1))?).into()), ..TEST };

/// Positions count from 1, or from the end if negative, and 0 means 1.
fn substring(args: &Arguments) -> Result<Value> {
    let (text, position) = (args.text(0), args.integer(1));
    let start = if position < 0 { text.chars().count() as i64 + position } else { (position - 1).max(0) };
    let end = (start + args.integer(2)).max(0);
    Ok(Value::text(
        &text.chars().take(end.min(i32::MAX.into()) as usize).skip(start.max(0) as usize).collect::<String>(),
    ))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LikeToken {
    Exactly(char),
    AnyOne,
    AnyRun,
}

fn like_tokens(pattern: &str) -> Result<Vec<LikeToken>> {
    let mut characters = pattern.chars();
    let next = || {
        Some(match characters.next()? {
            '%' => Ok(LikeToken::AnyRun),
            '_' => Ok(LikeToken::AnyOne),
            '\\' => characters.next().filter(|c| "%_\\".contains(*c)).map(LikeToken::Exactly).ok_or_else(|| {
                let message = format!("In the LIKE pattern '{pattern}', `\\` must come before `%`, `_` or `\\`.");
                Diagnostic::spark("INVALID_FORMAT", message)
            }),
            other => Ok(LikeToken::Exactly(other)),
        })
    };
    std::iter::from_fn(next).collect()
}

/// On a mismatch, only the latest `%` need take one more character, so no pattern takes exponential time.
fn like(mut text: &str, mut pattern: &[LikeToken]) -> bool {
    let mut retry = None;
    loop {
        let mut rest = text.chars();
        match (pattern.split_first(), rest.next()) {
            (None, None) => return true,
            (Some((LikeToken::AnyRun, after)), _) => (retry, pattern) = (Some((text.chars(), after)), after),
            (Some((token, after)), Some(c)) if [LikeToken::AnyOne, LikeToken::Exactly(c)].contains(token) => {
                (text, pattern) = (rest.as_str(), after);
            }
            _ => {
                let Some((skipped, after)) = &mut retry else { return false };
                if skipped.next().is_none() {
                    return false;
                }
                (text, pattern) = (skipped.as_str(), after);
            }
        }
    }
}
