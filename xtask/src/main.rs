//! Checks of isokex that need outside tools or take long.

fn main() {}
