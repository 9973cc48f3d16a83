//! What to do when a request is too long. Our generous default must not be why a prompt fails.

use crate::apis::adapter::Adapter;
use crate::apis::call::Call;
use crate::errors::excess::Excess;
use crate::fault::Fault;
use crate::settings::Settings;

pub const FLAG: &str = "--max-output-tokens";
/// A reply that a lower limit cut would be cut by our guess or by the account, not by the model.
const LEAST_GUESS: u32 = 1_000;

pub enum Remedy {
    AskWith(Option<u32>),
    /// The prompt does not fit.
    Overflow,
    None(Fault),
}

pub fn remedy(excess: Excess, call: &Call, adapter: Adapter) -> Remedy {
    if excess.is_overflow(call.limit) {
        return Remedy::Overflow;
    }
    if let Some(flag) = flag_that_set_the_limit(call.settings) {
        return Remedy::None(Fault::Rejected(excess.advice(flag, call.limit)));
    }
    let room = excess.room(call.limit);
    let is_enough = |room: u32| excess.is_context || room >= LEAST_GUESS;
    match (call.limit, room) {
        (_, Some(room)) if !is_enough(room) => Remedy::None(Fault::Rejected(excess.message)),
        // A count that keeps rising is only an estimate, so the limit is lowered to it once.
        (Some(limit), Some(room)) if room < limit && call.has_first_limit() => {
            Remedy::AskWith(Some(room))
        }
        (Some(_), _) if !adapter.needs_limit() => Remedy::AskWith(None),
        (Some(limit @ 2..), _) if is_enough(limit / 2) => Remedy::AskWith(Some(limit / 2)),
        // No limit was sent, so none can be to blame.
        (None, None) if excess.is_context => Remedy::Overflow,
        _ => Remedy::None(Fault::Rejected(excess.advice(FLAG, call.limit))),
    }
}

fn flag_that_set_the_limit(settings: &Settings) -> Option<&'static str> {
    match settings.limit_in_extra_body() {
        Some(_) => Some("the limit in --extra-body"),
        None => settings.max_output_tokens.map(|_| FLAG),
    }
}
