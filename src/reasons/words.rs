//! The data's own words: what its nodes are called, and how its types of link read as verbs.

use super::Narrator;
use crate::network::{Attributes, Node, Noun, plural};
use crate::rules::{Multigraph, Relation};
use crate::score::explanation::{Reason, ReasonKind};
use linkcast_suggest::{Because, Wording};
use std::rc::Rc;

/// The verb for a link that has no type.
const PLAIN_VERB: &str = "chose";
/// How the usual names of actions read after "someone". Any other type stands as it is.
const VERBS: [(&str, &str); 10] = [
    (
        "bought",
        "purchase purchased purchases buy buys transaction sale ordercompleted",
    ),
    ("ordered", "order"),
    (
        "viewed",
        "view views pv pageview productview viewitem detail",
    ),
    ("clicked", "click clicks"),
    (
        CART_VERB,
        "cart addtocart addcart basket addtobasket addtobag",
    ),
    ("took out of the cart", "removefromcart"),
    (
        "saved",
        "fav favorite favourite wishlist addtowishlist collect",
    ),
    ("returned", "return returns refund"),
    ("liked", "like"),
    ("felt neutral about", "neutral"),
];
pub(super) const CART_VERB: &str = "put in the cart";

pub(crate) struct Vocabulary {
    /// With two sides, that of the source side.
    pub noun: Noun,
    /// The types of a network with a goal are actions or verdicts, and are told in the past tense.
    pub has_goal: bool,
    pub display_names: Rc<Attributes>,
}

impl Narrator<'_> {
    /// What a sentence calls a node.
    pub(super) fn name(&self, x: Node) -> &str {
        self.label(x).unwrap_or(self.context.name(x))
    }

    /// A node's display name, if it has one.
    pub fn label(&self, x: Node) -> Option<&str> {
        self.words
            .display_names
            .display_name(&self.context.labels, self.context.observed.outer_node(x))
    }

    pub(super) fn names(&self, nodes: &[Node]) -> Vec<&str> {
        nodes.iter().map(|&x| self.name(x)).collect()
    }

    pub(super) fn sources_are_people(&self) -> bool {
        self.words.noun == Noun::People
    }

    pub(super) fn type_name(&self, relation: Relation) -> &str {
        self.context
            .full_graph()
            .types
            .name(Multigraph::type_of(relation))
    }

    pub(super) fn verb<'a>(&self, type_name: &'a str) -> &'a str {
        let plain = type_name
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "");
        let known = VERBS
            .iter()
            .find(|(_, names)| self.words.has_goal && names.split(' ').any(|name| name == plain));
        known.map_or(type_name, |(verb, _)| verb)
    }

    /// The verb for the links that are asked about.
    pub(super) fn asked_verb(&self) -> &str {
        self.context
            .type_name()
            .map_or(PLAIN_VERB, |name| self.verb(name))
    }

    /// The words for reasons about baskets.
    pub fn basket_wording(&self) -> Wording {
        /// Sources of these names hold what was bought.
        const PURCHASES: [&str; 6] = [
            "order",
            "invoice",
            "basket",
            "transaction",
            "receipt",
            "sale",
        ];
        let (preposition, baskets) = match &self.words.noun {
            Noun::People => ("by", "people".into()),
            Noun::Named(name) => ("in", plural(name)),
            Noun::Unknown => ("by", "nodes".into()),
        };
        let are_purchases = PURCHASES.iter().any(|name| baskets.contains(name));
        let verb = match self.context.type_name().map(|name| self.verb(name)) {
            None if are_purchases => "Bought",
            Some("bought" | "ordered") => "Bought",
            Some("liked") => "Liked",
            Some("disliked") => "Disliked",
            Some("viewed") => "Viewed",
            _ => "Chosen",
        };
        Wording {
            verb: verb.into(),
            preposition: preposition.into(),
            baskets,
        }
    }

    /// A reason for suggesting an item. `nodes` gives each item's node.
    pub fn basket_reason(&self, wording: &Wording, because: &Because, nodes: &[Node]) -> Reason {
        let with = because.with.map(|item| nodes[item as usize]);
        let text = wording.sentence(with.map(|node| self.name(node)), because.count, because.of);
        let kind = if with.is_some() {
            ReasonKind::AlsoChosen
        } else {
            ReasonKind::Popularity
        };
        let numbers = [("count", because.count.into()), ("of", because.of.into())];
        Reason {
            share: because.share.into(),
            ..self.reason(kind, text, with.as_slice(), &numbers)
        }
    }

    /// One step along a relation, told in its link's own direction: "aspirin treats fever".
    pub(super) fn clause(&self, from: &str, relation: Relation, to: &str) -> String {
        let (source, target) = if Multigraph::is_backwards(relation) {
            (to, from)
        } else {
            (from, to)
        };
        format!("{source} {} {target}", self.verb(self.type_name(relation)))
    }
}
