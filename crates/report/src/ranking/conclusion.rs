//! What a ranking comes to, in plain words.

use super::strength::{Margin, Strength};
use crate::wording::{counted, dollars, listed};

#[derive(Clone)]
pub struct Conclusion {
    pub headline: String,
    pub reasons: Vec<String>,
}

pub struct Contender<'a> {
    pub name: &'a str,
    pub strength: &'a Strength,
    pub cost_per_pass: Option<f64>,
}

/// A contender, and the leader's margin over it.
struct Rival<'a> {
    contender: &'a Contender<'a>,
    margin: Margin,
}

impl Conclusion {
    /// `contenders` are in order, the best first. `None` for fewer than two.
    pub fn of(contenders: &[Contender]) -> Option<Self> {
        let (leader, others) = contenders.split_first()?;
        let rivals = others.iter().filter_map(|contender| {
            let margin = leader.strength.against(contender.strength)?;
            Some(Rival { contender, margin })
        });
        let (beaten, close): (Vec<Rival>, Vec<Rival>) = rivals.partition(Rival::is_beaten);
        let nearest = close.first().or(beaten.first())?;
        let mut reasons = vec![nearest.margin_in_words(leader)];
        reasons.extend(nearest.method_in_words(leader));
        reasons.extend(also_beaten(
            leader,
            &beaten[usize::from(close.is_empty())..],
        ));
        reasons.extend(on_cost(leader, &close, &beaten));
        Some(Self {
            headline: headline(leader, &close, contenders.len()),
            reasons,
        })
    }
}

fn names<'a>(rivals: &'a [Rival]) -> Vec<&'a str> {
    rivals.iter().map(|rival| rival.contender.name).collect()
}

fn headline(leader: &Contender, close: &[Rival], count: usize) -> String {
    match close {
        [] if count == 2 => format!("{} is the better of the two.", leader.name),
        [] => format!("{} is the best of the {count}.", leader.name),
        _ if close.iter().all(|rival| rival.margin.lead() > 0.0) => {
            format!(
                "{} leads, but there are too few tasks to tell it from {}.",
                leader.name,
                listed(&names(close))
            )
        }
        _ => {
            let group = [vec![leader.name], names(close)].concat();
            format!("There is no clear winner among {}.", listed(&group))
        }
    }
}

impl Rival<'_> {
    fn is_beaten(&self) -> bool {
        self.margin.is_real() && self.margin.lead() > 0.0
    }

    fn margin_in_words(&self, leader: &Contender) -> String {
        let margin = self.margin.in_words(leader.name, self.contender.name);
        if self.margin.is_real() {
            format!("{margin}. That is more than chance would explain.")
        } else {
            format!("{margin}. Chance could explain that; more tasks would narrow the interval.")
        }
    }

    fn method_in_words(&self, leader: &Contender) -> Option<String> {
        let gap = self.margin.gap()?;
        if gap.tasks == 0 {
            return Some("The two have mostly other tasks, so only their totals are compared. On the same tasks, a smaller gap would show.".to_owned());
        }
        let [wins, losses] = gap.flips;
        let mut words = format!(
            "Of the {} that both have, the first does better on {wins} and the second on {losses}.",
            counted(gap.tasks, "task")
        );
        let [own_low, _] = leader.strength.record()?.interval();
        let [_, other_high] = self.contender.strength.record()?.interval();
        if self.is_beaten() && own_low <= other_high {
            words += " Their own intervals overlap, for each also holds the luck of which tasks were drawn. Comparing task by task takes that luck out.";
        }
        Some(words)
    }
}

fn also_beaten(leader: &Contender, beaten: &[Rival]) -> Option<String> {
    let verb = if beaten.len() == 1 { "is" } else { "are" };
    let names = listed(&names(beaten));
    (!beaten.is_empty()).then(|| {
        format!(
            "{names} {verb} behind {} by more than chance would explain.",
            leader.name
        )
    })
}

/// Reaches are of other tasks, so what their passes cost says nothing.
fn on_cost(leader: &Contender, close: &[Rival], beaten: &[Rival]) -> Option<String> {
    leader.strength.record()?;
    let own = leader.cost_per_pass?;
    let rivals = if close.is_empty() { beaten } else { close };
    let priced = rivals
        .iter()
        .filter_map(|rival| Some((rival.contender.name, rival.contender.cost_per_pass?)));
    let (name, least) = priced.clone().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let costs = format!(
        "A pass costs {} with {} and {} with {name}",
        dollars(Some(own)),
        leader.name,
        dollars(Some(least))
    );
    let cheaper = if least < own { name } else { leader.name };
    let can_choose = priced.count() == rivals.len() && dollars(Some(least)) != dollars(Some(own));
    Some(match close {
        [_, ..] if can_choose => format!("{costs}. So on this evidence, choose {cheaper}."),
        [] if can_choose && least < own => {
            format!("{costs}, which is cheaper but fails more often.")
        }
        _ => format!("{costs}."),
    })
}
