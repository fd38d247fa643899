//! How the named columns of a wide table hang together: which describes which, and which lists members.

use super::lists;
use super::profile::Study;
use super::words::Subject;

pub struct Structure<'a> {
    study: &'a Study<'a>,
    /// Pairs of columns in which each value of the first comes with one value of the second.
    dependences: Vec<(usize, usize)>,
    /// Columns whose cells list people or products.
    member_lists: Vec<usize>,
}

impl<'a> Structure<'a> {
    pub fn of(study: &'a Study<'a>) -> Self {
        let mut structure = Self {
            study,
            dependences: Vec::new(),
            member_lists: Vec::new(),
        };
        if !study.has_words() {
            return structure;
        }
        for column in study.columns() {
            let heading = study.headings.of(column);
            if matches!(heading.subject(), Subject::PEOPLE | Subject::PRODUCTS)
                && lists::holds_lists(study, column)
            {
                structure.member_lists.push(column);
            }
            if study.table.width <= 2 || !heading.subject().is_node() && !heading.is_identifier() {
                continue;
            }
            let own = &study.profiles[column];
            for (other, theirs) in study.profiles.iter().enumerate() {
                // Columns of the same names are the ends of a tree's links.
                let share_names = || !own.is_numeric() && own.overlap(theirs).share > 0.0;
                if other != column && own.determines(theirs) && !share_names() {
                    structure.dependences.push((column, other));
                }
            }
        }
        structure
    }

    fn determines(&self, key: usize, column: usize) -> bool {
        self.dependences.contains(&(key, column))
    }

    /// Whether one of two columns only describes the other.
    pub fn are_dependent(&self, first: usize, second: usize) -> bool {
        self.determines(first, second) || self.determines(second, first)
    }

    /// Whether a column is the country, the category or the second name of another column's nodes.
    pub fn is_attribute(&self, column: usize) -> bool {
        let standing = |column: usize| {
            let heading = self.study.headings.of(column);
            (
                heading.subject().is_node(),
                heading.is_code(),
                std::cmp::Reverse(column),
            )
        };
        // An order has one customer, who is a node all the same.
        let is_owner = matches!(
            self.study.headings.of(column).subject(),
            Subject::PEOPLE | Subject::OCCASIONS
        );
        self.study.columns().any(|key| {
            self.determines(key, column)
                && if self.determines(column, key) {
                    let subject = |column: usize| self.study.headings.of(column).subject();
                    standing(key) > standing(column)
                        && (!is_owner || subject(key) == subject(column))
                } else {
                    !is_owner
                }
        })
    }

    /// Whether one column holds orders or visits, and the other the one person behind each.
    pub fn is_owned_by(&self, occasions: usize, people: usize) -> bool {
        let own = &self.study.profiles[occasions];
        self.study.headings.of(occasions).subject() == Subject::OCCASIONS
            && self.study.headings.of(people).subject() == Subject::PEOPLE
            && !own.is_mostly_empty()
            && (self.determines(occasions, people) || own.is_key() && self.has_member_lists())
    }

    pub fn lists_members(&self, column: usize) -> bool {
        self.member_lists.contains(&column)
    }

    pub fn has_member_lists(&self) -> bool {
        !self.member_lists.is_empty()
    }
}
