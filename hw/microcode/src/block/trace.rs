//! A field that computes nothing, and records what it is asked to compute.

use std::cell::RefCell;

use isokex_curve::{Curve, Point};
use isokex_field::{Field, Term};

use crate::isa::{Op, Register};
use crate::registers::{CURVE, ONE, ZERO};

/// An element: what a register held when the block began, or the result of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    In(Register),
    Node(usize),
}

/// One operation. Its operands are earlier nodes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) op: Op,
    pub(super) operands: [Value; 2],
    /// The first operand goes through the inversion routine instead.
    pub(super) inverts: bool,
}

/// A block's nodes, and the values that it leaves in registers.
#[derive(Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) outputs: Vec<(Register, Value)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Tracer<'a>(pub(super) &'a RefCell<Graph>);

/// The mask that is the core's secret flag.
pub(crate) const FLAG: bool = true;

impl Tracer<'_> {
    /// Any operation on two registers.
    pub(crate) fn apply(self, op: Op, a: &Value, b: &Value) -> Value {
        self.0.borrow_mut().push(Node { op, operands: [*a, *b], inverts: false })
    }

    /// Leaves `value` in `register` when the block ends.
    pub(crate) fn set(self, register: Register, value: Value) {
        self.0.borrow_mut().outputs.push((register, value));
    }

    pub(crate) fn point(self, first: Register) -> Point<Value> {
        [first, first + 1].map(Value::In).into()
    }

    pub(crate) fn set_point(self, first: Register, point: &Point<Value>) {
        self.set(first, point.x);
        self.set(first + 1, point.z);
    }

    pub(crate) fn curve(self) -> Curve<Value> {
        let [a24_plus, a24_minus, four_c] = CURVE.map(Value::In);
        Curve { a24_plus, a24_minus, four_c }
    }

    pub(crate) fn set_curve(self, curve: &Curve<Value>) {
        for (register, value) in
            CURVE.into_iter().zip([curve.a24_plus, curve.a24_minus, curve.four_c])
        {
            self.set(register, value);
        }
    }
}

impl Field for Tracer<'_> {
    type Elem = Value;
    /// Whether the mask is [`FLAG`] or zero. A block sees one secret bit, so those are all its masks.
    type Mask = bool;
    isokex_field::unfused!();

    fn constant(self, value: u32) -> Value {
        match value {
            0 => Value::In(ZERO),
            1 => Value::In(ONE),
            _ if value % 2 == 1 => self.add(&self.constant(value - 1), &Value::In(ONE)),
            _ => {
                let half = &self.constant(value / 2);
                self.add(half, half)
            }
        }
    }

    fn add(self, a: &Value, b: &Value) -> Value {
        self.apply(Op::Add, a, b)
    }

    fn sub(self, a: &Value, b: &Value) -> Value {
        self.apply(Op::Sub, a, b)
    }

    fn round<const N: usize>(self, terms: [Term<'_, Value>; N]) -> [Value; N] {
        terms.map(Term::factors).map(|[a, b]| self.apply(Op::Multiply, a, b))
    }

    fn invert(self, a: &Value) -> Value {
        self.0.borrow_mut().push(Node { inverts: true, ..Node::copy(*a) })
    }

    fn swap(self, mask: bool, a: &mut Value, b: &mut Value) {
        if mask == FLAG {
            (*a, *b) = (self.apply(Op::Select, a, b), self.apply(Op::Select, b, a));
        }
    }
}

impl Graph {
    pub(super) fn push(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        Value::Node(self.nodes.len() - 1)
    }
}

impl Node {
    pub(super) fn copy(value: Value) -> Self {
        Self { op: Op::Add, operands: [value, Value::In(ZERO)], inverts: false }
    }

    /// The nodes that this one reads.
    pub(super) fn sources(&self) -> impl Iterator<Item = usize> {
        self.operands.into_iter().filter_map(|operand| match operand {
            Value::Node(index) => Some(index),
            Value::In(_) => None,
        })
    }
}
