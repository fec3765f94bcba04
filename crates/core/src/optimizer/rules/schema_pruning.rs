//! Reads from Parquet and ORC only the fields of a struct that the query uses, which shrinks its estimate.

use crate::optimizer::{Context, Rule};
use crate::plan::{Attribute, Expr, Logical, Op, Plan, Relation, Tree};
use crate::value::{DataType, Field};

pub const RULE: Rule = Rule { name: "SchemaPruning", apply };

fn apply(plan: &Plan, _: &Context) -> Option<Plan> {
    plan.rewrite_down(&mut |node| {
        let (items, below) = node.as_project()?;
        let (condition, scan) = below.as_filter().map_or((None, below), |(condition, scan)| (Some(condition), scan));
        let relation = scan.as_relation().filter(|relation| relation.table.format.is_columnar())?;
        // That a struct is not null can be told from any of its fields.
        let (null_tests, terms): (Vec<_>, Vec<_>) = condition
            .iter()
            .flat_map(|c| c.conjuncts())
            .partition(|term| matches!(term.op(), Op::IsNull | Op::IsNotNull));
        let mut used: Vec<_> = items.iter().chain(&terms).flat_map(accesses).collect();
        for (column, path) in null_tests.iter().flat_map(accesses) {
            if !used.iter().any(|(other, longer)| other.id == column.id && longer.starts_with(&path)) {
                used.push((column, path));
            }
        }
        let prune = |column: &Attribute| {
            let paths: Vec<_> =
                used.iter().filter(|(other, _)| other.id == column.id).map(|(_, path)| &path[..]).collect();
            Attribute { data_type: pruned(&column.data_type, &paths), ..column.clone() }
        };
        let columns: Vec<_> = relation.columns.iter().map(prune).collect();
        if columns[..] == relation.columns[..] {
            return None;
        }
        let narrow =
            Plan::new(Logical::Relation(Relation { columns: columns.clone().into(), ..relation.clone() }), vec![]);
        Some(
            narrow
                .filter(condition.map(|c| retyped(c, &columns)))
                .project(items.iter().map(|item| retyped(item, &columns)).collect()),
        )
    })
}

/// A column and the positions of the fields that lead into it, if the expression is only that.
pub fn as_access(expression: &Expr) -> Option<(&Attribute, Vec<usize>)> {
    match expression.parts() {
        (Op::StructField(index), [parent]) => {
            as_access(parent).map(|(column, path)| (column, [path, vec![*index]].concat()))
        }
        _ => expression.as_column().map(|column| (column, vec![])),
    }
}

fn accesses(expression: &Expr) -> Vec<(&Attribute, Vec<usize>)> {
    as_access(expression).map_or_else(|| expression.args().iter().flat_map(accesses).collect(), |access| vec![access])
}

fn pruned(data_type: &DataType, paths: &[&[usize]]) -> DataType {
    if let DataType::Array { element, contains_null } = data_type {
        return DataType::array_of(&pruned(element, paths), *contains_null);
    }
    let DataType::Struct(fields) = data_type else { return data_type.clone() };
    if paths.is_empty() || paths.iter().any(|path| path.is_empty()) {
        return data_type.clone();
    }
    let kept = |(index, field): (usize, &Field)| {
        let inner: Vec<_> = paths.iter().filter(|path| path[0] == index).map(|path| &path[1..]).collect();
        (!inner.is_empty()).then(|| Field { data_type: pruned(&field.data_type, &inner), ..field.clone() })
    };
    DataType::Struct(fields.iter().enumerate().filter_map(kept).collect())
}

/// Fields keep their names, but not their positions.
fn retyped(expression: &Expr, columns: &[Attribute]) -> Expr {
    if let Some(column) = expression.as_column().and_then(|used| columns.iter().find(|column| column.id == used.id)) {
        return Expr::column(&Attribute { data_type: column.data_type.clone(), ..expression.to_attribute() });
    }
    let rebuilt = expression.map_children(|arg| retyped(arg, columns));
    match (expression.parts(), rebuilt.args()) {
        ((Op::StructField(index), [old]), [new]) => {
            let name = &old.data_type().fields()[*index].name;
            new.field(new.data_type().fields().iter().position(|field| field.name == *name).unwrap_or(*index))
        }
        _ => rebuilt,
    }
}
