//! One step of an aggregate: groups each partition's rows, and folds them or their buffers into buffers.

use super::column::Column;
use super::data::Data;
use super::evaluate::Evaluator;
use super::keys::Keys;
use super::pace::Pace;
use crate::diagnostic::Result;
use crate::partitioner::bloom;
use crate::plan::{AggregateExec, AggregateMode, Attribute, Expr};
use crate::value::arithmetic::Arithmetic;
use crate::value::{DataType, Value, cast, check_arithmetic};
use hashbrown::HashTable;
use std::rc::Rc;

/// The aggregates that can run.
pub(super) const FUNCTIONS: &[&str] = &["count", "sum", "avg", "min", "max", "_bloom_filter"];

pub(super) async fn run(step: &AggregateExec, input: &Evaluator<'_>, ansi: bool, pace: &Pace) -> Result<Data> {
    let keys = Keys::new(input.columns(&step.groups)?);
    let groups = Groups::find(&keys, input.data, pace).await;
    let key_data = Data { columns: keys.columns, ends: vec![] };
    let mut output = key_data.take(groups.first_rows.clone(), groups.ends.clone())?;
    for (call, buffers) in step.calls.iter().zip(&step.buffers) {
        let Some(aggregate) = call.as_aggregate() else { continue };
        let fold = Fold { function: aggregate.function.name, ansi, call, buffers };
        let mut states: Vec<_> = (0..output.len()).map(|_| fold.empty()).collect();
        let is_merge = matches!(aggregate.mode, AggregateMode::Merge | AggregateMode::Final);
        let (arguments, filter) = call.aggregate_arguments();
        let passing = filter.map(|filter| input.passing(filter)).transpose()?;
        let sources = input.columns(&if is_merge { Expr::columns(buffers) } else { arguments.to_vec() })?;
        for (row, group) in groups.of_row.iter().enumerate() {
            let state = &mut states[*group as usize];
            if is_merge {
                fold.merge(state, sources[0].value(row), sources.get(1).map(|column| column.value(row)).into())?;
            } else if !sources.iter().any(|column| column.is_null(row))
                && passing.as_ref().is_none_or(|passing| passing.value(row))
            {
                fold.add(state, sources[0].value(row))?;
            }
        }
        if matches!(aggregate.mode, AggregateMode::Final | AggregateMode::Complete) {
            output.columns.push(Column::collect(call.data_type(), states.iter().map(|state| Ok(fold.result(state))))?);
        } else {
            for (index, buffer) in buffers.iter().enumerate() {
                output
                    .columns
                    .push(Column::collect(&buffer.data_type, states.iter().map(|state| Ok(state[index].clone())))?);
            }
        }
        pace.spend(groups.of_row.len()).await;
    }
    let schema: Vec<Attribute> =
        step.groups.iter().map(Expr::to_attribute).chain(step.produced.iter().cloned()).collect();
    let columns = Evaluator { schema: &schema, data: &output, ..*input }.columns(&step.results)?;
    Ok(Data { columns, ..output })
}

/// Groups are numbered as they are first met, so a sorted input gives a sorted output.
struct Groups {
    of_row: Vec<u32>,
    first_rows: Vec<u32>,
    ends: Vec<usize>,
}

impl Groups {
    async fn find(keys: &Keys, data: &Data, pace: &Pace) -> Self {
        let (mut of_row, mut first_rows, mut ends) = (Vec::with_capacity(data.len()), Vec::<u32>::new(), vec![]);
        for partition in data.partitions() {
            pace.spend(partition.len()).await;
            if keys.columns.is_empty() {
                // With no key, even an empty partition has its one group.
                of_row.resize(partition.end, first_rows.len() as u32);
                first_rows.push(0);
            } else {
                let mut table = HashTable::<u32>::new();
                for row in partition {
                    let first = |group: &u32| first_rows[*group as usize] as usize;
                    let entry =
                        table.entry(keys.hash(row), |g| keys.same_group(first(g), row), |g| keys.hash(first(g)));
                    let group = *entry.or_insert(first_rows.len() as u32).get();
                    first_rows.extend((group as usize == first_rows.len()).then_some(row as u32));
                    of_row.push(group);
                }
            }
            ends.push(first_rows.len());
        }
        Self { of_row, first_rows, ends }
    }
}

/// A call's buffers: a running value and, for some, a count or a flag that it is empty.
type State = [Value; 2];

struct Fold<'a> {
    function: &'static str,
    ansi: bool,
    call: &'a Expr,
    buffers: &'a [Attribute],
}

impl Fold<'_> {
    fn running_type(&self) -> &DataType {
        &self.buffers[0].data_type
    }

    /// A decimal sum starts at zero, because null there means that it overflowed.
    fn empty(&self) -> State {
        let zero = Value::default_of(self.running_type());
        match self.function {
            "count" | "avg" => [zero, Value::Integer(0)],
            "sum" if self.running_type().is_decimal() => [zero, Value::Boolean(true)],
            _ => [Value::Null, Value::Null],
        }
    }

    /// Adding a row is merging the buffers that it alone would give.
    fn add(&self, state: &mut State, value: Value) -> Result<()> {
        let widened = || cast(&value, self.call.args()[0].data_type(), self.running_type());
        match self.function {
            "count" => self.merge(state, Value::Integer(1), Value::Null)?,
            "sum" => self.merge(state, widened()?, Value::Boolean(false))?,
            "avg" => self.merge(state, widened()?, Value::Integer(1))?,
            "min" | "max" => self.merge(state, value, Value::Null)?,
            _ => {
                if state[0].is_null() {
                    let size = |index: usize| {
                        self.call.args()[index].as_literal().and_then(Value::as_integer).unwrap_or(1) as u64
                    };
                    state[0] = Value::Binary(bloom::empty(size(1), size(2)).into());
                }
                if let (Value::Binary(filter), Value::Integer(item)) = (&mut state[0], value) {
                    bloom::insert(Rc::make_mut(filter), item);
                }
            }
        }
        Ok(())
    }

    fn merge(&self, [running, extra]: &mut State, other: Value, other_extra: Value) -> Result<()> {
        let data_type = self.running_type();
        match (&mut *extra, other_extra) {
            (Value::Integer(count), Value::Integer(more)) => *count += more,
            (Value::Boolean(is_empty), Value::Boolean(also)) => *is_empty &= also,
            _ => {}
        }
        let null_is_overflow = self.buffers.len() == 2;
        match (self.function, &mut *running, &other) {
            (_, _, Value::Null) if !null_is_overflow => {}
            (_, Value::Null, _) if !null_is_overflow => *running = other,
            ("min", ..) => *running = std::cmp::min_by(running.clone(), other, Value::compare),
            ("max", ..) => *running = std::cmp::max_by(other, running.clone(), Value::compare),
            ("_bloom_filter", Value::Binary(filter), Value::Binary(more)) => bloom::merge(Rc::make_mut(filter), more),
            _ => {
                let sum = Arithmetic::Add.apply((running, data_type), (&other, data_type), data_type);
                if self.ansi {
                    check_arithmetic(Arithmetic::Add, running, &other, &sum)?;
                }
                *running = sum;
            }
        }
        Ok(())
    }

    fn result(&self, [running, extra]: &State) -> Value {
        match (self.function, extra) {
            ("avg", &Value::Integer(count)) => {
                let count = if self.running_type().is_decimal() {
                    Value::Decimal(count.into())
                } else {
                    Value::Float(count as f64)
                };
                Arithmetic::Divide.apply(
                    (running, self.running_type()),
                    (&count, &DataType::Long),
                    self.call.data_type(),
                )
            }
            (_, Value::Boolean(true)) => Value::Null,
            _ => running.clone(),
        }
    }
}
