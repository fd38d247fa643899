//! Finds the two columns that hold the nodes, by scoring each pair that could.
//!
//! Scores are in points of evidence. The weights were set by judgement, and the reader's tests hold
//! them to files of each kind.

use super::profile::{Overlap, Profile, Study};
use super::structure::Structure;
use super::words::Subject;
use crate::sort::Arrange;

/// The best reading must be this far ahead of the next, or both are offered.
const CLEAR_LEAD: f64 = 1.5;
/// Readings further behind than this are not offered, and no more than so many are.
const WORTH_OFFERING: f64 = 5.0;
const MOST_OFFERED: usize = 4;
/// A table with more columns than this, under unfamiliar names, is asked about whatever its scores.
const WIDEST_GUESS: usize = 6;

/// By place: the first two columns; two neighbours after a time or a row number; two columns with a
/// relation between them.
const FIRST_TWO: f64 = 4.0;
const AFTER_A_LEAD: f64 = 1.5;
const AROUND_A_RELATION: f64 = 1.0;
/// For columns that hold the same values. A partial overlap earns the root of its share.
const SAME_VALUES: f64 = 6.0;
/// For never being equal in a row, where chance would make them so at least `TELLING_LOOPS` times.
const AVOIDS_LOOPS: f64 = 2.0;
const TELLING_LOOPS: f64 = 3.0;
/// For overlapping each other, and none of the columns before them.
const STANDS_APART: f64 = 1.0;
const ROWS_BEYOND_CHANCE: usize = 8;
const SPELLED_ALIKE: f64 = 1.0;
const NAMED_AS_NODES: f64 = 2.5;
/// For a column of lists beside one that names each row, as authors stand beside their paper.
const GROUP_AND_MEMBERS: f64 = 6.0;
/// For customers over their orders, and for ids over names. It orders two readings, and settles nothing.
const PREFERRED: f64 = 0.5;
/// Against a column, by how badly it suits.
const DOUBTFUL: f64 = -1.5;
const CONSTANT: f64 = -2.0;
const UNLIKELY: f64 = -2.5;
const HARDLY_POSSIBLE: f64 = -7.0;
/// A column has few values beside another if that has this many times more.
const FEW_VALUES: usize = 4;
/// It takes this many rows to tell a row number or a flag from a node.
const TELLING_ROWS: usize = 5;

/// Two columns as the source and the target.
pub struct EndColumns {
    pub source: usize,
    pub target: usize,
    score: f64,
}

/// The ends that the headers name outright. A `target` of zeros and ones is a label, not a node.
pub fn named(study: &Study) -> Option<(usize, usize)> {
    let suits = |column: usize| {
        study
            .profiles
            .get(column)
            .is_none_or(|own| !(own.dates || own.is_flag() && own.rows() >= TELLING_ROWS))
    };
    let by_role = study.headings.role_pairs().find(|&(source, target)| {
        study.table.width <= 2
            || suits(source) && suits(target)
            || study.headings.is_plainly_a_header()
    });
    let by_number = study.headings.numbered_pairs().find(|&(first, _)| {
        study
            .profiles
            .get(first)
            .is_none_or(|own| own.is_whole() && !own.dates)
    });
    match (by_role, by_number) {
        // author1, author2, subject, object
        (Some(role), Some(pair))
            if pair.1 < role.0.min(role.1) && !study.headings.is_plainly_a_header() =>
        {
            Some(pair)
        }
        _ => by_role.or(by_number),
    }
}

struct EndsJudge<'a> {
    study: &'a Study<'a>,
    structure: &'a Structure<'a>,
    /// Columns that are neither empty nor called a time, a weight, a type or an index.
    open: Vec<usize>,
}

impl EndsJudge<'_> {
    fn header_evidence(&self, column: usize) -> f64 {
        let heading = self.study.headings.of(column);
        let own = &self.study.profiles[column];
        let names_recurring_nodes = |&&other: &&usize| {
            let heading = self.study.headings.of(other);
            (heading.subject().is_node() || heading.is_identifier())
                && !self.study.profiles[other].is_key()
        };
        let has_id = self
            .open
            .iter()
            .any(|&other| self.study.headings.of(other).plain == "id");
        match heading.subject() {
            // `tweet_id` or `id` beside two better columns numbers the rows.
            _ if heading.is_identifier()
                && own.is_key()
                && !self.structure.has_member_lists()
                && self.open.iter().filter(names_recurring_nodes).count() >= 2 =>
            {
                HARDLY_POSSIBLE
            }
            _ if heading.plain == "name" && own.is_key() && has_id => UNLIKELY,
            _ if own.is_mostly_empty() && !heading.names_customers() => HARDLY_POSSIBLE,
            _ if self.structure.is_attribute(column) => HARDLY_POSSIBLE,
            Subject::Kind(_) | Subject::AnyNode => NAMED_AS_NODES,
            Subject::Property => UNLIKELY,
            Subject::Unknown if heading.is_identifier() => NAMED_AS_NODES,
            Subject::Unknown if heading.is_measure() && own.is_numeric() => HARDLY_POSSIBLE,
            Subject::Unknown if heading.hints_at_time() => UNLIKELY,
            Subject::Unknown => 0.0,
        }
    }

    /// What speaks against a column as one end, beside `other` as the second.
    fn value_evidence(own: &Profile, other: &Profile) -> f64 {
        let is_long = own.rows() >= TELLING_ROWS;
        let is_epoch = own.calendar_numbers && own.range().is_some_and(|(lowest, _)| lowest > 1e4);
        let faults = [
            (own.dates, 2.0 * HARDLY_POSSIBLE),
            (own.times_of_day, UNLIKELY),
            (!own.is_whole(), HARDLY_POSSIBLE),
            (
                own.range().is_some_and(|(lowest, _)| lowest < 0.0),
                UNLIKELY,
            ),
            (
                own.calendar_numbers && !other.calendar_numbers,
                if is_epoch { HARDLY_POSSIBLE } else { UNLIKELY },
            ),
            (is_epoch && other.calendar_numbers, DOUBTFUL),
            (is_long && own.counts_rows(), UNLIKELY),
            (is_long && own.is_flag() && !own.is_grouped(), UNLIKELY),
        ];
        faults
            .iter()
            .filter(|fault| fault.0)
            .map(|fault| fault.1)
            .sum()
    }

    fn has_few_values(own: &Profile, other: &Profile) -> bool {
        own.distinct() * FEW_VALUES <= other.distinct()
            || own.distinct() == 1 && other.distinct() > 1
    }

    /// Whether the second column has a few values of its own, and the columns around it have some in common.
    fn are_triples(&self) -> bool {
        let [subject, relation, object] = match self.open[..] {
            [a, b, c, ..] => [a, b, c].map(|column| &self.study.profiles[column]),
            _ => return false,
        };
        let is_apart = |end: &Profile| {
            Self::has_few_values(relation, end) && relation.overlap(end).share == 0.0
        };
        !relation.is_numeric()
            && is_apart(subject)
            && is_apart(object)
            && !object.is_numeric()
            && subject.overlap(object).share > 0.0
    }

    fn place_evidence(&self, first: usize, second: usize) -> f64 {
        let profile = |place: usize| &self.study.profiles[self.open[place]];
        let could_lead = |place: usize| {
            let own = profile(place);
            own.is_ascending()
                || own.is_on_the_calendar()
                || own.times_of_day
                || Self::has_few_values(own, profile(second))
        };
        let is_relation =
            || !profile(1).is_numeric() || Self::has_few_values(profile(1), profile(2));
        match (first, second) {
            (0, 2) if self.are_triples() => FIRST_TWO,
            (0, 1) if self.are_triples() => 0.0,
            (0, 1) => FIRST_TWO,
            (0, 2) if is_relation() => AROUND_A_RELATION,
            _ if second == first + 1 && (0..first).all(could_lead) => AFTER_A_LEAD,
            _ => 0.0,
        }
    }

    /// `most_values` is that of the best-stocked pair that overlaps: a few classes overlap easily.
    fn overlap_evidence(overlap: &Overlap, rows: usize, most_values: usize) -> f64 {
        if 2 * overlap.loops > rows && rows > 1 {
            return UNLIKELY;
        }
        let weight = (overlap.values as f64 / most_values as f64).min(1.0);
        let avoids_loops = overlap.loops == 0 && overlap.chance_loops >= TELLING_LOOPS;
        (SAME_VALUES * overlap.share.sqrt() + if avoids_loops { AVOIDS_LOOPS } else { 0.0 })
            * weight.sqrt()
    }

    /// What the way in which two columns hang together says of them as ends.
    fn structure_evidence(&self, first: usize, second: usize) -> f64 {
        let (group, members) =
            match [first, second].map(|column| self.structure.lists_members(column)) {
                [true, true] => return HARDLY_POSSIBLE,
                [false, false] if self.structure.are_dependent(first, second) => {
                    return HARDLY_POSSIBLE;
                }
                [false, false] => return 0.0,
                [false, true] => (first, second),
                [true, false] => (second, first),
            };
        if !self.study.profiles[group].is_key() {
            return 0.0;
        }
        GROUP_AND_MEMBERS
            + if self.study.headings.of(members).is_code() {
                PREFERRED
            } else {
                0.0
            }
    }

    /// Groups have members, people choose things and orders hold them, whichever column comes first.
    fn is_turned(&self, first: usize, second: usize) -> bool {
        let subject = |column: usize| self.study.headings.of(column).subject();
        match [first, second].map(|column| self.structure.lists_members(column)) {
            [first_lists, second_lists] if first_lists != second_lists => first_lists,
            _ => {
                subject(second) == Subject::PEOPLE && matches!(subject(first), Subject::Kind(1..))
                    || subject(second) == Subject::OCCASIONS && subject(first) == Subject::PRODUCTS
            }
        }
    }

    /// What speaks for linking orders to a column speaks for linking their customers to it, and the other way round.
    fn share_with_owners(&self, readings: &mut [EndColumns]) {
        for of_orders in 0..readings.len() {
            let EndColumns { source, target, .. } = readings[of_orders];
            let is_of_owners = |other: &EndColumns| {
                other.target == target
                    && self.structure.is_owned_by(source, other.source)
                    && !self.structure.is_attribute(other.source)
            };
            if let Some(of_owners) = readings.iter().position(is_of_owners) {
                let score = readings[of_orders].score.max(readings[of_owners].score);
                readings[of_orders].score = score;
                readings[of_owners].score = score + PREFERRED;
            }
        }
    }

    fn score_all(&self) -> Vec<EndColumns> {
        /// A pair overlaps if at least this share of its values is in both columns.
        const OVERLAPPING: f64 = 0.2;
        let profiles = &self.study.profiles;
        let mut pairs = Vec::new();
        for second in 1..self.open.len() {
            for first in 0..second {
                pairs.push((
                    first,
                    second,
                    profiles[self.open[first]].overlap(&profiles[self.open[second]]),
                ));
            }
        }
        let overlapping = pairs.iter().filter(|pair| pair.2.share >= OVERLAPPING);
        let most_values = overlapping.map(|pair| pair.2.values).max().unwrap_or(1);

        let later_ones_overlap = pairs
            .iter()
            .any(|pair| pair.0 > 0 && pair.2.share >= 2.0 * OVERLAPPING);
        let sharing: foldhash::HashSet<(usize, usize)> = pairs
            .iter()
            .filter(|pair| pair.2.share > 0.0)
            .map(|pair| (self.open[pair.0], self.open[pair.1]))
            .collect();
        let shares_nothing = |a: usize, b: usize| !sharing.contains(&(a.min(b), a.max(b)));

        let mut readings = Vec::new();
        for (first, second, overlap) in pairs {
            let (source, target) = (self.open[first], self.open[second]);
            let (a, b) = (&profiles[source], &profiles[target]);
            let mut score = self.place_evidence(first, second);
            let stand_apart = self.open[..second].iter().all(|&column| {
                column == source || shares_nothing(column, source) && shares_nothing(column, target)
            });
            // In a few rows of small numbers, any two columns overlap by chance.
            if stand_apart || a.rows() >= ROWS_BEYOND_CHANCE {
                score += Self::overlap_evidence(&overlap, a.rows(), most_values);
            }
            if stand_apart && first > 0 && overlap.share >= OVERLAPPING {
                score += STANDS_APART;
            }
            score += self.header_evidence(source) + self.header_evidence(target);
            score += Self::value_evidence(a, b) + Self::value_evidence(b, a);
            score += self.structure_evidence(source, target);
            // The first rows of a file that is sorted by source have few sources.
            if Self::has_few_values(a, b) && !(first == 0 && a.is_grouped() && !later_ones_overlap)
                || Self::has_few_values(b, a)
            {
                score += if a.distinct().min(b.distinct()) == 1 {
                    CONSTANT
                } else {
                    DOUBTFUL
                };
            }
            if a.looks_like(b) {
                score += SPELLED_ALIKE;
            } else if a.is_numeric() != b.is_numeric() {
                score -= SPELLED_ALIKE;
            }
            readings.push(if self.is_turned(source, target) {
                EndColumns {
                    source: target,
                    target: source,
                    score,
                }
            } else {
                EndColumns {
                    source,
                    target,
                    score,
                }
            });
        }
        self.share_with_owners(&mut readings);
        readings
    }
}

/// The one reading that is clearly best, or else several to choose from, best first.
pub fn plausible(study: &Study, structure: &Structure) -> Vec<EndColumns> {
    let is_open = |&column: &usize| {
        let heading = study.headings.of(column);
        let is_index = study.table.header.is_some()
            && column == 0
            && (heading.plain.is_empty() || heading.is_one_of("index unnamed0"));
        heading.time_rank().or(heading.weight_rank()).is_none()
            && !is_index
            && !heading.is_surely_a_type()
            && study.profiles[column].distinct() > 0
    };
    let mut open: Vec<usize> = study.columns().filter(is_open).collect();
    if open.len() < 2 {
        open = study.columns().collect();
    }
    let is_wide = study.table.header.is_some() && open.len() > WIDEST_GUESS;
    let mut readings = EndsJudge {
        study,
        structure,
        open,
    }
    .score_all();
    readings.arrange_by(|a, b| b.score.total_cmp(&a.score));
    let Some(best) = readings.first() else {
        return readings;
    };

    let is_known = |column: usize| matches!(study.headings.of(column).subject(), Subject::Kind(_));
    let lead = best.score - readings.get(1).map_or(f64::NEG_INFINITY, |next| next.score);
    let is_clear =
        lead >= CLEAR_LEAD && (!is_wide || is_known(best.source) && is_known(best.target));
    let worth_offering = readings
        .iter()
        .filter(|reading| best.score - reading.score <= WORTH_OFFERING)
        .count();
    readings.truncate(if is_clear {
        1
    } else {
        worth_offering.clamp(2, MOST_OFFERED)
    });
    readings
}
