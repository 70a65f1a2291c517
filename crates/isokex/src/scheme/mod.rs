//! What a scheme is: the traits that it implements, and the handle by which users name it.

pub(crate) mod definition;
mod handle;
pub(crate) mod hybrid;
mod properties;
#[cfg(test)]
mod tests;
pub(crate) mod traits;

pub use self::handle::Scheme;
pub use self::properties::{Kind, Protection, Side, Sizes, Status};
