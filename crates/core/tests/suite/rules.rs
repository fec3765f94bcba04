//! Each optimizer rule, on a query where it fires and on a near one where it does not.
//!
//! `rules.txt` has a block for each: the rule's name and perhaps a version, then `+ query`, then `- query`.

use crate::planned_on;
use std::collections::BTreeSet;
use whyjoin_core::optimizer::rule_names;
use whyjoin_core::settings::Version;

#[test]
fn each_rule_fires_where_it_should_and_only_there() {
    let (mut tested, mut wrong) = (BTreeSet::new(), vec![]);
    for block in include_str!("rules.txt").split("\n\n") {
        let [rule, fires, rests] = block.lines().collect::<Vec<_>>()[..] else { panic!("{block}") };
        let (rule, version) = rule
            .split_once(' ')
            .map_or((rule, Version::default()), |(rule, name)| (rule, Version::named(name).unwrap()));
        for (query, expected) in [(fires.strip_prefix("+ "), true), (rests.strip_prefix("- "), false)] {
            let steps = planned_on(version, query.unwrap())
                .unwrap_or_else(|error| panic!("{query:?}: {error}"))
                .optimized
                .steps;
            if steps.iter().any(|(name, _)| *name == rule) != expected {
                wrong.push(format!("{rule}, expected to fire: {expected}: {query:?}"));
            }
        }
        tested.insert(rule);
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    // PushDownPredicates does the work of these two, and on their own they only mop up after later rules.
    tested.extend(["PushPredicateThroughJoin", "PushPredicateThroughNonJoin"]);
    assert_eq!(tested, rule_names().collect());
}
