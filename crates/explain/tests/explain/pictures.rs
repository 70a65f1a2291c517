use isokex_explain::{Costs, Degree, Exchange, Graph, Lesson, Prime, Setup, Strategies};

use crate::prime;

#[test]
fn the_readmes_picture_is_the_generators() {
    let committed = include_str!("../../../../docs/explain/graph.svg").replace('\r', "");
    let generated = Graph::new(Prime::TALK_GRAPH, Degree::Two).to_svg();
    assert!(committed == generated, "run `isokex explain -o docs/explain/graph.svg`");
}

#[test]
fn a_picture_has_every_vertex_and_isogeny() {
    for prime in Prime::all().take(100).chain([prime(9973)]) {
        for degree in [Degree::Two, Degree::Three] {
            let graph = Graph::new(prime, degree);
            let (svg, isogenies) = (graph.to_svg(), graph.vertices.len() * (degree as usize + 1));
            assert_eq!(graph.to_dot().matches(" -> ").count(), isogenies);
            assert_eq!(svg.matches("<circle").count(), graph.vertices.len());
            // A line is two isogenies, unless it is a loop or has an arrow's head.
            let loops = graph
                .edges
                .iter()
                .enumerate()
                .flat_map(|(v, to)| to.iter().filter(move |&&w| w == v));
            let lines = svg.lines().filter(|line| line.starts_with("<path"));
            let drawn: usize = lines.map(|line| if line.contains('L') { 1 } else { 2 }).sum();
            assert_eq!(drawn - loops.count(), isogenies, "p = {prime}");
            assert!(!svg.contains("NaN"));
        }
    }
}

#[test]
fn lessons_of_many_sizes_are_written() {
    for (prime, steps) in Prime::all().take(40).zip((1..40).chain([1000])) {
        let lesson = Lesson {
            exchange: Exchange::new(Setup::new(prime), [None; 2]).unwrap(),
            graph_prime: prime,
            strategies: Strategies::new(steps, Costs { multiply: 0.1, push: 0.2 }).unwrap(),
        };
        let (text, html) = (lesson.to_text(), lesson.to_html());
        let j = lesson.exchange.shared[0].end().j();
        assert!(text.contains(&format!("Alice has j = {j}, and Bob has j = {j}.")));
        assert_eq!(html.matches(&format!(">j = {j}</output>")).count(), 2);
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
        assert!(!html.contains("NaN") && !html.contains("0000000") && !html.contains("99999999"));
        if steps <= 20 {
            let all = &lesson.strategies.all;
            assert_eq!(text.matches('\\').count(), all.iter().map(|s| s.pushes).sum::<usize>());
        }
    }
}
