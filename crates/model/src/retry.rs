//! Retries with back-off, and fewer requests at once while a provider says that there are too many.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use tokio::sync::Semaphore;

use crate::fault::Fault;

const FIRST_DELAY: Duration = Duration::from_millis(250);
const LONGEST_DELAY: Duration = Duration::from_secs(60);
/// Keeps the factor of the delay from overflowing.
const MOST_DOUBLINGS: u32 = 16;
/// A provider that asks for a longer pause has in effect run out of quota.
const LONGEST_PAUSE: Duration = Duration::from_secs(900);
const SUCCESSES_PER_SLOT: usize = 4;

pub struct Throttle {
    slots: Semaphore,
    most_slots: usize,
    /// Slots that rate limits have taken away.
    withheld: AtomicUsize,
    successes: AtomicUsize,
    has_connected: AtomicBool,
    retries: u32,
}

impl Throttle {
    pub fn new(slots: usize, retries: u32) -> Self {
        Self {
            slots: Semaphore::new(slots),
            most_slots: slots,
            withheld: 0.into(),
            successes: 0.into(),
            has_connected: false.into(),
            retries,
        }
    }

    pub async fn run<T, F>(&self, attempt: impl Fn() -> F) -> Result<T, Fault>
    where
        F: Future<Output = Result<T, Fault>>,
    {
        let mut tries = 0;
        loop {
            tries += 1;
            match self.run_in_slot(&attempt).await {
                Ok(value) => {
                    self.note_success();
                    return Ok(value);
                }
                Err(fault) => tokio::time::sleep(self.pause_after(fault, tries)?).await,
            }
        }
    }

    async fn run_in_slot<T, F>(&self, attempt: impl Fn() -> F) -> Result<T, Fault>
    where
        F: Future<Output = Result<T, Fault>>,
    {
        let slot = self.slots.acquire().await;
        let slot = slot.expect("the semaphore is never closed");
        let outcome = attempt().await;
        if !matches!(outcome, Err(Fault::Unreachable(_))) {
            self.has_connected.store(true, Relaxed);
        }
        if outcome.as_ref().is_err_and(Fault::is_rate_limit) && self.withhold_slot() {
            slot.forget();
        }
        outcome
    }

    /// How long to wait before the next try, or the fault to give up with.
    fn pause_after(&self, fault: Fault, tries: u32) -> Result<Duration, Fault> {
        let was_last_try = tries > self.retries;
        match fault {
            Fault::Unreachable(message) => {
                // A server that was never there is a wrong address, not a passing fault.
                let was_never_there = tries > 1 && !self.has_connected.load(Relaxed);
                if was_last_try || was_never_there {
                    return Err(Fault::Fatal(message));
                }
                Ok(back_off(tries))
            }
            Fault::Passing {
                message,
                retry_after,
                ..
            } => match retry_after {
                Some(pause) if pause > LONGEST_PAUSE => Err(Fault::Fatal(format!(
                    "{message} (the provider asks for a pause of {} minutes)",
                    pause.as_secs() / 60
                ))),
                _ if was_last_try => {
                    Err(Fault::Rejected(format!("{message} (tried {tries} times)")))
                }
                Some(pause) => Ok(pause.mul_f64(1.0 + jitter() / 10.0)),
                None => Ok(back_off(tries)),
            },
            Fault::Rejected(_) | Fault::Fatal(_) | Fault::OverBudget => Err(fault),
        }
    }

    /// Fails for the last slot, which always stays.
    fn withhold_slot(&self) -> bool {
        let one_more = |count: usize| Some(count + 1).filter(|&count| count < self.most_slots);
        let update = self.withheld.fetch_update(Relaxed, Relaxed, one_more);
        update.is_ok()
    }

    fn note_success(&self) {
        let successes = self.successes.fetch_add(1, Relaxed) + 1;
        if successes.is_multiple_of(SUCCESSES_PER_SLOT) {
            self.give_slot_back();
        }
    }

    fn give_slot_back(&self) {
        let one_fewer = |count: usize| count.checked_sub(1);
        let update = self.withheld.fetch_update(Relaxed, Relaxed, one_fewer);
        if update.is_ok() {
            self.slots.add_permits(1);
        }
    }
}

fn back_off(tries: u32) -> Duration {
    let doublings = (tries - 1).min(MOST_DOUBLINGS);
    let delay = FIRST_DELAY.saturating_mul(1 << doublings);
    delay.min(LONGEST_DELAY).mul_f64(0.5 + jitter() / 2.0)
}

/// From 0 to 1, so that requests which failed together do not return together.
fn jitter() -> f64 {
    f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn rate_limited() -> Result<(), Fault> {
        Err(Fault::Passing {
            message: "429".into(),
            retry_after: Some(Duration::ZERO),
            is_rate_limit: true,
        })
    }

    #[tokio::test]
    async fn rate_limits_take_slots_away_and_successes_give_them_back() {
        let throttle = Throttle::new(4, 5);
        let outcome = throttle.run(rate_limited).await;
        assert!(matches!(outcome, Err(Fault::Rejected(_))));
        assert_eq!(throttle.slots.available_permits(), 1);
        for _ in 0..40 {
            throttle.run(|| async { Ok(()) }).await.unwrap();
        }
        assert_eq!(throttle.slots.available_permits(), 4);
    }
}
