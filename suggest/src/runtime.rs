//! The JavaScript boundary of `linkcast/suggest`. Items cross it as numbers, which needs the least code.

use crate::{Item, Request, Suggester, Table, suggest};
use wasm_bindgen::prelude::*;

/// The standard allocator would be a sixth of the download.
#[global_allocator]
static ALLOCATOR: rlsf::SmallGlobalTlsf = rlsf::SmallGlobalTlsf::new();

#[wasm_bindgen]
pub struct Handle(Suggester);

#[wasm_bindgen]
impl Handle {
    /// Throws the message of any error.
    pub fn open(bytes: &[u8]) -> Result<Self, JsValue> {
        Suggester::open(bytes)
            .map(Self)
            .map_err(|error| error.message().into())
    }

    pub fn size(&self) -> u32 {
        self.0.item_count()
    }

    pub fn name(&self, item: Item) -> String {
        self.0.name(item).into()
    }

    pub fn label(&self, item: Item) -> Option<String> {
        self.0.label(item).map(Into::into)
    }

    /// `with` is negative for a reason that names no item.
    pub fn sentence(&self, with: i32, count: u32, of: u32) -> String {
        let name = Item::try_from(with)
            .ok()
            .map(|item| self.0.label(item).unwrap_or(self.0.name(item)));
        self.0.wording.sentence(name, count, of)
    }

    /// For each suggestion: its item, its score and how many reasons follow. For each of those: `with`, `count`, `of` and `share`.
    pub fn suggest(
        &self,
        basket: &[Item],
        among: Option<Vec<Item>>,
        exclude: &[Item],
        top: usize,
        reasons: usize,
    ) -> Vec<f64> {
        let mut numbers = Vec::new();
        for own in suggest(
            &self.0,
            &Request {
                basket,
                top,
                among: among.as_deref(),
                exclude,
                reasons,
            },
        ) {
            numbers.extend_from_slice(&[
                own.item.into(),
                own.score.into(),
                own.reasons.len() as f64,
            ]);
            for because in own.reasons {
                numbers.extend_from_slice(&[
                    because.with.map_or(-1.0, f64::from),
                    because.count.into(),
                    because.of.into(),
                    because.share.into(),
                ]);
            }
        }
        numbers
    }
}
