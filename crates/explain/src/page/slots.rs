//! The parts of the page that depend on the secrets.
//!
//! Each is computed here for every choice of secrets, so the page's script holds no arithmetic and
//! cannot disagree with the terminal. A value is a list of fragments, and walks that start alike share
//! their fragments.

use std::collections::HashMap;

use serde_json::json;

pub(super) struct Slots {
    /// How many secrets Alice and Bob have.
    ranges: [u32; 2],
    shown: [u32; 2],
    fragments: Vec<String>,
    indices: HashMap<String, usize>,
    /// For each slot, the step in its values for a step in each secret, and the values.
    slots: Vec<([u32; 2], Vec<Vec<usize>>)>,
}

impl Slots {
    pub(super) fn new(ranges: [u32; 2], shown: [u32; 2]) -> Self {
        Self { ranges, shown, fragments: Vec::new(), indices: HashMap::new(), slots: Vec::new() }
    }

    /// An element whose content follows the secrets of the `sides` named. The others are given as 0.
    pub(super) fn element(
        &mut self,
        tag: &str,
        class: &str,
        sides: &[usize],
        content: impl Fn([u32; 2]) -> Vec<String>,
    ) -> String {
        let [alices, bobs] =
            [0, 1].map(|side| if sides.contains(&side) { self.ranges[side] } else { 1 });
        let choices = (0..alices).flat_map(|alice| (0..bobs).map(move |bob| [alice, bob]));
        let values = choices
            .map(|secrets| content(secrets).into_iter().map(|part| self.index(part)).collect());
        let values = values.collect();
        self.slots.push(([bobs * u32::from(alices > 1), u32::from(bobs > 1)], values));
        let (slot, shown) = (self.slots.len() - 1, content(self.shown).concat());
        format!("<{tag} class=\"{class}\" data-slot=\"{slot}\">{shown}</{tag}>")
    }

    /// The fragments are ours, and none can end the script element that holds this.
    pub(super) fn to_json(&self) -> String {
        json!({ "fragments": self.fragments, "slots": self.slots }).to_string()
    }

    fn index(&mut self, fragment: String) -> usize {
        *self.indices.entry(fragment).or_insert_with_key(|fragment| {
            self.fragments.push(fragment.clone());
            self.fragments.len() - 1
        })
    }
}
