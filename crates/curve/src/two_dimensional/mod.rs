//! Differential addition chains for x(aP + bQ).

mod binary;
mod euclidean;

pub use binary::{Differences, MAX_BITS, binary_chain};
pub use euclidean::{Work, azarderakhsh_karabina_vartime, prac_vartime};
