//! What `next` learned: a ranker over named signals.

use super::signals::{OF_COLUMN, OF_NODE, OF_PAIR, OF_TIE, PLAIN_WIDTH};
use super::{NodeDirectory, View};
use crate::error::{Result, quoted};
use crate::features::{Description, Feature, Topic};
use crate::learn::Arrays;
use crate::learn::Net;
use crate::network::Node;
use crate::score::explanation::FeatureGroup;

/// At most this many columns of attributes are used, the first ones.
pub(super) const MOST_COLUMNS: usize = 12;
/// Only a model whose numbers were tampered with gives a margin beyond this.
const LARGEST_MARGIN: f32 = 1e6;

/// Every input, the source's first, given the names of the columns of attributes.
pub(super) fn inputs(columns: &[String]) -> Vec<Description<String>> {
    let mut inputs = Vec::new();
    for (end, is_source) in [("source", true), ("target", false)] {
        for signal in OF_NODE {
            inputs.push(Description {
                name: format!("{end}:{}", signal.name),
                sentence: format!("{} ({end})", signal.sentence),
                topic: if is_source {
                    Topic::Context
                } else {
                    signal.topic
                },
            });
        }
    }
    let plain = OF_TIE.iter().chain(OF_PAIR).map(|signal| (signal, ""));
    let described = columns
        .iter()
        .flat_map(|column| OF_COLUMN.iter().map(move |signal| (signal, &column[..])));
    for (signal, column) in plain.chain(described) {
        inputs.push(Description {
            name: format!("{}{column}", signal.name),
            sentence: format!("{}{column}", signal.sentence),
            topic: signal.topic,
        });
    }
    inputs
}

pub(super) fn row_width(columns: usize) -> usize {
    PLAIN_WIDTH + OF_COLUMN.len() * columns
}

pub(crate) struct NextModel {
    /// The names of the attributes that it uses.
    pub columns: Vec<String>,
    pub(super) ranker: Net,
}

impl NextModel {
    /// The inputs that have any weight, with their places.
    fn used(&self) -> impl Iterator<Item = (usize, Description<String>)> {
        let inputs = inputs(&self.columns).into_iter().enumerate();
        inputs.filter(|(place, _)| self.ranker.uses(*place))
    }

    pub fn features(&self) -> Vec<Feature> {
        let describe = |(_, input): (usize, Description<String>)| {
            let group = match input.topic {
                Topic::CommonNeighbours | Topic::Popularity | Topic::History => {
                    FeatureGroup::Structure
                }
                Topic::Attributes => FeatureGroup::Attributes,
                _ => FeatureGroup::Timing,
            };
            input.into_feature(group)
        };
        self.used().map(describe).collect()
    }

    /// Writes the weights, and returns the names of their features.
    pub fn save(&self, arrays: &mut Arrays) -> Vec<String> {
        let (places, inputs): (Vec<usize>, Vec<Description<String>>) = self.used().unzip();
        self.ranker.save(&places, arrays);
        inputs.into_iter().map(|input| input.name).collect()
    }

    /// `Err` has the name of a feature that does not exist, or nothing if the weights do not fit.
    pub fn load<'a>(
        names: &'a [String],
        arrays: &Arrays,
    ) -> std::result::Result<Self, Option<&'a str>> {
        let mut columns: Vec<String> = Vec::new();
        for name in names {
            let column = OF_COLUMN
                .iter()
                .find_map(|signal| name.strip_prefix(signal.name));
            let is_new = |column: &&str| columns.iter().all(|known| known != column);
            columns.extend(column.filter(is_new).map(String::from));
        }
        let inputs = inputs(&columns);
        let mut places = Vec::new();
        for name in names {
            places.push(
                inputs
                    .iter()
                    .position(|input| input.name == *name)
                    .ok_or(Some(&name[..]))?,
            );
        }
        let ranker =
            Net::load(arrays, &places, OF_NODE.len(), row_width(columns.len())).ok_or(None)?;
        Ok(Self { columns, ranker })
    }

    /// The places of its columns in a network.
    pub fn find_columns(&self, directory: &NodeDirectory) -> Result<Vec<usize>> {
        let find = |name: &String| {
            directory.column(name).ok_or_else(|| {
                error!(
                    NotApplicable,
                    "The model learned from the attribute {}, and this network lacks it. Give it with addNodes, or train with attributes: false.",
                    quoted(name)
                )
            })
        };
        self.columns.iter().map(find).collect()
    }

    pub(super) fn margins(
        &self,
        view: &View,
        columns: &[usize],
        targets: &[Option<Node>],
    ) -> Vec<f64> {
        let start = self.ranker.start(&view.context());
        let mut row = vec![0.0; row_width(columns.len())];
        let mut margins = Vec::with_capacity(targets.len());
        for &target in targets {
            view.fill(target, columns, &mut row);
            let margin = self.ranker.margin(&start, &row);
            margins.push(if margin.abs() < LARGEST_MARGIN {
                margin.into()
            } else {
                0.0
            });
        }
        margins
    }

    /// What each kind of evidence adds to a target's margin, against a target with no history.
    pub(super) fn evidence(
        &self,
        view: &View,
        columns: &[usize],
        target: Node,
    ) -> Vec<(Topic, f64)> {
        /// Orders of the kinds to average over, each taken forwards and backwards.
        const ORDERS: usize = 8;
        let start = self.ranker.start(&view.context());
        let mut row = vec![0.0; row_width(columns.len())];
        view.fill(Some(target), columns, &mut row);
        let mut kinds = Vec::new();
        let mut places = Vec::new();
        for input in &inputs(&self.columns)[OF_NODE.len()..] {
            if !kinds.contains(&input.topic) {
                kinds.push(input.topic);
            }
            places.extend(kinds.iter().position(|&kind| kind == input.topic));
        }
        let margins = |switches: &[f32]| {
            let margin = |switches: &[f32]| {
                let shown: Vec<f32> = row
                    .iter()
                    .zip(&places)
                    .map(|(value, &place)| value * switches[place])
                    .collect();
                f64::from(self.ranker.margin(&start, &shown))
            };
            switches.chunks_exact(kinds.len()).map(margin).collect()
        };
        let (_, shares) = crate::learn::attribution::contributions(
            &margins,
            &vec![1.0; kinds.len()],
            &vec![0.0; ORDERS * kinds.len()],
            &mut crate::random::stream(0, "reasons"),
        );
        kinds.iter().copied().zip(shares).collect()
    }
}
