//! Right answers, laid out in other ways. All must pass.

use repobench_common::Dice;
use repobench_patch::internal::FileChange;

use super::probe::{MUST_PASS, Probe};
use super::restyles::RESTYLES;
use super::specimen::Specimen;
use crate::task::{Task, largest_echo};

pub fn right_answers(specimen: &Specimen, dice: &mut Dice) -> Vec<Probe> {
    let task = specimen.task;
    let mut changes = task.changes();
    let mut probes = vec![
        Probe::of_reply("reference", task.solution.clone(), MUST_PASS),
        with_wider_blocks(task, &mut changes),
        in_other_order(task, &mut changes, dice),
        with_chatter(task),
    ];
    for (kind, restyle) in RESTYLES {
        if let Some(text) = restyle(specimen, dice) {
            probes.push(specimen.probe(kind, text, MUST_PASS));
        }
    }
    probes
}

fn with_wider_blocks(task: &Task, changes: &mut [FileChange]) -> Probe {
    for change in changes.iter_mut() {
        change.anchor(1);
    }
    let reply = task.format.render(&*changes);
    Probe {
        lifts_limits: largest_echo(changes) > task.echo_limits.block,
        ..Probe::of_reply("other block boundaries", reply, MUST_PASS)
    }
}

fn in_other_order(task: &Task, changes: &mut [FileChange], dice: &mut Dice) -> Probe {
    for change in changes.iter_mut() {
        change.anchor(0);
        dice.shuffle(&mut change.spans);
    }
    let reply = task.format.render(changes.iter().rev());
    Probe::of_reply("other order", reply, MUST_PASS)
}

fn with_chatter(task: &Task) -> Probe {
    let solution = &task.solution;
    let mut paths = task.files.keys();
    let bystander = paths.find(|path| !task.expected.contains_key(*path));
    let bystander = bystander.map_or("", String::as_str);
    let reply = format!(
        "<think>\nA draft:\n{solution}</think>\n\
         I leave `{bystander}` alone, for it has:\n```text\nanother setting\n```\n\
         Here are the edits.\n\n{solution}\nThat is all.\n"
    );
    let reply = reply.replace('\n', "\r\n");
    Probe::of_reply("reasoning, prose and CRLF", reply, MUST_PASS)
}
