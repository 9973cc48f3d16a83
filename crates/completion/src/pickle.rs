//! Reads a pickle of lists, dictionaries, strings and numbers. Any opcode that could run code is refused.
//!
//! The `serde-pickle` crate rejects a file in which two rows share a list of snippets, as Python writes them freely.

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// A row is three levels deep. The bounds stop a cycle, or a small file that unfolds without end.
const MOST_DEPTH: usize = 8;
const MOST_BYTES_IN_ROW: usize = 256 << 20;

enum Object {
    Scalar(Value),
    List(Vec<usize>),
    /// Keys and values in turn.
    Dictionary(Vec<usize>),
}

/// Objects refer to each other by index, so shared ones are held once.
#[derive(Default)]
pub struct Pickle {
    objects: Vec<Object>,
    stack: Vec<usize>,
}

fn number(reader: &mut impl Read, width: usize) -> Result<u64> {
    let mut bytes = [0; 8];
    reader
        .read_exact(
            bytes
                .get_mut(..width)
                .context("the pickle holds an integer of over 64 bits")?,
        )
        .context("the pickle is cut short")?;
    Ok(u64::from_le_bytes(bytes))
}

fn signed(reader: &mut impl Read, width: usize) -> Result<Value> {
    let value = number(reader, width)?;
    let unused = 64 - 8 * width.max(1) as u32;
    Ok(((value as i64) << unused >> unused).into())
}

fn text(reader: &mut impl Read, width: usize) -> Result<Value> {
    let (length, mut bytes) = (number(reader, width)?, Vec::new());
    reader.take(length).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

impl Pickle {
    pub fn read(mut reader: impl Read) -> Result<Self> {
        let (mut pickle, reader) = (Self::default(), &mut reader);
        let (mut marks, mut memo) = (Vec::new(), HashMap::new());
        loop {
            let opcode = number(reader, 1)? as u8;
            let (top, height) = (
                pickle
                    .stack
                    .last()
                    .copied()
                    .context("the pickle is damaged"),
                pickle.stack.len(),
            );
            match opcode {
                b'.' => return top.map(|_| pickle),
                // The protocol's number, and the length of a frame.
                0x80 | 0x95 => _ = number(reader, if opcode == 0x80 { 1 } else { 8 })?,
                b'(' => marks.push(height),
                0x94 => _ = memo.insert(memo.len() as u64, top?),
                b'q' | b'r' => {
                    _ = memo.insert(number(reader, if opcode == b'q' { 1 } else { 4 })?, top?)
                }
                b'h' | b'j' => pickle.stack.push(
                    *memo
                        .get(&number(reader, if opcode == b'h' { 1 } else { 4 })?)
                        .context("the pickle is damaged")?,
                ),
                b'}' => pickle.push(Object::Dictionary(Vec::new())),
                b']' | b')' => pickle.push(Object::List(Vec::new())),
                b'a' | b's' => {
                    pickle.extend(height.checked_sub(if opcode == b'a' { 1 } else { 2 }))?
                }
                b'e' | b'u' => pickle.extend(marks.pop())?,
                b't' | 0x85..=0x87 => {
                    let items = pickle.pop_from(if opcode == b't' {
                        marks.pop()
                    } else {
                        height.checked_sub(usize::from(opcode - 0x84))
                    })?;
                    pickle.push(Object::List(items));
                }
                _ => pickle.push(Object::Scalar(scalar(opcode, reader)?)),
            }
        }
    }

    fn push(&mut self, object: Object) {
        self.stack.push(self.objects.len());
        self.objects.push(object);
    }

    fn pop_from(&mut self, start: Option<usize>) -> Result<Vec<usize>> {
        Ok(self.stack.split_off(
            start
                .filter(|&start| start <= self.stack.len())
                .context("the pickle is damaged")?,
        ))
    }

    fn extend(&mut self, start: Option<usize>) -> Result<()> {
        let items = self.pop_from(start)?;
        let Some(Object::List(held) | Object::Dictionary(held)) =
            self.stack.last().map(|&top| &mut self.objects[top])
        else {
            bail!("the pickle is damaged")
        };
        held.extend(items);
        Ok(())
    }

    /// The items of its lists. The paper nests them under `train` and `test`, then `easy` and `hard`.
    pub fn rows(
        self,
        wants_group: &dyn Fn(&str) -> bool,
    ) -> Result<impl Iterator<Item = Result<Value>> + use<>> {
        let mut groups = self.stack[self.stack.len() - 1..].to_vec();
        for _ in 0..2 {
            let is_wanted = |pair: &&[usize]| matches!(&self.objects[pair[0]], Object::Scalar(Value::String(name)) if wants_group(name));
            let inner = |group: usize| match &self.objects[group] {
                Object::Dictionary(pairs) => pairs
                    .chunks_exact(2)
                    .filter(is_wanted)
                    .map(|pair| pair[1])
                    .take(16)
                    .collect(),
                _ => vec![group],
            };
            groups = groups.into_iter().flat_map(inner).collect();
        }
        let list = |&group: &usize| {
            if let Object::List(rows) = &self.objects[group] {
                Some(rows.clone())
            } else {
                None
            }
        };
        let rows = groups
            .iter()
            .map(list)
            .collect::<Option<Vec<_>>>()
            .context("the pickle holds no list of rows")?
            .concat();
        Ok(rows.into_iter().map(move |row| self.unfold(row, 0, &mut 0)))
    }

    fn unfold(&self, object: usize, depth: usize, bytes: &mut usize) -> Result<Value> {
        *bytes += 32
            + if let Object::Scalar(Value::String(text)) = &self.objects[object] {
                text.len()
            } else {
                0
            };
        ensure!(
            depth < MOST_DEPTH && *bytes <= MOST_BYTES_IN_ROW,
            "the row is nested too deeply, or is over the limit of 256 MiB"
        );
        let mut inner = |object: usize| self.unfold(object, depth + 1, bytes);
        match &self.objects[object] {
            Object::Scalar(value) => Ok(value.clone()),
            Object::List(items) => items.iter().map(|&item| inner(item)).collect(),
            Object::Dictionary(pairs) => pairs
                .chunks_exact(2)
                .map(|pair| {
                    Ok((
                        inner(pair[0])?.as_str().unwrap_or_default().to_owned(),
                        inner(pair[1])?,
                    ))
                })
                .collect(),
        }
    }
}

fn scalar(opcode: u8, reader: &mut impl Read) -> Result<Value> {
    Ok(match opcode {
        b'N' => Value::Null,
        0x88 | 0x89 => (opcode == 0x88).into(),
        b'K' => number(reader, 1)?.into(),
        b'M' => number(reader, 2)?.into(),
        b'J' => signed(reader, 4)?,
        0x8a => number(reader, 1).and_then(|width| signed(reader, width as usize))?,
        b'G' => f64::from_bits(number(reader, 8)?.swap_bytes()).into(),
        0x8c => text(reader, 1)?,
        b'X' => text(reader, 4)?,
        0x8d => text(reader, 8)?,
        _ => bail!(
            "the pickle holds more than plain data (opcode {opcode:#04x}), and is never executed"
        ),
    })
}
