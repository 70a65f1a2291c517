//! The walk-through for a terminal.

use textwrap::{Options, WordSplitter};

use crate::{Degree, Exchange, Graph, Lesson, Strategies, Walk, account};

impl Lesson {
    /// Plain text, with its prose wrapped for 80 columns.
    pub fn to_text(&self) -> String {
        let graphs =
            [Degree::Two, Degree::Three].map(|degree| Graph::new(self.graph_prime, degree));
        let mut blocks =
            vec![heading("How isogeny key exchange works", '='), prose(account::WARNING)];
        blocks.extend(exchange(&self.exchange));
        blocks.extend([heading("4. The whole graph", '-'), prose(&account::graphs(&graphs))]);
        if self.graph_prime != self.exchange.setup.prime {
            blocks.extend(adjacency(&graphs));
        }
        blocks
            .extend([heading("5. Strategies", '-'), prose(&account::strategies(&self.strategies))]);
        blocks.extend(triangles(&self.strategies));
        blocks.push(table(&self.strategies));
        blocks.push(heading("6. Why SIDH fell, and CTIDH did not", '-'));
        blocks.extend(account::BREAK.map(prose));
        blocks.join("\n\n") + "\n"
    }
}

const WIDTH: usize = 80;
const MOST_LISTED_VERTICES: usize = 12;

fn exchange(Exchange { setup, secrets, keys, shared }: &Exchange) -> Vec<String> {
    let mut points = format!("  E_0: {}, j = {}", setup.curve, setup.curve.j());
    for party in &setup.parties {
        let ([p, q], own) = (party.points, party.letter());
        points += &format!("\n  P_{own} = {p}\n  Q_{own} = {q}");
    }
    let mut blocks =
        vec![heading("1. Public parameters", '-'), prose(&account::parameters(setup)), points];
    blocks.extend(adjacency(&setup.parties.map(|party| Graph::new(setup.prime, party.degree))));

    blocks.extend([heading("2. Public keys", '-'), prose(account::FIRST_WALK)]);
    for (side, party) in setup.parties.iter().enumerate() {
        let (key, own, other) = (&keys[side], party.letter(), setup.parties[1 - side].letter());
        blocks.push(format!(
            "{}, with the secret {}:\n{}\n  sends   E_{own}: {}\n          \
             φ_{own}(P_{other}) = {}\n          φ_{own}(Q_{other}) = {}",
            party.name,
            secrets[side],
            walk(&account::generator(party, None, secrets[side]), &key.walk),
            key.walk.end(),
            key.images[0],
            key.images[1],
        ));
        blocks.extend(account::short_walk(party, &key.walk).as_deref().map(prose));
    }

    blocks.extend([heading("3. The shared secret", '-'), prose(account::SECOND_WALK)]);
    for (side, party) in setup.parties.iter().enumerate() {
        let peer = &setup.parties[1 - side];
        let formula = account::generator(party, Some(peer), secrets[side]);
        blocks.push(format!(
            "{}, from E_{}:\n{}",
            party.name,
            peer.letter(),
            walk(&formula, &shared[side])
        ));
    }
    let [alice, bob] = shared.each_ref().map(|walk| walk.end().j());
    blocks.push(format!("The shared j-invariant: Alice has j = {alice}, and Bob has j = {bob}."));
    blocks
}

fn walk(formula: &str, walk: &Walk) -> String {
    let mut lines = format!("  kernel  {formula} = {}\n  order   {}", walk.generator, walk.order);
    let mut path = walk.start.j().to_string();
    for (number, step) in (1..).zip(&walk.steps) {
        let (kernel, curve, j) = (step.kernel, step.curve, step.curve.j());
        lines += &format!("\n  step {number:<2} divides by {kernel}\n          {curve}, j = {j}");
        path += &format!(" → {j}");
    }
    format!("{lines}\n  walk    {path}")
}

/// A table for each graph, if they are small.
fn adjacency(graphs: &[Graph; 2]) -> impl Iterator<Item = String> {
    graphs.iter().filter(|graph| graph.vertices.len() <= MOST_LISTED_VERTICES).map(|graph| {
        let head =
            ["supersingular j".into(), format!("its {}-isogenies lead to", graph.degree as u32)];
        let rows =
            graph.vertices.iter().enumerate().map(|(v, j)| [j.to_string(), graph.neighbours(v)]);
        columns([head].into_iter().chain(rows))
    })
}

/// Side by side if they fit, or else one below another if they fit that way.
fn triangles(strategies: &Strategies) -> Vec<String> {
    let width = 4 * strategies.steps - 3;
    if width + 2 > WIDTH {
        return vec![prose(
            "These triangles are too wide for a terminal; the HTML page draws them.",
        )];
    }
    let pictures = strategies.all.each_ref().map(|strategy| {
        let lines = [strategy.name.into()].into_iter().chain(strategy.to_lines());
        Vec::from_iter(lines.map(|line| format!("{line:^0$}", width.max(strategy.name.len()))))
    });
    if 3 * width + 4 > WIDTH {
        return pictures.map(|lines| columns(lines.into_iter().map(|line| [line]))).into();
    }
    let row = |row: usize| pictures.each_ref().map(|lines| lines[row].as_str()).join("  ");
    vec![Vec::from_iter((0..pictures[0].len()).map(|i| row(i).trim_end().to_owned())).join("\n")]
}

fn table(strategies: &Strategies) -> String {
    let head = ["strategy", "multiplications", "pushes", "cost"].map(String::from);
    let rows = strategies.all.iter().map(|strategy| {
        let [multiplications, pushes] =
            [strategy.multiplications, strategy.pushes].map(|n| n.to_string());
        [strategy.name.into(), multiplications, pushes, strategy.rounded_cost().to_string()]
    });
    let list = format!("The optimal strategy, as SIKE lists it: {:?}", strategies.all[2].splits);
    format!("{}\n\n{}", columns([head].into_iter().chain(rows)), prose(&list))
}

fn columns<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = Vec::from_iter(rows);
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let lines = rows.iter().map(|row| {
        let cells =
            row.iter().enumerate().map(|(column, cell)| format!("  {cell:0$} ", width(column)));
        String::from_iter(cells).trim_end().to_owned()
    });
    Vec::from_iter(lines).join("\n")
}

fn heading(title: &str, rule: char) -> String {
    format!("{title}\n{}", rule.to_string().repeat(title.len()))
}

fn prose(text: &str) -> String {
    textwrap::fill(text, Options::new(WIDTH).word_splitter(WordSplitter::NoHyphenation))
}
