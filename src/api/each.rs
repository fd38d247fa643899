//! `predictEach`.

use super::Network;
use super::lists::{ListRequest, ListRow};
use super::prediction::{PredictOptions, Prediction, USUAL_TOP_OF_EACH, chosen};
use crate::error::Result;
use crate::jobs::{Job, Plan};
use crate::network::Node;
use crate::progress::Progress;
use crate::random::Seed;

impl Network {
    /// Every node's most likely links, node by node. A pair can appear once from each end.
    ///
    /// ```
    /// # let network = linkcast::Network::read(b"ann bob\nbob cy\ncy dee", &Default::default())?;
    /// let options = linkcast::options(r#"{ "method": "ra", "nodes": ["dee", "ann"], "top": 1 }"#)?;
    /// let best = network.predict_each(&options, &Default::default())?;
    /// assert_eq!([best[0].target, best[1].target], ["bob", "cy"]);
    /// # Ok::<(), linkcast::Error>(())
    /// ```
    pub fn predict_each(
        &self,
        options: &PredictOptions,
        progress: &Progress,
    ) -> Result<Vec<Prediction<'_>>> {
        PredictionOfEach {
            network: self,
            options,
        }
        .run(progress)
    }
}

/// `predictEach` as a [`Job`]. A part is the lists of a slice of the nodes.
pub(crate) struct PredictionOfEach<'n, 'o> {
    pub network: &'n Network,
    pub options: &'o PredictOptions,
}

impl PredictionOfEach<'_, '_> {
    fn nodes(&self) -> Result<Vec<Node>> {
        let Self { network, options } = self;
        let Some(names) = &options.nodes else {
            return Ok(network.graph().side(options.side).collect());
        };
        names
            .iter()
            .map(|name| network.labels().find(&name.0, options.side))
            .collect()
    }

    /// The options, with the seed that all parts share.
    fn seeded(&self, plan: Plan) -> PredictOptions {
        PredictOptions {
            seed: Seed::Fixed(plan.seed),
            ..self.options.clone()
        }
    }
}

impl<'n> Job for PredictionOfEach<'n, '_> {
    type Part = Vec<ListRow>;
    type Outcome = Vec<Prediction<'n>>;

    fn plan(&self, workers: u32) -> Result<Plan> {
        let Self { network, options } = self;
        if options.node.is_some() {
            fail!(
                InvalidOption,
                "predictEach takes nodes, not node. For one node, call predict."
            );
        }
        network.check_side(options.side)?;
        let share = self.nodes()?.len() as f64 / network.graph().nodes as f64;
        let method = chosen(&options.method, options.model.as_ref())?;
        let mut cost = network.whole().cost(&[method]);
        cost.work *= share;
        Ok(Plan::sliced(options.seed.draw()?, cost, workers))
    }

    fn run_part(&self, plan: Plan, part: u32, progress: &Progress) -> Result<Vec<ListRow>> {
        let top = self.options.top.unwrap_or(USUAL_TOP_OF_EACH);
        let (nodes, options) = (self.nodes()?, self.seeded(plan));
        ListRequest::new(self.network, &options, true)?.best_of_each(
            &nodes,
            plan.slice(part),
            top,
            progress,
        )
    }

    fn merge(
        &self,
        plan: Plan,
        parts: Vec<Vec<ListRow>>,
        progress: &Progress,
    ) -> Result<Self::Outcome> {
        let options = self.seeded(plan);
        ListRequest::new(self.network, &options, true)?.predictions(&parts.concat(), progress)
    }
}
