//! Suggester files. `docs/formats.md` describes the bytes.

use crate::ranking::{Item, Partner, Table, Tally};
use crate::wording::Wording;
use crc::{CRC_32_ISO_HDLC, Crc, NoTable};
use serde::{Deserialize, Serialize};

/// No text starts so, and a transfer that rewrites line ends or drops the eighth bit spoils it.
const MAGIC: &[u8; 11] = b"\x89Suggest\r\n\0";
const VERSION: u8 = 1;
/// It takes no table, which would be a tenth of the download.
const CHECKSUM: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);

/// A share is stored as the plain share of the baskets times one of these, which are 2^((n − 7) / 4).
const FACTORS: [f32; 16] = [
    0.297, 0.354, 0.42, 0.5, 0.595, 0.707, 0.841, 1.0, 1.189, 1.414, 1.682, 2.0, 2.378, 2.828,
    3.364, 4.0,
];
const FACTOR_COUNT: u32 = FACTORS.len() as u32;

/// Why some bytes cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileError {
    NotASuggester,
    Newer,
    Damaged,
}

impl FileError {
    /// The cause and the way out.
    pub fn message(self) -> &'static str {
        match self {
            Self::NotASuggester => {
                "This is not a suggester file. Pass the bytes that toSuggester() gave, and check that they were fetched."
            }
            Self::Newer => {
                "The suggester file is of a newer format than this Linkcast reads. Update Linkcast."
            }
            Self::Damaged => {
                "The suggester file is damaged or cut short. Copy it again as bytes, not as text, or make it again."
            }
        }
    }
}

/// All that a file is to say of one item.
pub struct ItemRecord {
    pub name: String,
    pub label: Option<String>,
    pub popularity: Tally,
    /// Ascending, each with how often it is in this item's baskets.
    pub partners: Vec<(Item, Tally)>,
}

/// A tally in one number: the baskets beyond the least support, times 16, plus the place of a factor.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct PackedTally(u32);

impl PackedTally {
    /// `of` is the number of baskets that the tally was taken over.
    fn new(tally: Tally, of: u32, min_support: u32) -> Self {
        let factor = tally.share * of as f32 / tally.baskets as f32;
        let place = FACTORS
            .windows(2)
            .filter(|two| two[0] * two[1] < factor * factor)
            .count();
        Self((tally.baskets - min_support) * FACTOR_COUNT + place as u32)
    }

    fn unpack(self, of: u32, min_support: u32) -> Tally {
        let baskets = (self.0 / FACTOR_COUNT).saturating_add(min_support);
        let share = FACTORS[(self.0 % FACTOR_COUNT) as usize] * baskets as f32 / of as f32;
        Tally {
            baskets,
            share: if share < 1.0 { share } else { 1.0 },
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredItem {
    name: String,
    label: Option<String>,
    popularity: PackedTally,
    /// Each partner's distance from the one before it, or from 0.
    partners: Vec<(u32, PackedTally)>,
}

/// A table of items that holds nothing about any person, as a file has it.
#[derive(Serialize, Deserialize)]
pub struct Suggester {
    pub wording: Wording,
    min_support: u32,
    baskets: u32,
    items: Vec<StoredItem>,
}

impl Suggester {
    /// `items` come with the most popular first. Every tally must be of `min_support` baskets or more.
    pub fn new(wording: Wording, min_support: u32, baskets: u32, items: Vec<ItemRecord>) -> Self {
        let mut stored = Vec::with_capacity(items.len());
        for ItemRecord {
            name,
            label,
            popularity,
            partners,
        } in items
        {
            let mut last = 0;
            let mut packed = Vec::with_capacity(partners.len());
            for (partner, tally) in partners {
                packed.push((
                    partner - last,
                    PackedTally::new(tally, popularity.baskets, min_support),
                ));
                last = partner;
            }
            stored.push(StoredItem {
                name,
                label,
                popularity: PackedTally::new(popularity, baskets, min_support),
                partners: packed,
            });
        }
        Self {
            wording,
            min_support,
            baskets,
            items: stored,
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let start = [&MAGIC[..], &[VERSION]].concat();
        // Writing to a vector cannot fail.
        let mut bytes = postcard::to_extend(self, start).unwrap_or_default();
        bytes.extend(CHECKSUM.checksum(&bytes).to_le_bytes());
        bytes
    }

    pub fn open(bytes: &[u8]) -> Result<Self, FileError> {
        /// Enough of the mark to know it, even if what follows was rewritten.
        const TELLING: usize = 4;
        if !bytes.starts_with(&MAGIC[..TELLING]) {
            return Err(FileError::NotASuggester);
        }
        let (content, sum) = bytes.split_last_chunk().ok_or(FileError::Damaged)?;
        let (&version, body) = content
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first)
            .ok_or(FileError::Damaged)?;
        if version > VERSION {
            return Err(FileError::Newer);
        }
        if version < VERSION || CHECKSUM.checksum(content) != u32::from_le_bytes(*sum) {
            return Err(FileError::Damaged);
        }
        match postcard::take_from_bytes::<Self>(body) {
            Ok((suggester, [])) if suggester.is_sound() => Ok(suggester),
            _ => Err(FileError::Damaged),
        }
    }

    fn is_sound(&self) -> bool {
        let has_known_partners = |item: &StoredItem| {
            item.partners
                .iter()
                .map(|partner| u64::from(partner.0))
                .sum::<u64>()
                < self.items.len() as u64
        };
        self.min_support > 0 && self.items.iter().all(has_known_partners)
    }

    pub fn name(&self, item: Item) -> &str {
        &self.items[item as usize].name
    }

    pub fn label(&self, item: Item) -> Option<&str> {
        self.items[item as usize].label.as_deref()
    }

    fn tallies(&self, item: Item) -> impl Iterator<Item = (Item, Tally)> {
        let of = self.popularity(item).baskets;
        let mut partner = 0;
        self.items[item as usize]
            .partners
            .iter()
            .map(move |&(distance, tally)| {
                partner += distance;
                (partner, tally.unpack(of, self.min_support))
            })
    }
}

impl Table for Suggester {
    fn item_count(&self) -> Item {
        self.items.len() as Item
    }

    fn basket_count(&self) -> u32 {
        self.baskets
    }

    fn popularity(&self, item: Item) -> Tally {
        self.items[item as usize]
            .popularity
            .unpack(self.baskets, self.min_support)
    }

    fn partners(&self, item: Item) -> Vec<Partner> {
        self.tallies(item)
            .map(|(item, tally)| Partner {
                item,
                share: tally.share,
            })
            .collect()
    }

    fn together(&self, item: Item, partner: Item) -> u32 {
        self.tallies(item)
            .find(|own| own.0 == partner)
            .map_or(0, |own| own.1.baskets)
    }
}

#[test]
fn a_packed_tally_keeps_its_count_and_nearly_its_share() {
    for (baskets, share) in [(5, 0.05), (41, 0.2), (100, 1.0)] {
        let unpacked = PackedTally::new(Tally { baskets, share }, 100, 5).unpack(100, 5);
        assert_eq!(unpacked.baskets, baskets);
        assert!((unpacked.share / share - 1.0).abs() < 0.1);
    }
}
