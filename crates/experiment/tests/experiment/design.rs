//! Assignment to arms.

use std::collections::{BTreeMap, BTreeSet};

use isokex_experiment::{Design, Size};

use crate::design;

const ARMS: [&str; 3] = ["x25519", "cecpq2", "cecpq2b"];

fn counts(design: &Design) -> [usize; 3] {
    [0, 1, 2].map(|arm| design.slots().filter(|slot| slot.arm == arm).count())
}

#[test]
fn clients_follow_the_weights() {
    let size = Size::Clients { count: 100_000, left_out: 0.1, connections: 1, afresh: false };
    let mut design = design(&ARMS, size);
    assert!(counts(&design).iter().all(|count| count.abs_diff(30_000) < 500));
    design.arms[0].weight = 7.0;
    let expected = [70_000, 10_000, 10_000];
    assert!(counts(&design).iter().zip(expected).all(|(count, n)| count.abs_diff(n) < 500));
}

#[test]
fn exact_counts_come_in_shuffled_rounds() {
    let design = design(&ARMS, Size::Handshakes(100));
    assert_eq!(counts(&design), [100; 3]);
    let arms: Vec<_> = design.slots().map(|slot| slot.arm).collect();
    let orders: BTreeSet<_> = arms.chunks(3).collect();
    assert_eq!(orders.len(), 6);
    assert!(orders.iter().all(|order| BTreeSet::from_iter(*order).len() == 3));
}

#[test]
fn a_client_keeps_its_arm_except_in_the_second_phase() {
    for (afresh, arms_seen) in [(false, 1), (true, 3)] {
        let size = Size::Clients { count: 50, left_out: 0.5, connections: 60, afresh };
        let mut seen = BTreeMap::<_, BTreeSet<_>>::new();
        for slot in design(&ARMS, size).slots() {
            seen.entry(slot.client).or_default().insert(slot.arm);
        }
        assert!((15..35).contains(&seen.len()));
        assert!(seen.values().all(|arms| arms.len() == arms_seen));
    }
}
