//! Pictures of a strategy. A multiplication goes down to the left, and a push down to the right.

use crate::Strategy;

impl Strategy {
    /// Lines of `4 * steps - 3` characters.
    pub(crate) fn to_lines(&self) -> Vec<String> {
        let last = self.forks.len();
        let mut grid = vec![vec![' '; 4 * last + 1]; 2 * last + 1];
        // Coordinates count half moves, so that a move's stroke has a cell between its ends.
        let mut put = |left: usize, right: usize, mark| {
            grid[left + right][2 * last + right - left] = mark;
        };
        for (left, right) in places(last) {
            put(2 * left, 2 * right, '.');
        }
        put(0, 0, 'o');
        for fork in &self.forks {
            let (left, right) = (2 * fork.at.0, 2 * fork.at.1);
            (1..=2 * fork.multiplications).for_each(|i| put(left + i, right, ['o', '/'][i % 2]));
            (1..=2 * fork.pushes).for_each(|i| put(left, right + i, ['o', '\\'][i % 2]));
        }
        grid.into_iter().map(String::from_iter).collect()
    }

    /// An element for the page, whose style sheet colours it.
    pub(crate) fn to_svg(&self) -> String {
        let last = self.forks.len();
        let unit = 140.0 / last.max(1) as f64;
        let at = |left: usize, right: usize| {
            let (x, y) = (right as f64 - left as f64, (left + right) as f64 * 1.7);
            format!("{:.2} {:.2}", 150.0 + unit * x, 10.0 + unit * y)
        };
        let [mut multiplications, mut pushes, mut dots] = [const { String::new() }; 3];
        for fork in &self.forks {
            let (left, right) = fork.at;
            multiplications +=
                &format!("M{}L{}", at(left, right), at(left + fork.multiplications, right));
            pushes += &format!("M{}L{}", at(left, right), at(left, right + fork.pushes));
        }
        if last < MOST_DOTTED_STEPS {
            dots.extend(places(last).map(|(left, right)| format!("M{}h0", at(left, right))));
        }
        let width = (unit / 3.0).clamp(0.9, 3.5);
        format!(
            "<svg class=\"triangle\" viewBox=\"0 0 300 {}\" role=\"img\" aria-label=\"{} strategy\" \
             stroke-width=\"{width:.2}\"><path class=\"multiply\" d=\"{multiplications}\"/>\
             <path class=\"push\" d=\"{pushes}\"/>\
             <path class=\"dots\" stroke-width=\"{:.2}\" d=\"{dots}\"/></svg>",
            if last == 0 { 20 } else { 258 },
            self.name,
            (unit / 2.2).min(8.0),
        )
    }
}

const MOST_DOTTED_STEPS: usize = 32;

fn places(last: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..=last).flat_map(move |left| (0..=last - left).map(move |right| (left, right)))
}
