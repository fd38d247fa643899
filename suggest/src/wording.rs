//! A reason as a sentence.

use serde::{Deserialize, Serialize};

/// The words of "Bought with Clay teapot in 41 of 120 orders".
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wording {
    /// "Bought".
    pub verb: String,
    /// "in".
    pub preposition: String,
    /// "orders".
    pub baskets: String,
}

impl Wording {
    /// `with` is the display name of an item of the basket. Without it, the sentence speaks of all baskets.
    pub fn sentence(&self, with: Option<&str>, count: u32, of: u32) -> String {
        let mut text = self.verb.clone();
        let mut add = |word: &str| {
            text.push(' ');
            text.push_str(word);
        };
        if let Some(name) = with {
            add("with");
            add(name);
        }
        add(&self.preposition);
        add(itoa::Buffer::new().format(count));
        add("of");
        add(itoa::Buffer::new().format(of));
        add(&self.baskets);
        text
    }
}
