//! Reads a pickle of plain data. Any opcode that could run code is refused.
//!
//! The `serde-pickle` crate rejects a file in which two rows share a list of snippets, as Python
//! writes them freely.

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

// The opcodes, by their names in Python's `pickletools`.
pub const PROTO: u8 = 0x80;
const FRAME: u8 = 0x95;
const STOP: u8 = b'.';
const MARK: u8 = b'(';
const MEMOIZE: u8 = 0x94;
const BINPUT: u8 = b'q';
const LONG_BINPUT: u8 = b'r';
const BINGET: u8 = b'h';
const LONG_BINGET: u8 = b'j';
const EMPTY_DICT: u8 = b'}';
const EMPTY_LIST: u8 = b']';
const EMPTY_TUPLE: u8 = b')';
const APPEND: u8 = b'a';
const APPENDS: u8 = b'e';
const SETITEM: u8 = b's';
const SETITEMS: u8 = b'u';
const TUPLE: u8 = b't';
const TUPLE1: u8 = 0x85;
const TUPLE2: u8 = 0x86;
const TUPLE3: u8 = 0x87;
const NONE: u8 = b'N';
const NEWTRUE: u8 = 0x88;
const NEWFALSE: u8 = 0x89;
const BININT1: u8 = b'K';
const BININT2: u8 = b'M';
const BININT: u8 = b'J';
const LONG1: u8 = 0x8a;
const BINFLOAT: u8 = b'G';
const SHORT_BINUNICODE: u8 = 0x8c;
const BINUNICODE: u8 = b'X';
const BINUNICODE8: u8 = 0x8d;

/// A row is three levels deep. The bounds stop a cycle, or a small file that unfolds without end.
const MOST_DEPTH: usize = 8;
const MOST_BYTES_IN_ROW: usize = 256 << 20;
const BYTES_PER_VALUE: usize = 32;

/// The paper nests its lists of rows under `train` and `test`, then `easy` and `hard`.
const GROUP_DEPTH: usize = 2;
const MOST_GROUPS_IN_GROUP: usize = 16;

const DAMAGED: &str = "the pickle is damaged";

/// Objects refer to each other by index, so shared ones are held once.
type ObjectIndex = usize;

enum Object {
    Scalar(Value),
    /// A list or a tuple.
    List(Vec<ObjectIndex>),
    /// Keys and values in turn.
    Dictionary(Vec<ObjectIndex>),
}

pub struct Pickle {
    objects: Vec<Object>,
    root: ObjectIndex,
}

impl Pickle {
    pub fn read(mut reader: impl Read) -> Result<Self> {
        let mut machine = Machine::default();
        loop {
            match unsigned(&mut reader, 1)? as u8 {
                STOP => break,
                opcode => machine.step(opcode, &mut reader)?,
            }
        }
        Ok(Self {
            root: machine.top()?,
            objects: machine.objects,
        })
    }

    /// The items of its lists, in the groups that are wanted.
    pub fn rows(
        self,
        wants_group: &dyn Fn(&str) -> bool,
    ) -> Result<impl Iterator<Item = Result<Value>> + use<>> {
        let mut groups = vec![self.root];
        for _ in 0..GROUP_DEPTH {
            groups = groups
                .into_iter()
                .flat_map(|group| self.subgroups(group, wants_group))
                .collect();
        }
        let mut rows: Vec<ObjectIndex> = Vec::new();
        for group in groups {
            let Object::List(items) = &self.objects[group] else {
                bail!("the pickle holds no list of rows");
            };
            rows.extend(items);
        }
        Ok(rows.into_iter().map(move |row| self.unfold(row, 0, &mut 0)))
    }

    /// The wanted values of a dictionary. Anything else stands for itself.
    fn subgroups(
        &self,
        group: ObjectIndex,
        wants_group: &dyn Fn(&str) -> bool,
    ) -> Vec<ObjectIndex> {
        let Object::Dictionary(entries) = &self.objects[group] else {
            return vec![group];
        };
        pairs(entries)
            .filter(|&[key, _]| self.text(key).is_some_and(wants_group))
            .map(|[_, value]| value)
            .take(MOST_GROUPS_IN_GROUP)
            .collect()
    }

    fn text(&self, object: ObjectIndex) -> Option<&str> {
        match &self.objects[object] {
            Object::Scalar(value) => value.as_str(),
            _ => None,
        }
    }

    fn unfold(&self, object: ObjectIndex, depth: usize, bytes: &mut usize) -> Result<Value> {
        *bytes += BYTES_PER_VALUE + self.text(object).map_or(0, str::len);
        ensure!(
            depth < MOST_DEPTH && *bytes <= MOST_BYTES_IN_ROW,
            "the row is nested too deeply, or is over the limit of {} MiB",
            MOST_BYTES_IN_ROW >> 20
        );
        match &self.objects[object] {
            Object::Scalar(value) => Ok(value.clone()),
            Object::List(items) => items
                .iter()
                .map(|&item| self.unfold(item, depth + 1, bytes))
                .collect(),
            Object::Dictionary(entries) => {
                let mut map = Map::new();
                for [key, value] in pairs(entries) {
                    let key = self.unfold(key, depth + 1, bytes)?;
                    let value = self.unfold(value, depth + 1, bytes)?;
                    map.insert(key.as_str().unwrap_or_default().to_owned(), value);
                }
                Ok(Value::Object(map))
            }
        }
    }
}

fn pairs(entries: &[ObjectIndex]) -> impl Iterator<Item = [ObjectIndex; 2]> {
    let (pairs, _unpaired) = entries.as_chunks();
    pairs.iter().copied()
}

/// The stack machine that a pickle is a program for.
#[derive(Default)]
struct Machine {
    objects: Vec<Object>,
    stack: Vec<ObjectIndex>,
    /// Heights of the stack.
    marks: Vec<usize>,
    memo: HashMap<u64, ObjectIndex>,
}

/// Which objects an opcode takes off the stack.
enum Operands {
    Last(usize),
    SinceMark,
}

impl Machine {
    fn step(&mut self, opcode: u8, reader: &mut impl Read) -> Result<()> {
        match opcode {
            PROTO => _ = unsigned(reader, 1)?,
            FRAME => _ = unsigned(reader, 8)?,
            MARK => self.marks.push(self.stack.len()),
            MEMOIZE => self.remember(self.memo.len() as u64)?,
            BINPUT => self.remember(unsigned(reader, 1)?)?,
            LONG_BINPUT => self.remember(unsigned(reader, 4)?)?,
            BINGET => self.recall(unsigned(reader, 1)?)?,
            LONG_BINGET => self.recall(unsigned(reader, 4)?)?,
            EMPTY_DICT => self.push(Object::Dictionary(Vec::new())),
            EMPTY_LIST | EMPTY_TUPLE => self.push(Object::List(Vec::new())),
            APPEND => self.add_to_container(Operands::Last(1))?,
            SETITEM => self.add_to_container(Operands::Last(2))?,
            APPENDS | SETITEMS => self.add_to_container(Operands::SinceMark)?,
            TUPLE => self.make_tuple(Operands::SinceMark)?,
            TUPLE1 => self.make_tuple(Operands::Last(1))?,
            TUPLE2 => self.make_tuple(Operands::Last(2))?,
            TUPLE3 => self.make_tuple(Operands::Last(3))?,
            _ => self.push(Object::Scalar(scalar(opcode, reader)?)),
        }
        Ok(())
    }

    fn top(&self) -> Result<ObjectIndex> {
        self.stack.last().copied().context(DAMAGED)
    }

    fn push(&mut self, object: Object) {
        self.stack.push(self.objects.len());
        self.objects.push(object);
    }

    fn pop(&mut self, operands: Operands) -> Result<Vec<ObjectIndex>> {
        let height = self.stack.len();
        let start = match operands {
            Operands::Last(count) => height.checked_sub(count),
            Operands::SinceMark => self.marks.pop().filter(|&mark| mark <= height),
        };
        Ok(self.stack.split_off(start.context(DAMAGED)?))
    }

    fn remember(&mut self, key: u64) -> Result<()> {
        self.memo.insert(key, self.top()?);
        Ok(())
    }

    fn recall(&mut self, key: u64) -> Result<()> {
        self.stack.push(*self.memo.get(&key).context(DAMAGED)?);
        Ok(())
    }

    fn make_tuple(&mut self, operands: Operands) -> Result<()> {
        let items = self.pop(operands)?;
        self.push(Object::List(items));
        Ok(())
    }

    fn add_to_container(&mut self, operands: Operands) -> Result<()> {
        let items = self.pop(operands)?;
        let container = self.top()?;
        match &mut self.objects[container] {
            Object::List(held) | Object::Dictionary(held) => held.extend(items),
            Object::Scalar(_) => bail!(DAMAGED),
        }
        Ok(())
    }
}

fn scalar(opcode: u8, reader: &mut impl Read) -> Result<Value> {
    Ok(match opcode {
        NONE => Value::Null,
        NEWTRUE => true.into(),
        NEWFALSE => false.into(),
        BININT1 => unsigned(reader, 1)?.into(),
        BININT2 => unsigned(reader, 2)?.into(),
        BININT => signed(reader, 4)?.into(),
        LONG1 => {
            let width = unsigned(reader, 1)?;
            signed(reader, width as usize)?.into()
        }
        // Floats alone are big-endian.
        BINFLOAT => f64::from_bits(unsigned(reader, 8)?.swap_bytes()).into(),
        SHORT_BINUNICODE => string(reader, 1)?,
        BINUNICODE => string(reader, 4)?,
        BINUNICODE8 => string(reader, 8)?,
        _ => bail!(
            "the pickle holds more than plain data (opcode {opcode:#04x}), and is never executed"
        ),
    })
}

/// A little-endian number of `width` bytes.
fn unsigned(reader: &mut impl Read, width: usize) -> Result<u64> {
    let mut bytes = [0; 8];
    let used = bytes
        .get_mut(..width)
        .context("the pickle holds an integer of over 64 bits")?;
    reader.read_exact(used).context("the pickle is cut short")?;
    Ok(u64::from_le_bytes(bytes))
}

fn signed(reader: &mut impl Read, width: usize) -> Result<i64> {
    let value = unsigned(reader, width)? as i64;
    let unused_bits = i64::BITS - u8::BITS * width.max(1) as u32;
    Ok(value << unused_bits >> unused_bits)
}

fn string(reader: &mut impl Read, width_of_length: usize) -> Result<Value> {
    let length = unsigned(reader, width_of_length)?;
    let mut bytes = Vec::new();
    reader.take(length).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
