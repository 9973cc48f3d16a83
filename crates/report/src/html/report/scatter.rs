//! Each run's figure against what one task costs.

use std::f64::consts::TAU;

use maud::{Markup, html};
use repobench_edit::reach::MAX_STEPS;

use super::roster::{Member, key};
use crate::wording::{dollars, listed};

const LEFT: f64 = 46.0;
const RIGHT: f64 = 372.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 226.0;
const BADGE_RADIUS: f64 = 9.0;
/// Costs that differ by more than this factor get a logarithmic axis.
const MOST_LINEAR_SPREAD: f64 = 20.0;
/// Keeps the axis readable when every run was free.
const LEAST_AXIS_DOLLARS: f64 = 4e-6;

type Point = [f64; 2];

struct Axis {
    ticks: Vec<f64>,
    is_logarithmic: bool,
}

impl Axis {
    fn of_costs(costs: &[f64]) -> Self {
        let least = costs.iter().copied().fold(f64::MAX, f64::min);
        let most = costs.iter().copied().fold(LEAST_AXIS_DOLLARS, f64::max);
        if least > 0.0 && most > MOST_LINEAR_SPREAD * least {
            let powers = least.log10().floor() as i32..=most.log10().ceil() as i32;
            return Self {
                ticks: powers.map(|power| 10f64.powi(power)).collect(),
                is_logarithmic: true,
            };
        }
        let magnitude = 10f64.powf((most / 4.0).log10().floor());
        let steps = [1.0, 2.0, 5.0, 10.0].map(|step| step * magnitude);
        let step = steps
            .into_iter()
            .find(|step| 4.0 * step >= most)
            .unwrap_or(most);
        Self::even(step)
    }

    fn even(step: f64) -> Self {
        Self {
            ticks: (0..=4).map(|count| step * f64::from(count)).collect(),
            is_logarithmic: false,
        }
    }

    fn of_steps() -> Self {
        let rungs = (0..=MAX_STEPS.ilog2()).step_by(2);
        Self {
            ticks: rungs.map(|rung| f64::from(1 << rung)).collect(),
            is_logarithmic: true,
        }
    }

    /// From 0 to 1.
    fn share(&self, value: f64) -> f64 {
        let scaled = |value: f64| {
            if self.is_logarithmic {
                value.ln()
            } else {
                value
            }
        };
        let [first, last] = [self.ticks[0], self.ticks[self.ticks.len() - 1]].map(scaled);
        ((scaled(value) - first) / (last - first)).clamp(0.0, 1.0)
    }

    fn x(&self, value: f64) -> f64 {
        (LEFT + (RIGHT - LEFT) * self.share(value)).round()
    }

    fn y(&self, value: f64) -> f64 {
        (BOTTOM - (BOTTOM - TOP) * self.share(value)).round()
    }
}

struct Dot<'a> {
    member: &'a Member<'a>,
    cost: f64,
    figure: f64,
    interval: [f64; 2],
}

impl<'a> Dot<'a> {
    fn of(member: &'a Member<'a>) -> Option<Self> {
        let summary = member.summary;
        let (figure, interval) = match summary.overall_reach() {
            Some(reach) => {
                let [low, high] = reach.interval();
                (
                    reach.figure(),
                    [low.unwrap_or(1.0), high.unwrap_or(MAX_STEPS.into())],
                )
            }
            None => (summary.score?, summary.score_interval()?),
        };
        Some(Self {
            member,
            cost: summary.cost_of_task()?,
            figure,
            interval,
        })
    }
}

pub fn cost_chart(members: &[&Member], figure: &str) -> Markup {
    let dots = Vec::from_iter(members.iter().filter_map(|member| Dot::of(member)));
    let unpriced = members
        .iter()
        .filter(|member| member.summary.cost.is_none());
    let unpriced = Vec::from_iter(unpriced.map(|member| member.summary.name.as_str()));
    let has_reach = members
        .iter()
        .any(|member| member.summary.reach().is_some());
    let upward = if has_reach {
        Axis::of_steps()
    } else {
        Axis::even(25.0)
    };
    html! {
        @if !dots.is_empty() {
            section.card {
                h3 { "The " (figure) " against the cost of one task" }
                (chart(&dots, &upward, figure))
                (key(&Vec::from_iter(dots.iter().map(|dot| dot.member))))
                p.note {
                    "Up and to the left is better. A vertical line is a 95% interval."
                    @if !unpriced.is_empty() { " Left out for want of a known cost: " (listed(&unpriced)) "." }
                }
            }
        }
    }
}

fn chart(dots: &[Dot], upward: &Axis, figure: &str) -> Markup {
    let across = Axis::of_costs(&Vec::from_iter(dots.iter().map(|dot| dot.cost)));
    let points = Vec::from_iter(
        dots.iter()
            .map(|dot| [across.x(dot.cost), upward.y(dot.figure)]),
    );
    html! {
        svg.chart viewBox="0 0 400 266" role="img" aria-label={ "The " (figure) " against the cost of one task" } {
            @for tick in &upward.ticks {
                line x1=(LEFT) x2=(RIGHT) y1=(upward.y(*tick)) y2=(upward.y(*tick)) {}
                text x=(LEFT - 8.0) y=(upward.y(*tick)) dy="4" text-anchor="end" { (tick) }
            }
            @for tick in &across.ticks {
                text x=(across.x(*tick)) y="244" text-anchor="middle" { (tick_text(*tick)) }
            }
            text x="209" y="261" text-anchor="middle" {
                "US dollars a task" @if across.is_logarithmic { ", on a logarithmic scale" }
            }
            @for ((dot, point), badge) in dots.iter().zip(&points).zip(badge_places(&points)) {
                (plotted(dot, *point, badge, upward))
            }
        }
    }
}

fn tick_text(cost: f64) -> String {
    let text = format!("${cost:.7}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn plotted(dot: &Dot, [x, y]: Point, [badge_x, badge_y]: Point, upward: &Axis) -> Markup {
    let [low, high] = dot.interval.map(|end| upward.y(end));
    let summary = dot.member.summary;
    html! {
        g class={ "series " (dot.member.colour_class()) } {
            title { (summary.name) ": " (summary.figure_text()) " at " (dollars(Some(dot.cost))) " a task" }
            polyline points={ (x) "," (low) " " (x) "," (high) } {}
            polyline.thin points={ (x) "," (y) " " (badge_x) "," (badge_y) } {}
            circle cx=(x) cy=(y) r="3.5" {}
            circle.label cx=(badge_x) cy=(badge_y) r=(BADGE_RADIUS) {}
            text.letter x=(badge_x) y=(badge_y) dy="4" text-anchor="middle" { (dot.member.letter) }
        }
    }
}

/// For each point, the nearest place at which its letter covers no point and no other letter.
fn badge_places(points: &[Point]) -> Vec<Point> {
    let mut places: Vec<Point> = Vec::new();
    for point in points {
        let is_clear_of = |others: &[Point], [x, y]: Point, room: f64| {
            others
                .iter()
                .all(|[other_x, other_y]| (x - other_x).hypot(y - other_y) > room)
        };
        let is_free = |place: &Point| {
            (LEFT + BADGE_RADIUS..=RIGHT + BADGE_RADIUS).contains(&place[0])
                && (BADGE_RADIUS..=BOTTOM - BADGE_RADIUS).contains(&place[1])
                && is_clear_of(points, *place, BADGE_RADIUS + 5.0)
                && is_clear_of(&places, *place, 2.0 * BADGE_RADIUS + 1.0)
        };
        places.push(places_round(*point).find(is_free).unwrap_or(*point));
    }
    places
}

/// In widening rings.
fn places_round([x, y]: Point) -> impl Iterator<Item = Point> {
    (1..20).flat_map(move |ring| {
        let radius = 2.0 * BADGE_RADIUS * f64::from(ring);
        (0..8 * ring).map(move |step| {
            let angle = TAU * f64::from(step) / f64::from(8 * ring);
            [
                (x + radius * angle.cos()).round(),
                (y - radius * angle.sin()).round(),
            ]
        })
    })
}
