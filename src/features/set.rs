//! Some features on one graph: turns pairs into rows of numbers.

use super::closeness::Walker;
use super::definition::{Formula, Measure, TypedFormula};
use super::description::Topic;
use super::inputs::Inputs;
use super::name::{End, EventView, FeatureColumn};
use super::per_node::NodeValues;
use super::walks::LANES;
use crate::error::Result;
use crate::learn::FeatureBlock;
use crate::network::{Graph, Layers, Node, Pair};
use crate::progress::Progress;
use crate::rules::{Depth, TypeView};
use crate::score::Scorer;
use std::rc::Rc;

/// Values are capped here, so that sums of them stay finite in single precision.
const LARGEST: f64 = 1e30;

/// Time cut into snapshots, of which features see those before `next`.
pub(crate) struct Snapshots<'a> {
    pub layers: &'a Layers,
    pub next: usize,
    /// How many make the union.
    pub window: usize,
}

impl Snapshots<'_> {
    /// The events of the snapshots at positions `from..to`.
    pub fn between(&self, graph: &Graph, from: usize, to: usize) -> Rc<Graph> {
        let start = |position: usize| {
            self.layers
                .starts
                .get(position)
                .copied()
                .unwrap_or(f64::INFINITY)
        };
        let before = |link: usize, position: usize| {
            graph
                .times(link)
                .partition_point(|&time| time < start(position))
        };
        Rc::new(graph.filter(|link| before(link, from)..before(link, to)))
    }

    fn view(&self, graph: &Graph, view: EventView) -> Rc<Graph> {
        let back = |count: usize| self.next.saturating_sub(count);
        match view {
            EventView::Whole | EventView::AllTypes => self.between(graph, 0, self.next),
            EventView::Snapshot(age) => self.between(graph, back(age), back(age - 1)),
            EventView::Union => self.between(graph, back(self.window), self.next),
        }
    }
}

#[derive(Clone)]
enum BuiltColumn {
    End(Rc<NodeValues>, End),
    Pair(Rc<Scorer>),
    Closeness(&'static Formula),
    Typed(&'static TypedFormula),
}

#[derive(Clone)]
pub(crate) struct FeatureSet {
    pub graph: Rc<Graph>,
    pub chosen: Vec<FeatureColumn>,
    /// If any feature is made from walks.
    pub walker: Option<Rc<Walker>>,
    /// If any is made from types of link: the asked type, and how much evidence they need.
    pub typed: Option<(TypeView, Depth)>,
    columns: Vec<BuiltColumn>,
}

fn single(value: f64) -> f32 {
    if value < LARGEST {
        value as f32
    } else {
        LARGEST as f32
    }
}

/// Makes the columns of one set.
struct Maker<'a> {
    graph: &'a Rc<Graph>,
    snapshots: Option<&'a Snapshots<'a>>,

    views: Vec<(EventView, Inputs)>,
    /// The two columns of a node's number share it.
    last_ends: Option<(&'a str, Rc<NodeValues>)>,
}

impl Maker<'_> {
    fn inputs(&mut self, view: EventView) -> &Inputs {
        let place = self
            .views
            .iter()
            .position(|(known, _)| *known == view)
            .unwrap_or_else(|| {
                let graph = match (self.snapshots, &self.graph.all_types, view) {
                    (Some(snapshots), ..) => snapshots.view(self.graph, view),
                    (None, Some(all_types), EventView::AllTypes) => all_types.clone(),
                    _ => self.graph.clone(),
                };
                self.views.push((view, Inputs::new(graph)));
                self.views.len() - 1
            });
        &self.views[place].1
    }

    fn column(&mut self, chosen: &FeatureColumn) -> BuiltColumn {
        let definition = chosen.definition;

        match &definition.measure {
            Measure::Closeness { formula, .. } => BuiltColumn::Closeness(formula),
            Measure::Typed { formula, .. } => BuiltColumn::Typed(formula),
            Measure::Pair(make) => BuiltColumn::Pair(make(self.inputs(chosen.view))),
            Measure::Ends(make) => self.ends(chosen, &|inputs| {
                NodeValues::known(make(inputs).into_iter().map(single).collect())
            }),
            Measure::CostlyEnds(routes) => self.ends(chosen, &|inputs| {
                NodeValues::on_demand(&inputs.graph, *routes)
            }),
        }
    }

    fn ends(
        &mut self,
        chosen: &FeatureColumn,
        make: &dyn Fn(&Inputs) -> Rc<NodeValues>,
    ) -> BuiltColumn {
        let name = &chosen.definition.about.name[..];
        let shared = self.last_ends.take().filter(|last| last.0 == name);
        let values = shared
            .map(|last| last.1)
            .unwrap_or_else(|| make(self.inputs(chosen.view)));

        self.last_ends = Some((name, values.clone()));
        BuiltColumn::End(values, chosen.end.unwrap_or(End::Source))
    }
}

impl FeatureSet {
    pub fn new(graph: &Rc<Graph>, chosen: &[FeatureColumn], snapshots: Option<&Snapshots>) -> Self {
        let mut maker = Maker {
            graph,
            snapshots,
            views: Vec::new(),

            last_ends: None,
        };
        let columns = chosen.iter().map(|chosen| maker.column(chosen)).collect();
        let depths = chosen
            .iter()
            .filter_map(|chosen| match chosen.definition.measure {
                Measure::Closeness { depth, .. } => Some(depth),
                _ => None,
            });

        let walker = depths
            .max()
            .map(|depth| Rc::new(Walker::new(maker.inputs(EventView::Whole), depth)));
        Self {
            graph: graph.clone(),
            chosen: chosen.to_vec(),
            walker,
            typed: None,
            columns,
        }
    }

    /// The same features, with those from types of link computed for one type. Without this they are 0.
    pub fn for_type(&self, view: TypeView) -> Self {
        let depths = self.chosen.iter().filter_map(FeatureColumn::typed_depth);
        Self {
            typed: depths.max().map(|depth| (view, depth)),
            ..self.clone()
        }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Call with up to [`LANES`] sources before asking for their rows.
    pub fn prepare(&self, sources: &[Node]) {
        if let Some(walker) = &self.walker {
            walker.prepare(sources);
        }
    }

    /// The features whose best pairs are worth a closer look, each with its topic.
    pub fn nominators(&self) -> Vec<(Rc<Scorer>, Topic)> {
        let mut nominators = Vec::new();
        for (chosen, column) in self.chosen.iter().zip(&self.columns) {
            if let (true, BuiltColumn::Pair(scorer)) = (chosen.definition.nominates, column) {
                nominators.push((scorer.clone(), chosen.topic()));
            }
        }
        nominators
    }

    /// The scorers of those features, and of three-step paths.
    pub fn candidate_indices(&self) -> Vec<Rc<Scorer>> {
        let mut indices: Vec<Rc<Scorer>> = self
            .nominators()
            .into_iter()
            .map(|(index, _)| index)
            .collect();
        indices.extend(
            self.walker
                .as_ref()
                .map(|walker| walker.three_steps.clone()),
        );
        indices
    }

    #[inline(never)]
    fn fill_end(&self, values: &[f32], end: End, x: Node, targets: &[Node], out: &mut [f32]) {
        let own = values[x as usize];
        // A bipartite pair can be asked for from its target.
        let is_source = self.graph.is_directed() || targets[0] > x;
        if end == if is_source { End::Source } else { End::Target } {
            return out.fill(own);
        }
        let lowest = if end == End::Higher { own } else { 0.0 };
        let highest = if end == End::Lower { own } else { f32::MAX };
        for (cell, &y) in out.iter_mut().zip(targets) {
            // Values are not negative, so their bits order as they do, and compare without a branch.
            let bits = values[y as usize]
                .to_bits()
                .max(lowest.to_bits())
                .min(highest.to_bits());
            *cell = f32::from_bits(bits);
        }
    }

    /// The features of `x` with each of `targets`.
    pub fn block(&self, x: Node, targets: &[Node]) -> FeatureBlock {
        let mut values = vec![0.0; targets.len() * self.width()];
        if targets.is_empty() {
            return FeatureBlock { rows: 0, values };
        }
        let closeness = self
            .walker
            .as_ref()
            .map(|walker| walker.measure(x, targets))
            .unwrap_or_default();
        let (query, candidates) = match &self.typed {
            Some((view, depth)) => view.evidence.candidates(view.query(x), *depth, targets),
            None => Default::default(),
        };
        for (column, out) in self
            .columns
            .iter()
            .zip(values.chunks_exact_mut(targets.len()))
        {
            match column {
                BuiltColumn::End(values, end) => {
                    self.fill_end(&values.covering(&[&[x], targets]), *end, x, targets, out)
                }
                BuiltColumn::Pair(scorer) => {
                    for (cell, &value) in out.iter_mut().zip(&*scorer.gather(x, targets)) {
                        *cell = single(value);
                    }
                }
                BuiltColumn::Closeness(formula) => formula(&closeness, out),
                BuiltColumn::Typed(formula) => formula(&query, &candidates, out),
            }
        }
        FeatureBlock {
            rows: targets.len(),
            values,
        }
    }

    /// Appends a row for `x` with each of `targets`.
    pub fn fill(&self, x: Node, targets: &[Node], rows: &mut Vec<f32>) {
        self.block(x, targets)
            .append_rows(&(0..targets.len()).collect::<Vec<_>>(), rows);
    }

    /// Appends a row for each of some pairs, which are sorted by source.
    pub fn fill_pairs(
        &self,
        pairs: &[Pair],
        rows: &mut Vec<f32>,
        progress: &Progress,
    ) -> Result<()> {
        let runs: Vec<&[Pair]> = pairs.chunk_by(|a, b| a.0 == b.0).collect();
        for (done, block) in runs.chunks(LANES).enumerate() {
            progress.report(done * LANES, runs.len())?;
            self.prepare(&block.iter().map(|run| run[0].0).collect::<Vec<_>>());
            for run in block {
                let targets: Vec<Node> = run.iter().map(|pair| pair.1).collect();
                self.fill(run[0].0, &targets, rows);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::Situation;

    fn kite() -> Rc<Graph> {
        Graph::of(&[
            (0, 1),
            (0, 2),
            (1, 2),
            (1, 3),
            (2, 3),
            (3, 4),
            (0, 1),
            (4, 5),
        ])
    }

    fn row(set: &FeatureSet, (x, y): Pair) -> Vec<f32> {
        set.block(x, &[y]).values
    }

    #[test]
    fn features_have_the_values_that_their_sentences_say() {
        let names = [
            "cn",
            "overlap",
            "degree:min",
            "degree:max",
            "hops",
            "contacts:max",
            "idle:max",
        ];
        let set = FeatureSet::new(
            &kite(),
            &names.map(|name| FeatureColumn::named(name).unwrap()),
            None,
        );
        assert_eq!(row(&set, (0, 3)), [2.0, 1.0, 2.0, 3.0, 2.0, 3.0, 0.25]);
    }

    #[test]
    fn every_feature_is_sound_and_the_same_from_either_end() {
        let set = FeatureSet::new(
            &kite(),
            &FeatureColumn::for_auto(&Situation::fullest(false)),
            None,
        );
        for pair in [(0, 3), (0, 1), (2, 5)] {
            let back = row(&set, (pair.1, pair.0));
            for ((there, back), chosen) in row(&set, pair).into_iter().zip(back).zip(&set.chosen) {
                assert!(
                    there >= 0.0 && (there - back).abs() <= 1e-5 * there,
                    "{}",
                    chosen.name()
                );
            }
        }
    }
}
