//! From a formula to a straight run of words: trace, schedule, allocate registers.
//!
//! A block begins with nothing in flight and ends so, and passes values on in fixed registers.

mod schedule;
mod trace;

use std::cell::RefCell;

use self::schedule::{Task, latency};
pub(crate) use self::trace::{FLAG, Tracer, Value};
use self::trace::{Graph, Node};
use crate::Config;
use crate::config::ADDER_LATENCY;
use crate::isa::{Op, Register, Word};
use crate::registers::{BASE, FIRST_TEMPORARY, INVERSE, ZERO};

/// A scheduled formula.
pub(crate) struct Block {
    config: Config,
    nodes: Vec<Node>,
    /// The register of each node that is an output.
    homes: Vec<Option<Register>>,
    issues: Vec<u32>,
    /// With the return, but without inversions.
    pub(crate) cycles: u32,
}

impl Block {
    /// Results go straight to their registers, unless the old value there is read too late for that.
    /// Such a result is copied at the end instead.
    pub(crate) fn new(config: Config, formula: impl FnOnce(Tracer<'_>)) -> Self {
        let graph = RefCell::default();
        formula(Tracer(&graph));
        let (graph, mut copied) = (graph.into_inner(), Vec::new());
        loop {
            let block = Self::schedule(config, &graph, &copied);
            let Some(register) = block.overwritten_early() else { return block };
            assert!(!copied.contains(&register), "a block does not permute registers");
            copied.push(register);
        }
    }

    /// The block as a routine, given the address of the one that inverts.
    pub(crate) fn words(&self, invert: Option<u16>) -> Vec<Word> {
        let mut order: Vec<_> = (0..self.nodes.len()).collect();
        order.sort_by_key(|&index| self.issues[index]);
        let registers = self.allocate(&order);
        let mut words = Vec::new();
        for (position, &index) in order.iter().enumerate() {
            let Node { op, operands, inverts } = self.nodes[index];
            let [mut a, b] = operands.map(|operand| match operand {
                Value::In(register) => register,
                Value::Node(source) => registers[source],
            });
            if inverts {
                let wait = ADDER_LATENCY as u8 - 1;
                words.push(Word::Field { op: Op::Add, to: BASE, a, b: ZERO, wait });
                words.push(Word::Call { target: invert.expect("inversion comes first"), times: 1 });
                a = INVERSE;
            }
            // The return takes the block's last cycle.
            let next = order.get(position + 1).map_or(self.cycles - 1, |&next| self.issues[next]);
            let wait = u8::try_from(next - self.issues[index] - 1).expect("latencies are short");
            words.push(Word::Field { op, to: registers[index], a, b, wait });
        }
        words.push(Word::Return);
        words
    }

    fn schedule(config: Config, graph: &Graph, copied: &[Register]) -> Self {
        let (mut nodes, mut homes) = (graph.nodes.clone(), vec![None; graph.nodes.len()]);
        for &(register, value) in &graph.outputs {
            match value {
                Value::In(source) if source == register => {}
                Value::Node(index) if homes[index].is_none() && !copied.contains(&register) => {
                    homes[index] = Some(register);
                }
                _ => {
                    nodes.push(Node::copy(value));
                    homes.push(Some(register));
                }
            }
        }
        let tasks: Vec<_> = (0..nodes.len())
            .map(|index| {
                let (node, home) =
                    (nodes[index], homes[index].filter(|_| index >= graph.nodes.len()));
                // An inversion takes over the whole machine, and a copy waits for the old value's readers.
                let must_precede = |earlier: &Node| {
                    let reads_home = home.is_some_and(|r| earlier.operands.contains(&Value::In(r)));
                    node.inverts || earlier.inverts || reads_home
                };
                let barriers = (0..index).filter(|&earlier| must_precede(&nodes[earlier]));
                Task { op: node.op, after: node.sources().chain(barriers).collect() }
            })
            .collect();
        let issues = schedule::schedule(config, &tasks);
        Self { config, nodes, homes, cycles: schedule::end(config, &tasks, &issues), issues }
    }

    fn overwritten_early(&self) -> Option<Register> {
        (0..self.nodes.len()).find_map(|index| {
            self.homes[index].filter(|&r| self.last_read(Value::In(r)) >= self.written(index))
        })
    }

    /// Gives each temporary the lowest register whose last reader is issued before it is written.
    fn allocate(&self, order: &[usize]) -> Vec<Register> {
        let (mut registers, mut needed_until) = (vec![ZERO; self.nodes.len()], Vec::new());
        for &index in order {
            registers[index] = self.homes[index].unwrap_or_else(|| {
                let written = self.written(index);
                let free = needed_until.iter().position(|&until| until < written);
                let slot = free.unwrap_or(needed_until.len());
                needed_until.resize(needed_until.len().max(slot + 1), 0);
                needed_until[slot] = written.max(self.last_read(Value::Node(index)));
                let register = usize::from(FIRST_TEMPORARY) + slot;
                register.try_into().expect("the register file is large enough")
            });
        }
        registers
    }

    /// The cycle in which a node's result is written. No word may read its register in that cycle.
    fn written(&self, index: usize) -> u32 {
        self.issues[index] + latency(self.config, self.nodes[index].op) - 1
    }

    fn last_read(&self, value: Value) -> u32 {
        let issued = self.nodes.iter().zip(&self.issues);
        issued
            .filter(|(node, _)| node.operands.contains(&value))
            .map(|(_, &c)| c)
            .max()
            .unwrap_or(0)
    }
}
