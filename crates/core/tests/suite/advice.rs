use crate::planned;
use whyjoin_core::advice::report;
use whyjoin_core::plan::decision::{Basis, Evidence, Verdict};
use whyjoin_core::plan::{JoinStrategy, PhysicalPlan, Side, Tree};

#[test]
fn the_verdict_names_the_fact_that_settled_the_join() {
    let cases = [
        (
            "SELECT * FROM big JOIN small USING (k)",
            "Broadcast hash join: small (1 MiB) is within the 10 MiB broadcast limit",
        ),
        (
            "SELECT v FROM big JOIN mid USING (k)",
            "Sort-merge join: mid (307 MiB of its 1 GiB) is over the 10 MiB broadcast limit",
        ),
        (
            "SELECT * FROM small LEFT JOIN big USING (k)",
            "Sort-merge join: a left outer join cannot broadcast its left side, small",
        ),
        (
            "SELECT /*+ BROADCAST(big) */ * FROM big FULL JOIN mid USING (k)",
            "Sort-merge join: a full outer join cannot broadcast its left side, big",
        ),
        (
            "SELECT /*+ SHUFFLE_HASH(mid) */ * FROM big JOIN mid USING (k)",
            "Shuffled hash join: a SHUFFLE_HASH hint names mid",
        ),
        (
            "SET spark.sql.autoBroadcastJoinThreshold = -1; SELECT * FROM big JOIN small USING (k)",
            "Sort-merge join: broadcasts by size are switched off",
        ),
        ("SELECT * FROM big, mid", "Cartesian product: no equality links the two sides"),
        (
            "SELECT * FROM big JOIN small USING (k) JOIN mid USING (id)",
            "2 joins (1 broadcast hash, 1 sort-merge): mid (1 GiB) is over",
        ),
        ("SELECT * FROM big JOIN small ON false", "No join:"),
    ];
    for (query, start) in cases {
        let report = report(&planned(query).unwrap());
        let sentence = format!("{}: {}", report.headline, report.reason);
        assert!(sentence.starts_with(start), "{query}\n{sentence}");
    }
}

#[test]
fn a_decision_keeps_every_candidate_in_sparks_order_with_its_numbers() {
    use {Basis::*, JoinStrategy::*, Verdict::*};
    let planned =
        planned("SET spark.sql.join.preferSortMergeJoin = false; SELECT * FROM big JOIN mid USING (k)").unwrap();
    let candidates = &planned.physical.root.nodes().find_map(PhysicalPlan::as_join).unwrap().decision.candidates;
    let outline: Vec<_> =
        candidates.iter().map(|candidate| (candidate.strategy, candidate.basis, candidate.verdict)).collect();
    let hinted = [BroadcastHash, SortMerge, ShuffledHash, CartesianProduct].map(|strategy| (strategy, Hint, Rejected));
    let unhinted = [(BroadcastHash, Size, Rejected), (ShuffledHash, Size, Chosen), (SortMerge, Default, NotReached)];
    assert_eq!(outline[..7], [&hinted[..], &unhinted].concat());
    assert!(outline[7..].iter().all(|(.., verdict)| *verdict == NotReached));
    let fits = Evidence::FitsPartitionHashTables {
        side: Side::Right,
        size: (1_u64 << 30).into(),
        threshold: 10 << 20,
        partitions: 200,
    };
    assert!(candidates[5].evidence.contains(&fits));
}

#[test]
fn an_estimate_is_traced_to_its_table() {
    let report = report(&planned("SELECT k FROM mid WHERE id > 1").unwrap());
    let steps = [
        "The files of mid take 1 GiB.",
        "A filter does not shrink the estimate.",
        "× 12/40 of the row's width = 307 MiB.",
    ];
    assert_eq!(report.root.estimate.steps, steps);
}

#[test]
fn a_table_without_a_size_is_pointed_out() {
    let planned =
        planned("CREATE TABLE vague (k INT) USING parquet; SELECT * FROM small JOIN vague USING (k)").unwrap();
    assert_eq!(planned.notes(), ["`vague` has no totalSize, so it is planned as a table of unknown size: 8 EiB."]);
}

#[test]
fn an_optimizer_step_shows_only_what_its_rule_changed() {
    use whyjoin_core::advice::{Change, optimizer_steps};
    let steps = optimizer_steps(&crate::planned("SELECT * FROM small WHERE k > 1 + 1").unwrap());
    assert!(steps[0].lines.iter().all(|(change, _)| *change == Change::Kept));
    let folding = steps.iter().find(|step| step.title == "ConstantFolding").unwrap();
    let [(Change::Removed, old), (Change::Added, new), (Change::Kept, _)] = &folding.lines[..] else {
        panic!("{folding:?}")
    };
    assert!(old.contains("> (1 + 1)") && new.contains("> 2"), "{old} {new}");
}

#[test]
fn a_broadcast_too_large_to_succeed_is_noted() {
    let notes = |table| {
        whyjoin_core::advice::report(
            &crate::planned(&format!("SELECT /*+ BROADCAST({table}) */ * FROM big JOIN mid USING (id)")).unwrap(),
        )
        .notes
    };
    assert!(notes("big")[0].contains("broadcast will fail"));
    assert!(notes("mid").is_empty());
}

/// The recorder cannot fill a cache. Both versions were asked this on `range`.
#[test]
fn under_aqe_only_a_filled_cache_keeps_its_partitioning() {
    let shuffles = |cache| {
        let script = format!(
            "{cache} TABLE c AS SELECT /*+ REPARTITION(200, k) */ * FROM big; SELECT * FROM c JOIN mid USING (k)"
        );
        planned(&script).unwrap().physical.root.nodes().filter(|node| node.is_shuffle()).count()
    };
    assert_eq!([shuffles("CACHE"), shuffles("CACHE LAZY")], [1, 2]);
}
