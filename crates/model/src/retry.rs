//! Retries with back-off, and fewer requests at once while a provider says that there are too many.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use tokio::sync::Semaphore;

use super::Fault;

pub const DEFAULT_RETRIES: u32 = 7;
const FIRST_DELAY: Duration = Duration::from_millis(250);
const LONGEST_DELAY: Duration = Duration::from_secs(60);
/// A provider that asks for a longer pause has in effect run out of quota.
const LONGEST_PAUSE: Duration = Duration::from_secs(900);
const SUCCESSES_PER_SLOT: usize = 4;

pub struct Throttle {
    slots: Semaphore,
    most_slots: usize,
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

    pub async fn run<T, F: Future<Output = Result<T, Fault>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Result<T, Fault> {
        let mut tries = 0;
        loop {
            let slot = self
                .slots
                .acquire()
                .await
                .expect("the semaphore is never closed");
            let outcome = attempt().await;
            tries += 1;
            self.has_connected
                .fetch_or(!matches!(outcome, Err(Fault::Unreachable(_))), Relaxed);
            let withholds = matches!(
                outcome,
                Err(Fault::Passing {
                    is_rate_limit: true,
                    ..
                })
            ) && self
                .withheld
                .fetch_update(Relaxed, Relaxed, |count| {
                    Some(count + 1).filter(|&count| count < self.most_slots)
                })
                .is_ok();
            if withholds {
                slot.forget()
            } else {
                drop(slot)
            }
            let asked_for = match outcome {
                Ok(value) => {
                    self.note_success();
                    return Ok(value);
                }
                // A server that was never there is a wrong address, not a passing fault.
                Err(Fault::Unreachable(message))
                    if tries > self.retries || (tries > 1 && !self.has_connected.load(Relaxed)) =>
                {
                    return Err(Fault::Fatal(message));
                }
                Err(Fault::Passing {
                    message,
                    retry_after: Some(pause),
                    ..
                }) if pause > LONGEST_PAUSE => {
                    return Err(Fault::Fatal(format!(
                        "{message} (the provider asks for a pause of {} minutes)",
                        pause.as_secs() / 60
                    )));
                }
                Err(Fault::Passing { message, .. }) if tries > self.retries => {
                    return Err(Fault::Rejected(format!("{message} (tried {tries} times)")));
                }
                Err(Fault::Passing { retry_after, .. }) => retry_after,
                Err(Fault::Unreachable(_)) => None,
                Err(fault) => return Err(fault),
            };
            let jitter = f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX);
            let back_off = || {
                FIRST_DELAY
                    .saturating_mul(1 << (tries - 1).min(16))
                    .min(LONGEST_DELAY)
                    .mul_f64(0.5 + jitter / 2.0)
            };
            tokio::time::sleep(
                asked_for.map_or_else(back_off, |pause| pause.mul_f64(1.0 + jitter / 10.0)),
            )
            .await;
        }
    }

    fn note_success(&self) {
        let earns_slot =
            (self.successes.fetch_add(1, Relaxed) + 1).is_multiple_of(SUCCESSES_PER_SLOT);
        if earns_slot
            && self
                .withheld
                .fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1))
                .is_ok()
        {
            self.slots.add_permits(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn rate_limits_take_slots_away_and_successes_give_them_back() {
        let throttle = Throttle::new(4, 5);
        let limited = || async {
            Err::<(), _>(Fault::Passing {
                message: "429".into(),
                retry_after: Some(Duration::ZERO),
                is_rate_limit: true,
            })
        };
        assert!(matches!(
            throttle.run(limited).await,
            Err(Fault::Rejected(_))
        ));
        assert_eq!(throttle.slots.available_permits(), 1);
        for _ in 0..40 {
            throttle.run(|| async { Ok(()) }).await.unwrap();
        }
        assert_eq!(throttle.slots.available_permits(), 4);
    }
}
