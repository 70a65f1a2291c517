use isokex_explain::{Curve, Exchange, Field, Graph, Point, Prime, Setup};

use crate::prime;

#[test]
fn the_talks_exchange() {
    assert_eq!(Field::new(prime(71)).rule(), "w² = 2w − 7");
    let Exchange { keys, shared, secrets, .. } =
        Exchange::new(Setup::new(prime(71)), [None; 2]).unwrap();
    assert_eq!(secrets, [6, 3]);
    assert_eq!(keys[0].walk.end().to_string(), "y² = x³ + 22x + 35");
    assert_eq!(keys[1].walk.end().to_string(), "y² = x³ + 63x + (55w + 16)");
    assert_eq!(
        keys[0].images.map(|p| p.to_string()),
        ["(62w + 61, 22w + 66)", "(48w + 2, 26w + 17)"]
    );
    assert_eq!(
        keys[1].images.map(|p| p.to_string()),
        ["(63w + 68, 12w + 68)", "(63w + 19, 7w + 49)"]
    );
    for walk in shared {
        assert_eq!(walk.end().to_string(), "y² = x³ + (21w + 14)x + (57w + 21)");
        assert_eq!(walk.end().j().to_string(), "41");
    }
}

/// These are the primes 2^a 3^b ± 1 with long walks, and the smallest ones.
#[test]
fn every_pair_of_secrets_agrees_along_edges_of_the_graphs() {
    for p in [
        5, 7, 11, 13, 23, 47, 71, 107, 191, 383, 431, 433, 647, 863, 971, 1151, 2591, 4373, 6143,
        6911, 8747,
    ] {
        let setup = Setup::new(prime(p));
        let graphs = setup.parties.map(|party| Graph::new(setup.prime, party.degree));
        let [alices, bobs] = setup.parties.map(|party| party.order);
        for secrets in (0..alices).flat_map(|alice| (0..bobs).map(move |bob| [alice, bob])) {
            let exchange = checked(setup, secrets);
            for (side, graph) in graphs.iter().enumerate() {
                let index = |curve: Curve| graph.vertices.binary_search(&curve.j()).unwrap();
                for walk in [&exchange.keys[side].walk, &exchange.shared[side]] {
                    walk.steps.iter().fold(walk.start, |from, step| {
                        assert!(graph.edges[index(from)].contains(&index(step.curve)), "p = {p}");
                        step.curve
                    });
                }
            }
        }
    }
}

#[test]
fn every_prime_runs_an_exchange() {
    for setup in Prime::all().map(Setup::new) {
        let [alices, bobs] = setup.parties.map(|party| party.order);
        (0..12).for_each(|k| drop(checked(setup, [k * 7 % alices, k * 5 % bobs])));
        checked(setup, [alices - 1, bobs - 1]);
        assert!(Exchange::new(setup, [None; 2]).is_ok());
        assert!(Exchange::new(setup, [Some(alices.into()), None]).is_err());
        assert!(Exchange::new(setup, [None, Some(bobs.into())]).is_err());
    }
}

fn checked(setup: Setup, secrets: [u32; 2]) -> Exchange {
    let exchange = Exchange::new(setup, secrets.map(|secret| Some(secret.into()))).unwrap();
    let case = (setup.prime, secrets);
    assert_eq!(exchange.shared[0].end().j(), exchange.shared[1].end().j(), "{case:?}");
    let lies_on =
        |curve: Curve, point| matches!(point, Point::At(x, y) if y * y == curve.y_squared(x));
    for (side, party) in setup.parties.iter().enumerate() {
        let key = &exchange.keys[side];
        assert!(party.points.iter().all(|&point| lies_on(setup.curve, point)), "{case:?}");
        assert!(key.images.iter().all(|&point| lies_on(key.walk.end(), point)), "{case:?}");
        // The talk's points for Alice are not a basis.
        let is_short = setup.prime == Prime::TALK_EXCHANGE && side == 0 && secrets[0] % 2 == 1;
        for walk in [&key.walk, &exchange.shared[side]] {
            assert_eq!(walk.order, if is_short { 4 } else { party.order }, "{case:?}");
            assert_eq!((party.degree as u32).pow(walk.steps.len() as u32), walk.order);
        }
    }
    exchange
}
