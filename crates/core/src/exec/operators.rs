//! Runs each operator after its inputs. The simple operators are here, and the others have files of their own.

use super::column::{Column, ColumnBuilder};
use super::data::{Data, check_growth};
use super::evaluate::{Evaluator, Scalars};
use super::pace::Pace;
use super::{aggregate, join, scan, shuffle, sort};
use crate::csv::Files;
use crate::diagnostic::{Diagnostic, Result};
use crate::pipeline::Planned;
use crate::plan::{Generate, Physical, PhysicalPlan, Sides, Tree};
use crate::value::Value;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

pub(super) struct Executor<'a> {
    planned: &'a Planned,
    files: &'a dyn Files,
    pace: Rc<Pace>,
    scalars: Scalars,
    /// The output of each exchange that is read twice, once it has run.
    reused: HashMap<u32, Option<Data>>,
    pub operator_rows: BTreeMap<u32, usize>,
}

impl<'a> Executor<'a> {
    pub fn new(planned: &'a Planned, files: &'a dyn Files, pace: Rc<Pace>) -> Self {
        let reused = planned.physical.operators().into_iter().filter_map(|node| match node.op() {
            Physical::ReusedExchange { exchange, .. } => Some((exchange.id(), None)),
            _ => None,
        });
        Self {
            planned,
            files,
            pace,
            scalars: Scalars::default(),
            reused: reused.collect(),
            operator_rows: BTreeMap::new(),
        }
    }

    pub async fn run(&mut self, node: &PhysicalPlan) -> Result<Data> {
        if let Some(Some(data)) = self.reused.get(&node.id()) {
            return Ok(data.clone());
        }
        for id in node.subqueries().iter().map(|subquery| subquery.id) {
            let subquery = self.planned.physical.subquery(id);
            let value = match subquery.reuses.and_then(|first| self.scalars.get(&first)) {
                Some(known) => known.clone(),
                None => only_value(&Box::pin(self.run(&subquery.query.root)).await?)?,
            };
            self.scalars.insert(id, value);
        }
        let mut inputs = vec![];
        for input in node.children() {
            inputs.push(Box::pin(self.run(input)).await?);
        }
        let output = match (node.op(), &inputs[..]) {
            (Physical::ReusedExchange { exchange, .. }, _) => Box::pin(self.run(exchange)).await?,
            _ => self.apply(node, &inputs).await?,
        };
        self.operator_rows.insert(node.id(), output.len());
        self.reused.entry(node.id()).and_modify(|kept| *kept = Some(output.clone()));
        self.pace.finish_operator();
        self.pace.spend(output.len()).await;
        Ok(output)
    }

    async fn apply(&self, node: &PhysicalPlan, inputs: &[Data]) -> Result<Data> {
        let on = |index: usize| Evaluator {
            schema: node.children()[index].output(),
            data: &inputs[index],
            scalars: &self.scalars,
        };
        let first =
            |data: &Data, limit: u64, offset: u64| data.select(|rows| rows.take(limit as usize).skip(offset as usize));
        match node.op() {
            Physical::FileScan(file) => scan::read(file, self.files, &self.planned.settings, &self.pace).await,
            Physical::LocalTableScan { columns, rows } => Data::from_rows(columns, rows, vec![rows.len()]),
            Physical::OneRow => Ok(Data { columns: vec![], ends: vec![1] }),
            Physical::Project(items) => Ok(Data { columns: on(0).columns(items)?, ends: inputs[0].ends.clone() }),
            Physical::Filter(condition) => match on(0).passing(condition)? {
                all if all.count_set_bits() == all.len() => Ok(inputs[0].clone()),
                passing => inputs[0].select(|rows| rows.filter(|row| passing.value(*row))),
            },
            Physical::Join(exec) => join::run(exec, Sides([on(0), on(1)]), &self.pace).await,
            Physical::Aggregate(step) => aggregate::run(step, &on(0), self.planned.settings.ansi, &self.pace).await,
            Physical::Generate(generate) => explode(generate, &on(0)),
            Physical::Sort { orders, .. } => sort::within_partitions(&on(0), orders, &self.pace).await,
            Physical::Exchange { partitioning, .. } => shuffle::exchange(&on(0), partitioning),
            Physical::BroadcastExchange { .. } => Ok(inputs[0].clone().in_one_partition()),
            Physical::Coalesce(partitions) => Ok(shuffle::coalesce(&inputs[0], *partitions)),
            Physical::LocalLimit(limit) => first(&inputs[0], *limit, 0),
            Physical::GlobalLimit { limit, offset } | Physical::CollectLimit { limit, offset } => {
                first(&inputs[0].clone().in_one_partition(), *limit, *offset)
            }
            Physical::Range(range, _) => {
                let rows = usize::try_from(range.rows()).unwrap_or(usize::MAX);
                check_growth("`range`", rows, 8)?;
                let numbers = (0..rows as i64)
                    .map(|index| Ok(Value::Integer(range.start.wrapping_add(index.wrapping_mul(range.step)))));
                Ok(Data { columns: vec![Column::collect(&range.column.data_type, numbers)?], ends: vec![rows] })
            }
            Physical::Union { may_align } => {
                let (all, count) = (Data::concatenate(node.output(), inputs)?, inputs[0].ends.len());
                if *may_align && inputs.iter().all(|input| input.ends.len() == count) {
                    all.folded_into(count)
                } else {
                    Ok(all)
                }
            }
            Physical::Expand(expand) => {
                let copy = |projection: &Vec<_>| {
                    Ok(Data { columns: on(0).columns(projection)?, ends: inputs[0].ends.clone() })
                };
                check_growth(
                    "Grouping",
                    inputs[0].len().saturating_mul(expand.projections.len()),
                    inputs[0].row_bytes(),
                )?;
                Data::concatenate(node.output(), &expand.projections.iter().map(copy).collect::<Result<Vec<_>>>()?)
            }
            Physical::InMemoryScan { .. }
            | Physical::Window(_)
            | Physical::WindowGroupLimit(..)
            | Physical::PythonEval(_) => {
                unreachable!("the preflight check refuses these")
            }
            Physical::TakeOrdered { limit, offset, orders, items } => {
                let best = first(&sort::first_rows(&on(0), orders, *limit as usize)?, *limit, *offset)?;
                Ok(Data { columns: Evaluator { data: &best, ..on(0) }.columns(items)?, ends: best.ends.clone() })
            }
            Physical::ColumnarToRow | Physical::ReusedExchange { .. } => Ok(inputs[0].clone()),
        }
    }
}

fn only_value(result: &Data) -> Result<Value> {
    match result.len() {
        0 => Ok(Value::Null),
        1 => Ok(result.columns[0].value(0)),
        rows => Err(Diagnostic::spark("SCALAR_SUBQUERY_TOO_MANY_ROWS", format!("A scalar subquery gave {rows} rows."))),
    }
}

fn explode(generate: &Generate, input: &Evaluator) -> Result<Data> {
    let arrays = input.column(&generate.generator.args()[0])?;
    let mut kept = input.data.clone();
    generate.dropped.iter().rev().for_each(|position| drop(kept.columns.remove(*position)));
    let (mut elements, row_bytes) = (ColumnBuilder::new(&generate.columns[0].data_type), kept.row_bytes());
    let (mut sources, mut ends) = (Vec::<u32>::new(), vec![]);
    for partition in kept.partitions() {
        for row in partition {
            let array = arrays.value(row);
            let items = if generate.outer && array.as_list().is_empty() { &[Value::Null] } else { array.as_list() };
            items.iter().try_for_each(|item| elements.push(item))?;
            sources.extend(std::iter::repeat_n(row as u32, items.len()));
            check_growth("`explode`", sources.len(), row_bytes)?;
        }
        ends.push(sources.len());
    }
    let mut output = kept.take(sources, ends)?;
    output.columns.push(elements.finish());
    Ok(output)
}
