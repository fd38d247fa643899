//! The table of a suggester file: the items and pairs that enough sources stand behind.

use super::Baskets;
use crate::network::Node;
use linkcast_suggest::{Item, ItemRecord, Suggester, Table, Wording};

#[derive(Clone, Copy)]
pub(crate) struct FileSettings {
    /// Every item and every number stands for at least this many different sources.
    pub min_support: u32,
    pub per_item: usize,
}

impl Default for FileSettings {
    fn default() -> Self {
        Self {
            min_support: 5,
            per_item: 20,
        }
    }
}

impl Baskets {
    /// They must have been made with the same least support. `names` gives an item's name and any label.
    pub fn to_suggester(
        &self,
        settings: FileSettings,
        wording: Wording,
        names: &dyn Fn(Node) -> (String, Option<String>),
    ) -> Suggester {
        let record = |item: Item| {
            let (name, label) = names(self.nodes[item as usize]);
            ItemRecord {
                name,
                label,
                popularity: self.popularity(item),
                partners: self.best_partners(item, settings.min_support, settings.per_item),
            }
        };
        Suggester::new(
            wording,
            settings.min_support,
            self.basket_count(),
            (0..self.item_count()).map(record).collect(),
        )
    }
}
