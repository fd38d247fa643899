//! A column of texts as weighted words (TF-IDF).

use crate::network::{Adjacency, Datum, Rows};
use crate::sort::Arrange;
use crate::vectors::Sparse;
use unicode_segmentation::UnicodeSegmentation;

/// Whether a text is a list whose items may have blanks or punctuation of their own.
fn is_list(text: &str) -> bool {
    text.contains('|')
        || text.starts_with('[') && text.ends_with(']')
        || text.contains([';', ',']) && !text.contains(' ')
}

fn split(text: &str, as_tags: bool) -> Vec<&str> {
    if !as_tags {
        return text.unicode_words().collect();
    }
    let tags = text
        .split(['|', ';', ','])
        .map(|tag| tag.trim_matches([' ', '[', ']', '"', '\'']));
    tags.filter(|tag| !tag.is_empty()).collect()
}

pub(super) struct Words {
    vocabulary: Vec<String>,
    /// By row: its words, ascending.
    used: Adjacency,
    /// Laid out like the items of `used`. The squares of a row add up to 1.
    weights: Vec<f32>,
}

impl Words {
    pub fn of(data: &[Datum]) -> Self {
        /// A column is of tags if one text in this many is a list.
        const TELLING_LISTS: usize = 5;
        let texts = data.iter().map(|datum| match datum {
            Datum::Text(text) => &**text,
            _ => "",
        });
        let filled = texts.clone().filter(|text| !text.is_empty()).count();
        let as_tags = texts.clone().filter(|text| is_list(text)).count() * TELLING_LISTS > filled;

        let mut vocabulary = indexmap::IndexSet::<String, foldhash::fast::FixedState>::default();
        let mut lists: Vec<Vec<u32>> = Vec::new();
        for text in texts {
            let number = |word: &str| vocabulary.insert_full(word.to_lowercase()).0 as u32;
            let mut list: Vec<u32> = split(text, as_tags).into_iter().map(number).collect();
            list.sort_unstable();
            list.dedup();
            lists.push(list);
        }
        let mut uses = vec![0.0; vocabulary.len()];
        for &word in lists.iter().flatten() {
            uses[word as usize] += 1.0;
        }
        let rarity = |&word: &u32| libm::log((1.0 + filled as f64) / uses[word as usize]);
        let mut weights = Vec::new();
        for list in &lists {
            let length = list
                .iter()
                .map(|word| rarity(word) * rarity(word))
                .sum::<f64>()
                .sqrt();
            weights.extend(list.iter().map(|word| (rarity(word) / length) as f32));
        }
        Self {
            vocabulary: vocabulary.into_iter().collect(),
            used: Rows::from_lists(lists.into_iter().map(Vec::into_iter)),
            weights,
        }
    }

    /// Calls `visit` with each word that two rows share, and what it adds to their cosine.
    pub fn shared<'a>(&'a self, a: usize, b: usize, mut visit: impl FnMut(&'a str, f32)) {
        let (a, b) = (a as u32, b as u32);
        let (own, other) = (
            &self.weights[self.used.span(a)],
            &self.weights[self.used.span(b)],
        );
        Adjacency::intersect(&self.used[a], &self.used[b], |here, there| {
            visit(
                &self.vocabulary[self.used[a][here] as usize],
                own[here] * other[there],
            );
        });
    }

    /// Words that occur once say nothing of any pair, and are left out.
    pub fn matrix(&self) -> Sparse {
        /// The commonest so many words bound the memory of the factors.
        const MOST_WORDS: usize = 50_000;
        let mut uses = vec![0u32; self.vocabulary.len()];
        for &word in self.used.items() {
            uses[word as usize] += 1;
        }
        let mut kept: Vec<usize> = (0..uses.len()).filter(|&word| uses[word] > 1).collect();
        kept.arrange_by_key(|&word| (u32::MAX - uses[word], word));
        kept.truncate(MOST_WORDS);
        let mut columns = vec![None; uses.len()];
        for (column, &word) in (0..).zip(&kept) {
            columns[word] = Some(column);
        }
        let mut entries = Vec::new();
        for row in 0..self.used.rows() as u32 {
            for (&word, &weight) in self.used[row]
                .iter()
                .zip(&self.weights[self.used.span(row)])
            {
                entries.extend(columns[word as usize].map(|column| (row, column, weight)));
            }
        }
        Sparse {
            rows: self.used.rows(),
            columns: kept.len(),
            entries,
        }
    }
}

#[test]
fn tags_stay_whole_and_prose_is_split() {
    let shared = |texts: [&str; 2]| {
        let mut found = Vec::new();
        Words::of(&texts.map(|text| Datum::Text(text.into())))
            .shared(0, 1, |word, _| found.push(word.to_owned()));
        found
    };
    assert_eq!(shared(["C++|New York", "c++|York|C#"]), ["c++"]);
    assert_eq!(shared(["Old York, again", "new york"]), ["york"]);
}
