//! Sorts many records in linear time, without leaving the processor's caches for each of them.

/// A pass sorts by at most this many bits, so that it writes to few enough places at once.
const WIDEST_DIGIT: u32 = 11;

const SIGN: u64 = 1 << 63;

/// A key that orders as the float does.
#[inline(always)]
pub(crate) fn key_of(float: f64) -> u64 {
    let bits = float.to_bits();
    if bits & SIGN == 0 { bits | SIGN } else { !bits }
}

#[inline(always)]
pub(crate) fn float_of(key: u64) -> f64 {
    f64::from_bits(if key & SIGN == 0 { !key } else { key ^ SIGN })
}

/// Two words to sort by, and where the record came from.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub(crate) struct Record {
    pub high: u32,
    pub low: u32,
    pub origin: u32,
}

impl Record {
    #[inline(always)]
    pub fn new(key: u64, origin: u32) -> Self {
        Self {
            high: (key >> 32) as u32,
            low: key as u32,
            origin,
        }
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        u64::from(self.high) << 32 | u64::from(self.low)
    }
}

/// Orders `from` into `to` by `width` bits of the key, from bit `shift` up.
#[inline(never)]
fn distribute(from: &[Record], to: &mut [Record], shift: u32, width: u32) {
    const DIGITS: usize = 1 << WIDEST_DIGIT;
    let mask = (1 << width) - 1;
    let digit = |record: &Record| ((record.key() >> shift) as usize & mask) % DIGITS;
    let mut next = [0u32; DIGITS];
    for record in from {
        next[digit(record)] += 1;
    }
    let mut passed = 0;
    for slot in &mut next[..=mask] {
        passed += std::mem::replace(slot, passed);
    }
    for record in from {
        let slot = &mut next[digit(record)];
        to[*slot as usize] = *record;
        *slot += 1;
    }
}

/// The places of some keys, from the smallest key up.
pub(crate) fn order_by(keys: impl Iterator<Item = u64>) -> Vec<u32> {
    let records = keys.zip(0..).map(|(key, origin)| Record::new(key, origin));
    let sorted = sort(records.collect());
    sorted.iter().map(|record| record.origin).collect()
}

/// Some items, ordered by pairs of numbers that they hold.
pub(crate) fn sorted_by_pair<T: Copy>(items: &[T], pair: impl Fn(&T) -> (u32, u32)) -> Vec<T> {
    let key = |(high, low): (u32, u32)| u64::from(high) << 32 | u64::from(low);
    let order = order_by(items.iter().map(pair).map(key));
    order.iter().map(|&place| items[place as usize]).collect()
}

/// Sorts by key. Equal keys keep their order.
pub(crate) fn sort(mut records: Vec<Record>) -> Vec<Record> {
    let first = records.first().map_or(0, Record::key);
    let mut varying = 0;
    for record in &records {
        varying |= record.key() ^ first;
    }
    let mut spare = vec![Record::default(); records.len()];
    while varying != 0 {
        let shift = varying.trailing_zeros();
        let digit = varying >> shift & ((1 << WIDEST_DIGIT) - 1);
        distribute(&records, &mut spare, shift, digit.ilog2() + 1);
        std::mem::swap(&mut records, &mut spare);
        varying ^= digit << shift;
    }
    records
}

#[test]
fn it_agrees_with_a_stable_sort() {
    let record = |origin: u32| {
        let bits = crate::random::mix(origin.into());
        Record {
            high: (bits >> 32) as u32 & 0x8000_0401,
            low: bits as u32 % 5000,
            origin,
        }
    };
    let mut records: Vec<Record> = (0..20_000).map(record).collect();
    let sorted = sort(records.clone());
    records.sort_by_key(Record::key);
    assert_eq!(sorted, records);
}
