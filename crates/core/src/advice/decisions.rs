//! Words for the evidence that the planner recorded.

use super::Consideration;
use super::estimates::side_names;
use crate::estimate;
use crate::pipeline::Planned;
use crate::plan::decision::{Basis, Candidate, Evidence, Verdict};
use crate::plan::{JoinExec, JoinStrategy, JoinType, PhysicalPlan, Side, Sides, Tree};
use crate::settings::{Settings, keys};
use crate::value::bytes::plain_size;
use itertools::Itertools;
use num_bigint::BigUint;

fn strategy_name(strategy: JoinStrategy) -> &'static str {
    match strategy {
        JoinStrategy::BroadcastHash => "Broadcast hash join",
        JoinStrategy::ShuffledHash => "Shuffled hash join",
        JoinStrategy::SortMerge => "Sort-merge join",
        JoinStrategy::BroadcastNestedLoop => "Broadcast nested loop join",
        JoinStrategy::CartesianProduct => "Cartesian product",
    }
}

pub(super) fn join_type_name(join_type: JoinType) -> &'static str {
    match join_type {
        JoinType::Inner => "inner",
        JoinType::Cross => "cross",
        JoinType::LeftOuter => "left outer",
        JoinType::RightOuter => "right outer",
        JoinType::FullOuter => "full outer",
        JoinType::LeftSemi => "left semi",
        JoinType::LeftAnti => "left anti",
        JoinType::Existence => "existence",
        JoinType::LeftSingle => "left single",
    }
}

/// The headline and its reason. Of several joins, the reason is about the first that does not hash a broadcast.
pub(super) fn verdict(root: &PhysicalPlan, settings: &Settings) -> (String, String, Option<u32>) {
    let joins = root.nodes_bottom_up().into_iter().filter_map(Words::of).collect_vec();
    let costliest = joins.iter().find(|words| words.join.strategy != JoinStrategy::BroadcastHash);
    let Some(featured) = costliest.or(joins.first()) else {
        return (
            "No join".to_owned(),
            "the query has none, or the optimizer found that it is not needed.".to_owned(),
            None,
        );
    };
    if joins.len() == 1 {
        return (strategy_name(featured.join.strategy).to_owned(), featured.reason(settings), Some(featured.node.id()));
    }
    let strategies = joins.iter().map(|words| words.join.strategy).collect_vec();
    let tally = |strategy: &JoinStrategy| {
        let count = strategies.iter().filter(|other| *other == strategy).count();
        format!("{count} {}", strategy_name(*strategy).trim_end_matches(" join").replace("Br", "br").replace("S", "s"))
    };
    let headline = format!("{} joins ({})", joins.len(), strategies.iter().unique().map(tally).join(", "));
    (headline, featured.reason(settings), Some(featured.node.id()))
}

/// Spark plans a broadcast of any size, and then fails one of 8 GiB or more.
pub(super) fn oversized_broadcasts(planned: &Planned) -> impl Iterator<Item = String> {
    planned.physical.root.nodes().filter_map(Words::of).filter(|words| !words.join.shuffles()).filter_map(|words| {
        let side = words.join.build?;
        let size = estimate::size(words.node.origin().side(side), &planned.settings);
        let warning = || {
            format!(
                "Spark estimates {} at {}. If it really is 8 GiB or more, the broadcast will fail.",
                words.names[side],
                plain_size(size)
            )
        };
        (*size >= BigUint::from(8u64 << 30)).then(warning)
    })
}

pub(super) fn considerations(node: &PhysicalPlan) -> Vec<Consideration> {
    let Some(words) = Words::of(node) else { return vec![] };
    let is_hinted = node.origin().as_join().is_some_and(|(join, ..)| join.is_hinted());
    let describe = |candidate: &Candidate| match candidate.basis {
        Basis::Hint if !is_hinted => Consideration {
            title: "A strategy that a hint asks for".to_owned(),
            verdict: Verdict::Rejected,
            reasons: vec!["No hint applies to this join.".to_owned()],
            settings: vec![],
        },
        _ => words.consideration(candidate),
    };
    words.join.decision.candidates.iter().map(describe).dedup().collect()
}

struct Words<'a> {
    node: &'a PhysicalPlan,
    join: &'a JoinExec,
    names: Sides<String>,
}

impl<'a> Words<'a> {
    fn of(node: &'a PhysicalPlan) -> Option<Self> {
        Some(Self { node, join: node.as_join()?, names: side_names(node.origin()) })
    }

    fn consideration(&self, candidate: &Candidate) -> Consideration {
        let name = strategy_name(candidate.strategy);
        let title = match candidate.basis {
            _ if candidate.evidence == [Evidence::EquiKeys(false)] => "Hash and sort-merge joins".to_owned(),
            Basis::Hint => format!("{name}, by hint"),
            Basis::Size => format!("{name}, by size"),
            Basis::Default => name.to_owned(),
            Basis::LastResort => format!("{name}, as a last resort"),
        };
        let evidence = if candidate.verdict == Verdict::NotReached { &[] } else { &candidate.evidence[..] };
        Consideration {
            title,
            verdict: candidate.verdict,
            reasons: evidence.iter().map(|evidence| sentence(&self.clause(evidence, candidate.strategy))).collect(),
            settings: evidence.iter().flat_map(settings_behind).copied().unique().collect(),
        }
    }

    fn clause(&self, evidence: &Evidence, strategy: JoinStrategy) -> String {
        let (names, passes, join_type) = (&self.names, evidence.passes(), join_type_name(self.join.join_type));
        match evidence {
            Evidence::Hint { hint, side: Some(side) } => format!("a {} hint names {}", hint.name(), names[*side]),
            Evidence::Hint { hint, side: None } => format!("neither side has a {} hint", hint.name()),
            Evidence::Buildable { side, allowed: true } => {
                format!("a {join_type} join is best served by copying {}", names[*side])
            }
            Evidence::Buildable { side, allowed: false } => {
                let verb = if strategy == JoinStrategy::ShuffledHash { "hash" } else { "broadcast" };
                format!("a {join_type} join cannot {verb} its {} side, {}", side.name(), names[*side])
            }
            Evidence::Broadcastable { threshold: ..0, .. } => "broadcasts by size are switched off".to_owned(),
            Evidence::Broadcastable { side, size, threshold } => {
                let whole = self.table_size(*side).filter(|whole| whole > size);
                let (size, limit) = told_apart(size, &threshold.unsigned_abs().into());
                let part = whole.map(|whole| format!(" of its {}", plain_size(&whole))).unwrap_or_default();
                format!(
                    "{} ({size}{part}) is {} the {limit} broadcast limit",
                    names[*side],
                    if passes { "within" } else { "over" }
                )
            }
            Evidence::SortMergePreferred(true) => "sort-merge is preferred".to_owned(),
            Evidence::SortMergePreferred(false) => "sort-merge is not preferred".to_owned(),
            Evidence::FitsPartitionHashTables { threshold: ..=0, .. } => {
                "with broadcasts off, no side counts as small enough to hash".to_owned()
            }
            Evidence::FitsPartitionHashTables { side, size, threshold, partitions } => {
                let each = BigUint::from(threshold.unsigned_abs());
                let (size, limit) = told_apart(size, &(&each * *partitions));
                let relation = if passes { "under" } else { "not under" };
                format!(
                    "{} ({size}) is {relation} {partitions} partitions × {} = {limit}",
                    names[*side],
                    plain_size(&each)
                )
            }
            Evidence::MuchSmaller { side, factor, other, .. } => {
                let relation = if passes { "at least" } else { "not" };
                format!(
                    "{} ({}) is {relation} {factor} times as large as {}",
                    names[side.other()],
                    plain_size(other),
                    names[*side]
                )
            }
            Evidence::SmallerSide(side) => format!("of the two sides, Spark takes the smaller, {}", names[*side]),
            Evidence::EquiKeys(true) => "the keys can be sorted, and size is no obstacle".to_owned(),
            Evidence::EquiKeys(false) => "the condition does not equate the two sides, so there is no key".to_owned(),
            Evidence::InnerJoin(true) => "it serves any inner join".to_owned(),
            Evidence::InnerJoin(false) => format!("it serves only inner joins, and this one is {join_type}"),
            Evidence::NullAware => format!(
                "NOT IN must know whether any key of {} is null, however large that side is",
                names[Side::Right]
            ),
            Evidence::NeedsSingleMatch => {
                "a scalar subquery must notice a second match, which sort-merge cannot".to_owned()
            }
            Evidence::NothingElse => "nothing else applies, so one side is broadcast however large it is".to_owned(),
        }
    }

    /// The size of a side's table before any column is dropped, if it reads just one.
    fn table_size(&self, side: Side) -> Option<BigUint> {
        let leaves = self.node.origin().side(side).nodes().filter(|node| node.children().is_empty());
        leaves.exactly_one().ok()?.as_relation()?.table.size().map(Into::into)
    }

    /// The one fact that settled this join.
    fn reason(&self, settings: &Settings) -> String {
        let decision = &self.join.decision;
        let chosen = decision.chosen();
        let is_about_build = |evidence: &&Evidence| match evidence {
            Evidence::Hint { side, .. } => chosen.build.is_none() || *side == chosen.build,
            Evidence::Broadcastable { side, .. } | Evidence::FitsPartitionHashTables { side, .. } => {
                Some(*side) == chosen.build
            }
            Evidence::NullAware => true,
            _ => false,
        };
        let has_keys = decision.candidates.iter().all(|candidate| candidate.evidence != [Evidence::EquiKeys(false)]);
        let cause = match chosen.evidence.iter().find(is_about_build) {
            _ if !has_keys && chosen.basis != Basis::Hint => "no equality links the two sides".to_owned(),
            Some(evidence) => self.clause(evidence, chosen.strategy),
            None => self.why_not_broadcast(settings),
        };
        let built = chosen.build.map_or("", |side| &self.names[side]);
        let shuffled = Side::BOTH.iter().filter(|side| is_shuffled_for_join(self.node.side(**side))).count();
        let moved = ["neither side needs a shuffle", "one side is shuffled", "both sides are shuffled"][shuffled];
        let effect = match chosen.strategy {
            JoinStrategy::BroadcastHash => {
                "it is copied to every executor and the other side stays in place".to_owned()
            }
            JoinStrategy::ShuffledHash => format!("it is hashed partition by partition, and {moved}"),
            JoinStrategy::SortMerge if shuffled == 2 => "both sides are shuffled and sorted".to_owned(),
            JoinStrategy::SortMerge => format!("the sides are sorted and merged; {moved}"),
            JoinStrategy::BroadcastNestedLoop => format!("{built} is broadcast and every pair of rows is compared"),
            JoinStrategy::CartesianProduct => "every pair of rows is compared".to_owned(),
        };
        format!("{cause}, so {effect}.")
    }

    /// A hint that could not be followed, or else what kept the smaller side from being broadcast.
    fn why_not_broadcast(&self, settings: &Settings) -> String {
        let size = |side: &Side| estimate::size(self.node.origin().side(*side), settings);
        let smaller = [Side::Right, Side::Left].into_iter().min_by_key(size);
        let broadcasts =
            self.join.decision.candidates.iter().filter(|candidate| candidate.strategy == JoinStrategy::BroadcastHash);
        let obstacle = broadcasts
            .flat_map(|candidate| candidate.evidence.iter().map(|evidence| (candidate.basis, evidence)))
            .find(|(basis, evidence)| match evidence {
                Evidence::Buildable { side, .. } | Evidence::Broadcastable { side, .. } => {
                    *basis == Basis::Hint || Some(*side) == smaller
                }
                _ => false,
            });
        obstacle.map(|(_, evidence)| self.clause(evidence, JoinStrategy::BroadcastHash)).unwrap_or_default()
    }
}

fn is_shuffled_for_join(input: &PhysicalPlan) -> bool {
    use crate::plan::Physical::{Exchange, ReusedExchange, Sort};
    match input.op() {
        Sort { .. } => is_shuffled_for_join(input.input()),
        op => matches!(op, Exchange { .. } | ReusedExchange { .. }),
    }
}

fn settings_behind(evidence: &Evidence) -> &'static [&'static str] {
    match evidence {
        Evidence::Broadcastable { .. } => &[keys::BROADCAST_THRESHOLD],
        Evidence::SortMergePreferred(_) => &[keys::PREFER_SORT_MERGE],
        Evidence::FitsPartitionHashTables { .. } => &[keys::BROADCAST_THRESHOLD, keys::SHUFFLE_PARTITIONS],
        Evidence::MuchSmaller { .. } => &[keys::SHUFFLED_HASH_FACTOR],
        _ => &[],
    }
}

/// Two sizes in words, in bytes if rounding would make different ones look the same.
fn told_apart(a: &BigUint, b: &BigUint) -> (String, String) {
    match (plain_size(a), plain_size(b)) {
        (x, y) if x == y && a != b => (format!("{a} B"), format!("{b} B")),
        rounded => rounded,
    }
}

/// A table's name keeps its case, even at the start.
fn sentence(clause: &str) -> String {
    let openers = ["a ", "the ", "neither ", "broadcasts ", "sort-merge ", "with ", "of ", "it ", "nothing "];
    let (first, rest) = clause.split_at(usize::from(openers.iter().any(|opener| clause.starts_with(opener))));
    format!("{}{rest}.", first.to_uppercase())
}
