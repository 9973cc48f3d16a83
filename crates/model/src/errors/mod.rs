//! What a provider's error says: that the model refused, that the prompt did not fit, or neither.

pub mod diagnosis;
pub mod evidence;
pub mod excess;
#[cfg(test)]
mod tests;
