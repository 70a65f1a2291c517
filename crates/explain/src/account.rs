//! The prose that the terminal and the page share. `P_A` is P with the subscript A.

use crate::{Field, Graph, Party, Setup, Strategies, Walk};

pub(crate) const WARNING: &str = "SIDH was broken in 2022. It is shown here because it is the \
    plainest way to see isogenies at work, and it must not protect anything.";

pub(crate) const FIRST_WALK: &str = "An isogeny is a map between curves that respects their groups. \
    It is fixed by its kernel, the points that it sends to zero, and its degree is their number. Each \
    party picks a secret s, and divides E_0 by the kernel that P + [s]Q generates. Vélu's formulas \
    compute this isogeny φ in steps, of degree 2 for Alice and 3 for Bob, and each step is an edge of a \
    graph whose vertices are j-invariants. The public key is the last curve, and the images of the \
    other party's two points.";

pub(crate) const SECOND_WALK: &str = "Each party uses the same secret again, on the curve and the \
    two points that the other sent. Either way E_0 has then been divided by both kernels, so the two \
    walks end on curves with one j-invariant.";

pub(crate) const BREAK: [&str; 3] = [
    "Finding an isogeny between two given supersingular curves is still believed to be hard. But an \
     SIDH public key gives away more than a curve: the degree of the secret isogeny is known, and so \
     are its images of the other party's torsion points. The second walk cannot start without them.",
    "In 2022 Castryck and Decru saw that this is enough. By a theorem of Kani, an isogeny of known \
     degree is a part of an isogeny between products of curves, and the kernel of that larger isogeny \
     can be written down from the torsion images. Anyone can compute it, and read the secret off it. \
     They broke SIKEp434 on one core. Maino and Martindale, and then Robert, removed the need for a \
     special start curve. The attack takes polynomial time, so a larger prime is no remedy.",
    "CTIDH is not affected, because its public key is a curve and nothing else. It uses only curves \
     over Fp, on which a commutative group acts, so the two secrets commute without any points being \
     sent. The attack has no torsion images to start from, and the degree is secret too. The price of \
     commutativity is Kuperberg's subexponential quantum attack, which is why CTIDH's primes are \
     large and its strength against quantum computers is disputed.",
];

pub(crate) fn parameters(setup: &Setup) -> String {
    let (prime, [alice, bob]) = (setup.prime, setup.parties);
    format!(
        "The prime is p = {} = {prime}. Numbers have the form uw + v, with u and v modulo {prime} and \
         {}. The start curve E_0 is supersingular and has {}² points, among them two of order {} for \
         Alice and two of order {} for Bob. A curve's points form a group, in which [s]Q is Q added \
         up s times. The j-invariant of y² = x³ + ax + b is 6912a³ / (4a³ + 27b²), and curves that \
         share it count as the same.",
        prime.shape(),
        Field::new(prime).rule(),
        prime.exponent(),
        alice.order,
        bob.order,
    )
}

/// Why a walk is shorter than the others, if it is.
pub(crate) fn short_walk(party: &Party, walk: &Walk) -> Option<String> {
    (walk.order < party.order).then(|| {
        format!(
            "This kernel has order {}, not {}: these two points, from Azarderakhsh's talk, are not \
             a basis, so an odd secret gives a shorter walk. The exchange still agrees.",
            walk.order, party.order
        )
    })
}

pub(crate) fn graphs([two, three]: &[Graph; 2]) -> String {
    let prime = two.prime;
    format!(
        "For p = {prime}, with {}, the graph has {}, about p/12, of which {} in Fp. Each vertex has 3 \
         isogenies of degree 2 and 4 of degree 3, counting loops and repeats. Any vertex is within {} \
         of degree 2 from any other, or {} of degree 3. SIKEp434's graph is built in the same way and \
         has about 2⁴³⁰ vertices.",
        Field::new(prime).rule(),
        counted(two.vertices.len(), "supersingular j-invariant"),
        match two.vertices.iter().filter(|j| j.is_integer()).count() {
            1 => "1 lies".into(),
            count => format!("{count} lie"),
        },
        counted(two.diameter(), "step"),
        three.diameter(),
    )
}

pub(crate) fn strategies(strategies: &Strategies) -> String {
    format!(
        "A walk of {} of degree ℓ starts from one point R, at the top of a triangle, and needs a \
         point of order ℓ for each step: the bottom row. A move down to the left multiplies a point \
         by ℓ, and costs {}. A move down to the right pushes it through a step already found, and \
         costs {}. The two naive strategies take quadratic time. The optimal one saves points on the \
         way down.",
        counted(strategies.steps, "step"),
        strategies.costs.multiply,
        strategies.costs.push,
    )
}

/// Such as `1 step` or `2 steps`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The formula for the generator of a party's first or second kernel.
pub(crate) fn generator(party: &Party, peer: Option<&Party>, secret: u32) -> String {
    let own = party.letter();
    match peer.map(Party::letter) {
        None => format!("P_{own} + [{secret}]Q_{own}"),
        Some(peer) => format!("φ_{peer}(P_{own}) + [{secret}]φ_{peer}(Q_{own})"),
    }
}
