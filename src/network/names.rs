//! The distinct names of some rows, each known by the place at which it first came.

use super::{Id, check_node_count};
use crate::error::Result;
use crate::sort::Arrange;
use indexmap::IndexSet;

/// A name of up to this many bytes fits in a `u64`, after a bit that marks where it starts.
const SHORT_NAME: usize = 7;
/// Numbers index a table if that takes at most this many entries, and so many more for each name.
const FREE_ENTRIES: usize = 1 << 16;
const ENTRIES_PER_NAME: usize = 64;
const MOST_ENTRIES: usize = 1 << 24;
/// Sets the key of a number apart from that of a short name.
const NUMBER_KEY: u64 = 1 << 63;
const UNSEEN: Id = Id::MAX;

/// The two shortcuts save following a pointer for each row. `all` alone decides what is one name.
#[derive(Default)]
pub(super) struct Names {
    all: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// Short names and large numbers.
    by_key: foldhash::HashMap<u64, Id>,
    /// Small numbers.
    by_number: Vec<Id>,
}

/// The first bytes of a name, which order as names do.
fn prefix(name: &str) -> u64 {
    let mut bytes = [0; 8];
    for (own, &byte) in bytes.iter_mut().zip(name.as_bytes()) {
        *own = byte;
    }
    u64::from_be_bytes(bytes)
}

impl Names {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|name| &**name)
    }

    fn look_up(&mut self, name: &str) -> Result<Id> {
        if let Some(known) = self.all.get_index_of(name) {
            return Ok(known as Id);
        }
        check_node_count(self.len() + 1)?;
        Ok(self.all.insert_full(name.into()).0 as Id)
    }

    #[inline]
    pub fn place(&mut self, name: &str) -> Result<Id> {
        if name.len() > SHORT_NAME {
            return self.look_up(name);
        }
        let mut key = 1;
        for &byte in name.as_bytes() {
            key = key << 8 | u64::from(byte);
        }
        if let Some(&known) = self.by_key.get(&key) {
            return Ok(known);
        }
        let place = self.look_up(name)?;
        self.by_key.insert(key, place);
        Ok(place)
    }

    /// The place of the name that is a number's decimal text.
    #[inline(always)]
    pub fn place_of_number(&mut self, number: u64) -> Result<Id> {
        match self.by_number.get(number.min(MOST_ENTRIES as u64) as usize) {
            Some(&known) if known != UNSEEN => Ok(known),
            _ => self.look_up_number(number),
        }
    }

    #[inline(never)]
    fn look_up_number(&mut self, number: u64) -> Result<Id> {
        let entries = MOST_ENTRIES.min(FREE_ENTRIES + ENTRIES_PER_NAME * self.len());
        let is_small = number < entries as u64;
        if !is_small && let Some(&known) = self.by_key.get(&(NUMBER_KEY | number)) {
            return Ok(known);
        }
        let place = self.look_up(itoa::Buffer::new().format(number))?;
        if is_small {
            let length = self.by_number.len().max(number as usize + 1);
            self.by_number.resize(length, UNSEEN);
            self.by_number[number as usize] = place;
        } else {
            self.by_key.insert(NUMBER_KEY | number, place);
        }
        Ok(place)
    }

    /// The names by place, and their places in code point order.
    pub fn into_sorted(self) -> (Vec<Box<str>>, Vec<Id>) {
        let names: Vec<Box<str>> = self.all.into_iter().collect();
        let mut places = crate::radix::order_by(names.iter().map(|name| prefix(name)));
        let name = |place: Id| &names[place as usize];
        for run in places.chunk_by_mut(|&a, &b| prefix(name(a)) == prefix(name(b))) {
            run.arrange_by_key(|&place| name(place));
        }
        (names, places)
    }
}

#[test]
fn a_number_and_its_text_are_one_name() {
    let mut names = Names::default();
    for number in [7, 1 << 20, 1 << 40] {
        let place = names.place(&number.to_string()).unwrap();
        assert_eq!(names.place_of_number(number).unwrap(), place);
        assert_eq!(names.place_of_number(number).unwrap(), place);
    }
    assert_eq!(names.place("07").unwrap(), 3);
    assert_eq!(names.place("10995116").unwrap(), 4);
    assert_eq!(names.into_sorted().1, [3, 1, 4, 2, 0]);
}
