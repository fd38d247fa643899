//! The catalogue's entry for `rules`, the unlearned baseline for networks with types.

use super::{Build, MethodInfo, Needs};
use crate::error::Result;
use crate::features::Topic;
use crate::rules::Depth;
use crate::score::Scorer;
use crate::score::itemised::Itemised;
use std::rc::Rc;

pub(super) const ID: &str = "rules";

/// A candidate's share of the type's links counts this much, so it only breaks ties.
const POPULARITY: f64 = 1e-3;

fn build(build: &Build) -> Result<Rc<Scorer>> {
    let Some(view) = build.context.type_view(Depth::Rules)? else {
        fail!(
            NotApplicable,
            "\"{ID}\" needs types of link, and this network has none. Read it with columns: {{ source, target, type }}, or choose another method."
        );
    };
    let for_work = view.clone();
    let signal = Itemised::new(
        move |x| for_work.work(x),
        move |x, emit| {
            let (query, evidence) = (view.query(x), &view.evidence);
            let supported = evidence.supported(query, Depth::Rules);
            emit(
                "the most confident rule",
                &mut supported
                    .iter()
                    .map(|(y, own)| (*y, own.best_rules[0].max(own.best_constants[0]).into())),
            );
            if !evidence.end_profiles(&[x], query.relation)[0].is_plausible() {
                return;
            }
            let (graph, inverse) = (
                &evidence.multigraph,
                evidence.multigraph.inverse(query.relation),
            );
            let per_link = POPULARITY / graph.edges_by(inverse) as f64;
            let popularity = |&y| (y, per_link * graph.answers(y, inverse).len() as f64);
            emit(
                "how common the answer is",
                &mut graph.holders(inverse).iter().map(popularity),
            );
        },
    );
    Ok(Scorer::new(build.graph, signal))
}

pub(super) fn entry() -> MethodInfo {
    MethodInfo {
        id: ID,
        name: "Rules",
        family: "Types of link",
        description: "The confidence of the best rule that leads to the pair, where a rule says that a path of some types, or a link to one particular node, implies a link of the asked type. The more common answer wins a tie.",
        formula: r"\max_{\text{rules from } x \text{ to } y} \frac{\text{hits}}{\text{pairs} + 5}",
        source: "Meilicke et al. 2019",
        needs: Needs {
            types: true,
            ..Needs::NOTHING
        },
        topic: Some(Topic::PathRules),
        uses_types: true,
        build,
        ..MethodInfo::blank()
    }
}
