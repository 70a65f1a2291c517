//! The walk-through as one HTML file, with nothing to fetch.

mod slots;

use slots::Slots;

use crate::drawing::Drawing;
use crate::{Curve, Degree, Exchange, Graph, Lesson, PublicKey, Setup, Strategy, Walk, account};

impl Lesson {
    /// The page. Its script only swaps in other secrets' results, so it also reads without one.
    pub fn to_html(&self) -> String {
        let Exchange { setup, secrets, .. } = &self.exchange;
        let graphs = setup.parties.map(|party| Graph::new(setup.prime, party.degree));
        let whole = [Degree::Two, Degree::Three].map(|degree| Graph::new(self.graph_prime, degree));
        let runs = Runs::new(setup, &graphs);
        let mut slots = Slots::new(setup.parties.map(|party| party.order), *secrets);
        let both = |part: &mut dyn FnMut(usize) -> String| part(0) + &part(1);
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            prime = setup.prime,
            warning = account::WARNING,
            parameters = subscripts(&account::parameters(setup)),
            start = format_args!("{}, &ensp;{}", math(setup.curve), j_invariant(setup.curve.j())),
            points = both(&mut |side| points(setup, side)),
            controls = both(&mut |side| control(setup, side, secrets[side])),
            first_prose = subscripts(account::FIRST_WALK),
            first_walks = both(&mut |side| runs.first_card(&mut slots, side)),
            second_prose = subscripts(account::SECOND_WALK),
            second_walks = both(&mut |side| runs.second_card(&mut slots, side)),
            results = both(&mut |side| runs.result(&mut slots, side)),
            graph_prime = self.graph_prime,
            graph_prose = account::graphs(&whole),
            graphs = both(&mut |side| graph_card(&whole[side])),
            strategy_prose = account::strategies(&self.strategies),
            triangles = self.strategies.all.each_ref().map(triangle).concat(),
            splits = format_args!("{:?}", self.strategies.all[2].splits),
            account = account::BREAK.map(|paragraph| format!("<p>{paragraph}</p>\n")).concat(),
            data = slots.to_json(),
        )
    }
}

/// The exchange for every choice of secrets.
struct Runs<'a> {
    setup: &'a Setup,
    drawings: [Drawing<'a>; 2],
    keys: [Vec<PublicKey>; 2],
}

impl<'a> Runs<'a> {
    fn new(setup: &'a Setup, graphs: &'a [Graph; 2]) -> Self {
        let keys = [0, 1].map(|side| {
            (0..setup.parties[side].order).map(|secret| setup.public_key(side, secret)).collect()
        });
        Self { setup, drawings: graphs.each_ref().map(Drawing::new), keys }
    }

    fn key(&self, side: usize, secrets: [u32; 2]) -> &PublicKey {
        &self.keys[side][secrets[side] as usize]
    }

    fn shared(&self, side: usize, secrets: [u32; 2]) -> Walk {
        self.setup.shared(side, secrets[side], self.key(1 - side, secrets))
    }

    fn first_card(&self, slots: &mut Slots, side: usize) -> String {
        let party = &self.setup.parties[side];
        let (own, other) = (party.letter(), self.setup.parties[1 - side].letter());
        let walk = |secrets| &self.key(side, secrets).walk;
        let overlay = slots.element("g", "walk", &[side], |s| self.overlay(side, walk(s)));
        let steps = slots.element("div", "steps", &[side], |secrets| {
            let mut parts = steps(&account::generator(party, None, secrets[side]), walk(secrets));
            let note = account::short_walk(party, walk(secrets));
            parts.extend(note.map(|note| format!("<p class=note>{note}</p>")));
            parts
        });
        let sent = slots.element("div", "sent", &[side], |secrets| {
            let [p, q] = self.key(side, secrets).images.map(math);
            vec![subscripts(&format!(
                "<h4>{} sends</h4><p>E_{own}: {}<br>φ_{own}(P_{other}) = {p}<br>φ_{own}(Q_{other}) = {q}</p>",
                party.name,
                math(equation(walk(secrets).end())),
            ))]
        });
        self.card(side, "0", &overlay, &(steps + &sent))
    }

    fn second_card(&self, slots: &mut Slots, side: usize) -> String {
        let [party, peer] = [side, 1 - side].map(|side| &self.setup.parties[side]);
        let overlay =
            slots.element("g", "walk", &[0, 1], |s| self.overlay(side, &self.shared(side, s)));
        let steps = slots.element("div", "steps", &[0, 1], |secrets| {
            steps(
                &account::generator(party, Some(peer), secrets[side]),
                &self.shared(side, secrets),
            )
        });
        self.card(side, peer.letter(), &overlay, &steps)
    }

    fn result(&self, slots: &mut Slots, side: usize) -> String {
        let name = self.setup.parties[side].name;
        let j = slots.element("output", "shared", &[0, 1], |secrets| {
            vec![format!("j = {}", self.shared(side, secrets).end().j())]
        });
        format!("<p class=\"{name}\">{name} has {j}</p>")
    }

    fn card(&self, side: usize, start: &str, overlay: &str, below: &str) -> String {
        let party = &self.setup.parties[side];
        format!(
            "<div class=\"card {name}\"><h3>{name} <small>from E<sub>{start}</sub>, on the {}-isogeny \
             graph</small></h3>{}{below}</div>\n",
            party.degree as u32,
            self.drawings[side].element(overlay),
            name = party.name,
        )
    }

    fn overlay(&self, side: usize, walk: &Walk) -> Vec<String> {
        let (drawing, mut from) = (&self.drawings[side], walk.start.j());
        let mut parts = vec![drawing.ring(from, "start"), drawing.ring(walk.end().j(), "end")];
        for (number, step) in (1..).zip(&walk.steps) {
            parts.push(drawing.step(from, step.curve.j(), number));
            from = step.curve.j();
        }
        parts
    }
}

fn steps(formula: &str, walk: &Walk) -> Vec<String> {
    let mut parts = vec![
        format!("<p>The kernel's generator is <span class=math>{}</span> = ", subscripts(formula)),
        math(walk.generator),
        format!(", of order {}.</p><ol>", walk.order),
    ];
    for step in &walk.steps {
        parts.push(format!(
            "<li><small>divide by {}</small> <span>{}</span> ",
            step.kernel,
            equation(step.curve)
        ));
        parts.push(j_invariant(step.curve.j()));
    }
    parts.push("</ol>".into());
    parts
}

fn points(setup: &Setup, side: usize) -> String {
    let party = &setup.parties[side];
    let (name, own, [p, q]) = (party.name, party.letter(), party.points.map(math));
    subscripts(&format!(
        "<div class=\"card {name}\"><h3>{name} <small>points of order {}</small></h3>\
         <p>P_{own} = {p}<br>Q_{own} = {q}</p></div>\n",
        party.order
    ))
}

fn control(setup: &Setup, side: usize, secret: u32) -> String {
    let (name, most) = (setup.parties[side].name, setup.parties[side].order - 1);
    let range =
        format!("min=\"0\" max=\"{most}\" value=\"{secret}\" autocomplete=\"off\" disabled");
    format!(
        "<div class=\"secret {name}\"><label for=\"{name}\">{name}'s secret <small>0 to {most}</small></label>\
         <input id=\"{name}\" type=\"number\" required {range}>\
         <input type=\"range\" aria-label=\"{name}'s secret, as a slider\" {range}></div>\n"
    )
}

fn graph_card(graph: &Graph) -> String {
    format!(
        "<figure class=\"card whole\"><h3>The {}-isogeny graph</h3>{}\
         <figcaption aria-live=\"polite\">Choose a vertex to see its j-invariant.</figcaption></figure>\n",
        graph.degree as u32,
        Drawing::new(graph).element("")
    )
}

fn triangle(strategy: &Strategy) -> String {
    format!(
        "<figure class=\"card\"><h3>{}</h3>{}<figcaption><span class=\"multiply\">{}</span>, \
         <span class=\"push\">{} {}</span><br><b>cost {}</b></figcaption></figure>\n",
        strategy.name,
        strategy.to_svg(),
        account::counted(strategy.multiplications, "multiplication"),
        strategy.pushes,
        if strategy.pushes == 1 { "push" } else { "pushes" },
        strategy.rounded_cost(),
    )
}

fn math(value: impl std::fmt::Display) -> String {
    format!("<span class=math>{value}</span>")
}

/// A phone breaks the line before a last term in brackets, and not inside it.
fn equation(curve: Curve) -> String {
    let text = curve.to_string();
    match text.rsplit_once(" + (") {
        Some((head, last)) if last.ends_with(')') => {
            format!("{head} {}", math(format_args!("+ ({last}")))
        }
        _ => text,
    }
}

fn j_invariant(j: crate::Fp2) -> String {
    format!("<b class=j>j = {j}</b>")
}

fn subscripts(text: &str) -> String {
    ["0", "A", "B"].iter().fold(text.into(), |text, index| {
        text.replace(&format!("_{index}"), &format!("<sub>{index}</sub>"))
    })
}
