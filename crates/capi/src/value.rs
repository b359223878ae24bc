//! Values as C lays them out.

use std::ffi::c_char;

use sandtable_runtime::{AgentId, Choice, Fault, Handle, List, Value};

use crate::boundary::{counted_text, items};

/// Counted from 1, and never used twice. 0 is no agent.
pub type SandtableAgent = u32;

/// Says which member of a value's union counts.
pub type SandtableKind = u32;
pub const SANDTABLE_NULL: SandtableKind = 0;
pub const SANDTABLE_BOOL: SandtableKind = 1;
pub const SANDTABLE_INT: SandtableKind = 2;
pub const SANDTABLE_FLOAT: SandtableKind = 3;
pub const SANDTABLE_TEXT: SandtableKind = 4;
pub const SANDTABLE_VECTOR: SandtableKind = 5;
pub const SANDTABLE_LIST: SandtableKind = 6;
pub const SANDTABLE_AGENT: SandtableKind = 7;
pub const SANDTABLE_CHOICE: SandtableKind = 8;
pub const SANDTABLE_HANDLE: SandtableKind = 9;

/// Deeper than any list may be. It ends a list that holds itself.
const MOST_DEPTH: u32 = 32;

/// One from the runtime also has a zero byte after its end.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SandtableText {
    data: *const c_char,
    length: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SandtableVector {
    x: f64,
    y: f64,
    z: f64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SandtableList {
    items: *const SandtableValue,
    count: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union SandtableData {
    flag: bool,
    integer: i32,
    number: f64,
    text: SandtableText,
    vector: SandtableVector,
    list: SandtableList,
    agent: SandtableAgent,
    /// The position of an enum's value, from 0.
    choice: u32,
    handle: u64,
}

/// One that is all zeros is null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SandtableValue {
    kind: SandtableKind,
    /// Which enum or handle of the library it is of, from 1. Leave it 0, and it takes the type of its place.
    of: u32,
    r#as: SandtableData,
}

/// Keeps alive what lent values point to.
#[derive(Default)]
pub struct Lender {
    texts: Vec<Vec<u8>>,
    lists: Vec<Vec<SandtableValue>>,
}

impl Default for SandtableValue {
    fn default() -> Self {
        let r#as = SandtableData { vector: SandtableVector { x: 0.0, y: 0.0, z: 0.0 } };
        Self { kind: SANDTABLE_NULL, of: 0, r#as }
    }
}

impl Lender {
    #[inline(always)]
    pub fn take_back(&mut self) {
        if !(self.texts.is_empty() && self.lists.is_empty()) {
            self.texts.clear();
            self.lists.clear();
        }
    }

    pub fn lend(&mut self, value: &Value) -> SandtableValue {
        let mut lent = SandtableValue::default();
        self.lend_in(value, &mut lent);
        lent
    }

    #[inline(always)]
    pub fn lend_in(&mut self, value: &Value, lent: &mut SandtableValue) {
        *lent = SandtableValue::default();
        let (data, counted) = (&mut lent.r#as, |of: Option<u32>| of.map_or(0, |it| it + 1));
        match value {
            Value::Bool(it) => (lent.kind, data.flag) = (SANDTABLE_BOOL, *it),
            Value::Int(it) => (lent.kind, data.integer) = (SANDTABLE_INT, *it),
            Value::Float(it) => (lent.kind, data.number) = (SANDTABLE_FLOAT, *it),
            Value::Agent(it) => (lent.kind, data.agent) = (SANDTABLE_AGENT, it.0),
            &Value::Vector([x, y, z]) => {
                (lent.kind, data.vector) = (SANDTABLE_VECTOR, SandtableVector { x, y, z })
            }
            Value::Choice(it) => {
                (lent.kind, lent.of, data.choice) = (SANDTABLE_CHOICE, counted(it.of()), it.index())
            }
            Value::Handle(it) => {
                (lent.kind, lent.of, data.handle) = (SANDTABLE_HANDLE, counted(it.of()), it.id())
            }
            _ => self.lend_text_or_list(value, lent),
        }
    }

    #[inline(never)]
    fn lend_text_or_list(&mut self, value: &Value, lent: &mut SandtableValue) {
        let data = &mut lent.r#as;
        match value {
            Value::Text(it) => {
                let bytes = [it.as_bytes(), &[0]].concat();
                let text = SandtableText { data: bytes.as_ptr().cast(), length: it.len() };
                (lent.kind, data.text) = (SANDTABLE_TEXT, text);
                self.texts.push(bytes);
            }
            Value::List(it) => {
                let items: Vec<_> = it.iter().map(|item| self.lend(item)).collect();
                let list = SandtableList { items: items.as_ptr(), count: items.len() };
                (lent.kind, data.list) = (SANDTABLE_LIST, list);
                self.lists.push(items);
            }
            _ => {}
        }
    }
}

impl SandtableValue {
    #[inline(always)]
    pub unsafe fn read(&self) -> Result<Value, Fault> {
        unsafe { self.read_within(MOST_DEPTH) }
    }

    #[inline(always)]
    unsafe fn read_within(&self, depth: u32) -> Result<Value, Fault> {
        let (data, of) = (&self.r#as, self.of.checked_sub(1));
        Ok(unsafe {
            match self.kind {
                SANDTABLE_NULL => Value::Null,
                // C may leave any byte there, which a Rust bool may not hold.
                SANDTABLE_BOOL => (*(&raw const data.flag).cast::<u8>() != 0).into(),
                SANDTABLE_INT => data.integer.into(),
                SANDTABLE_FLOAT => data.number.into(),
                SANDTABLE_VECTOR => [data.vector.x, data.vector.y, data.vector.z].into(),
                SANDTABLE_AGENT => (data.agent != 0).then_some(AgentId(data.agent)).into(),
                SANDTABLE_CHOICE => Choice::from_parts(of, data.choice).into(),
                SANDTABLE_HANDLE => Handle::from_parts(of, data.handle).into(),
                _ => return self.read_text_or_list(depth),
            }
        })
    }

    #[inline(never)]
    unsafe fn read_text_or_list(&self, depth: u32) -> Result<Value, Fault> {
        let data = &self.r#as;
        Ok(unsafe {
            match self.kind {
                SANDTABLE_TEXT => counted_text(data.text.data, data.text.length)?.into(),
                SANDTABLE_LIST => {
                    let depth =
                        depth.checked_sub(1).ok_or_else(|| Fault::new("a list nests too deep"))?;
                    let items = items(data.list.items, data.list.count).iter();
                    List::new(items.map(|it| it.read_within(depth)).collect::<Result<_, _>>()?)?
                        .into()
                }
                kind => return Err(Fault::new(format!("{kind} is no kind of value"))),
            }
        })
    }
}
