//! Decides what the rows mean beyond "linked": whether weights are ratings, and which type is the goal.

use super::roles::Roles;
use super::words::Heading;
use crate::error::{Result, quoted};
use crate::network::{
    Builder, LIKED, Note, PURCHASE, RETURN, RatingScale, TypeNames, unknown_type,
};
use crate::read::options::{Goal, Liked, ReadOptions};
use crate::read::table::Table;
use serde_json::json;

/// The usual names of a purchase, as their words run together. Earlier names win.
const PURCHASES: &str = "purchase purchased purchases buy buys bought transaction order orders ordered ordercompleted \
    ordercomplete completedorder placeorder placedorder orderplaced sale paid pay payment";
/// With more types than this, the rows are facts of many kinds, and not a log of actions.
const MOST_ACTIONS: usize = 30;
/// The tops of the usual scales of ratings, each of which starts at 1.
const SCALES: [f64; 3] = [5.0, 7.0, 10.0];

/// What the weights of a table look like.
struct Spread {
    lowest: f64,
    highest: f64,
    zeros: usize,
    /// How many are above 0 and at most 2.
    poor: usize,
    count: usize,
}

impl Spread {
    fn of(builder: &Builder) -> Self {
        let mut spread = Self {
            lowest: f64::INFINITY,
            highest: f64::NEG_INFINITY,
            zeros: 0,
            poor: 0,
            count: 0,
        };
        for weight in builder.given_weights() {
            spread.lowest = spread.lowest.min(weight);
            spread.highest = spread.highest.max(weight);
            spread.zeros += usize::from(weight == 0.0);
            spread.poor += usize::from(weight > 0.0 && weight <= 2.0);
            spread.count += 1;
        }
        spread
    }

    fn has_both_signs(&self) -> bool {
        self.lowest < 0.0 && self.highest > 0.0
    }

    fn is_short_scale(&self) -> bool {
        self.lowest >= 0.0 && self.highest > 0.0 && self.highest <= SCALES[SCALES.len() - 1]
    }

    /// Many sites write 0 for "not rated", which then outnumbers the poor ratings.
    fn zero_means_unrated(&self) -> bool {
        self.lowest == 0.0 && self.highest > SCALES[0].midpoint(1.0) && self.zeros > self.poor
    }

    fn middle(&self) -> f64 {
        /// So many ratings would have reached the top of a longer scale.
        const TELLING_COUNT: usize = 50;
        let bottom = if self.lowest == 0.0 && !self.zero_means_unrated() {
            0.0
        } else {
            1.0
        };
        match SCALES.into_iter().find(|&top| self.highest <= top) {
            _ if self.lowest < 0.0 => 0.0,
            _ if self.highest <= 1.0 && self.lowest < 1.0 => 0.5,
            Some(_)
                if self.count >= TELLING_COUNT
                    && self.lowest < self.highest
                    && self.highest <= 3.0 =>
            {
                self.highest.midpoint(bottom)
            }
            Some(top) => top.midpoint(bottom),
            None => self.highest.midpoint(self.lowest),
        }
    }
}

fn question(column: &str) -> crate::Error {
    error!(
        AmbiguousInput,
        "Some rows have a negative number in {column}, which may be a return, a dislike or just an amount. Choose a reading, or set returns or liked."
    )
    .choice(format!("A row with a negative number in {column} is a return"), json!({ "returns": true }))
    .choice(format!("The numbers in {column} are plain weights"), json!({ "liked": false }))
    .choice(format!("A row with a negative number in {column} is a dislike"), json!({ "liked": true }))
}

/// Turns the rows' weights into types, if they are ratings or include returns. Returns the scale of any ratings.
pub fn ratings(
    table: &Table,
    roles: Roles,
    builder: &mut Builder,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<Option<RatingScale>> {
    let is_asked = options.returns || options.liked.is_some_and(|liked| liked != Liked::No);
    let Some(column) = roles.weight.filter(|_| options.types != Some(false)) else {
        if is_asked {
            fail!(
                InvalidOption,
                "Options liked and returns make types from the weights. Name a weight column, and leave out types."
            );
        }
        return Ok(None);
    };
    if options.returns {
        builder.type_by_weight(&|weight| if weight < 0.0 { RETURN } else { PURCHASE })?;
        return Ok(None);
    }
    let (heading, spread) = (Heading::new(table.heading(column)), Spread::of(builder));
    let name = table.column_name(column);
    let mut scale = RatingScale::around(spread.middle());
    match options.liked {
        Some(Liked::No) => return Ok(None),
        Some(Liked::AboveTheMiddle) => {}
        Some(Liked::AtLeast(rating)) => {
            scale.liked_from = rating;
            scale.disliked_below = scale.disliked_below.min(rating);
        }
        None if builder.type_names().len() > 1 => return Ok(None),
        None if spread.has_both_signs() && heading.is_amount() => return Err(question(&name)),
        None if spread.has_both_signs() || heading.is_rating() && spread.is_short_scale() => {}
        None => return Ok(None),
    }
    let mut unrated = "";
    if spread.zero_means_unrated() {
        builder.mark_zeros_unrated();
        unrated = " A rating of 0 counts as none.";
    }
    builder.judge(scale)?;
    let liked = match options.liked {
        Some(Liked::AtLeast(rating)) => format!("from {rating}"),
        _ => format!("above {}", scale.middle),
    };
    let reading = match options.liked {
        None if spread.has_both_signs() => {
            "a pair is liked if its weight is positive, and disliked if it is negative".into()
        }
        _ => format!(
            "a pair is liked {liked}, disliked below {}, and otherwise neutral",
            scale.disliked_below
        ),
    };
    let message =
        format!("Read {name} as ratings: {reading}.{unrated} For plain weights, set liked: false.");
    notes.push(Note::new("ratings", message));
    Ok(Some(scale))
}

/// The goal: the caller's, or else the liking among verdicts or the purchase among actions.
pub fn decide(
    builder: &Builder,
    has_ratings: bool,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<Option<String>> {
    let names = builder.type_names();
    let purchase = || {
        let words: Vec<String> = names.iter().map(|name| Heading::new(name).plain).collect();
        let place = PURCHASES
            .split_ascii_whitespace()
            .find_map(|usual| words.iter().position(|own| own == usual));
        Some(names[place?])
    };
    let goal = match &options.goal {
        Some(Goal::None) => None,
        Some(Goal::Named(_)) if names.is_empty() => {
            fail!(
                InvalidOption,
                "Option goal names a type of link, and the network has none. Name their column with columns: {{ source, target, type }}."
            )
        }
        Some(Goal::Named(name)) if names.contains(&&name[..]) || has_ratings && name == LIKED => {
            return Ok(Some(name.clone()));
        }
        Some(Goal::Named(name)) => return Err(unknown_type(name, &names)),
        None if has_ratings || TypeNames::new(names.iter().copied()).are_verdicts() => Some(LIKED),
        None if names.len() <= MOST_ACTIONS => purchase(),
        None => None,
    };
    notes.extend(goal.map(|goal| {
        let message = format!(
            "The goal is {}: calls answer for that type, with every other as evidence. To change that, set goal.",
            quoted(goal)
        );
        Note::new("goal", message)
    }));
    Ok(goal.map(Into::into))
}
