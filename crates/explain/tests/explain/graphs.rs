use std::collections::BTreeSet;

use isokex_explain::{Degree, Fp2, Graph, Prime};

use crate::prime;

/// The classical modular polynomials, as the coefficients of x^i y^k for k up to i.
const PHI_2: &[&[i128]] =
    &[&[-157_464_000_000_000], &[8_748_000_000, 40_773_375], &[-162_000, 1488, -1], &[1]];
const PHI_3: &[&[i128]] = &[
    &[0],
    &[1_855_425_871_872_000_000_000, -770_845_966_336_000_000],
    &[452_984_832_000_000, 8_900_222_976_000, 2_587_918_086],
    &[36_864_000, -1_069_956, 2232, -1],
    &[1],
];

#[test]
fn the_talks_graphs() {
    let vertices = Graph::new(prime(71), Degree::Two).vertices;
    let names = Vec::from_iter(vertices.iter().map(Fp2::to_string));
    assert_eq!(names, ["0", "17", "24", "40", "41", "48", "66"]);
    assert_eq!(Graph::new(prime(2521), Degree::Two).vertices.len(), 210);
}

#[test]
fn every_2_isogeny_graph() {
    Prime::all().for_each(|prime| check(&Graph::new(prime, Degree::Two), PHI_2));
}

#[test]
fn every_3_isogeny_graph() {
    Prime::all().for_each(|prime| check(&Graph::new(prime, Degree::Three), PHI_3));
}

fn check(graph: &Graph, phi: &[&[i128]]) {
    let (p, l, field) = (graph.prime.get(), graph.degree as usize, graph.vertices[0].field());
    let class_number = p / 12 + u32::from(p % 3 == 2) + u32::from(p % 4 == 3);
    assert_eq!(graph.vertices.len(), class_number as usize, "p = {p}");
    assert_eq!(graph.vertices.contains(&field.integer(0)), p % 3 == 2, "p = {p}");
    assert_eq!(graph.vertices.contains(&field.integer(1728)), p % 4 == 3, "p = {p}");

    let (mut reached, mut pending) = (BTreeSet::new(), vec![graph.vertices.len() - 1]);
    while let Some(vertex) = pending.pop() {
        if reached.insert(vertex) {
            pending.extend(&graph.edges[vertex]);
        }
    }
    assert_eq!(reached.len(), graph.vertices.len(), "p = {p}");

    // The neighbours of j are the roots of Phi(j, y), with their multiplicities.
    let coefficient = |i: usize, k: usize| phi[i.max(k)].get(i.min(k)).copied().unwrap_or(0);
    let row = |k| {
        (0..l + 2).map(|i| field.integer(coefficient(i, k).rem_euclid(p.into()) as u32)).collect()
    };
    let rows: Vec<Vec<Fp2>> = (0..l + 2).map(row).collect();
    let zero = field.integer(0);
    for (&j, edges) in graph.vertices.iter().zip(&graph.edges) {
        assert_eq!(edges.len(), l + 1, "p = {p}, j = {j}");
        let mut product = vec![field.integer(1)];
        for &to in edges {
            product.insert(0, zero);
            (0..product.len() - 1)
                .for_each(|k| product[k] = product[k] - graph.vertices[to] * product[k + 1]);
        }
        let expected = rows.iter().map(|row| row.iter().rfold(zero, |sum, &term| sum * j + term));
        assert_eq!(product, Vec::from_iter(expected), "p = {p}, j = {j}");
    }
}
