//! The fuzz targets, and the command line's parsers under the paths by which they know each other.
#![allow(dead_code, unused_imports, reason = "only the parsers of the command line's modules are called")]

pub mod targets;

#[path = "../../crates/cli/src/encoding.rs"]
mod encoding;
#[path = "../../crates/cli/src/escape.rs"]
mod escape;
#[path = "../../crates/cli/src/group/links/frame.rs"]
mod frame;
#[path = "../../crates/cli/src/input.rs"]
mod input;
#[path = "../../crates/cli/src/kat.rs"]
mod kat;
#[path = "../../crates/cli/src/key_text.rs"]
mod key_text;
#[path = "../../crates/cli/src/output/mod.rs"]
mod output;
#[path = "../../crates/cli/src/raw.rs"]
mod raw;
#[path = "../../crates/cli/src/keys/rfc8410.rs"]
mod rfc8410;
#[path = "../../crates/cli/src/schemes.rs"]
mod schemes;
#[path = "../../crates/cli/src/system/mod.rs"]
mod system;
#[path = "../../crates/cli/src/usage.rs"]
mod usage;
#[path = "../../crates/cli/src/work.rs"]
mod work;

use usage::Usage;
