//! Tells one network's data from another's, whatever file or order they came in. It is no defence
//! against forgery.

use super::{Datum, Graph, Labels};
use crate::random::{hash_text, mix};

/// Of the kind, names, events and attributes, as 16 hexadecimal digits.
pub(crate) fn fingerprint(graph: &Graph, labels: &Labels) -> String {
    let mut hash = hash_text(0, &format!("{:?}", graph.kind));
    let mut add = |value: u64| hash = mix(hash ^ value);
    for x in graph.all_nodes() {
        add(hash_text(0, labels.name(x)));
    }
    for (link, &(x, y)) in graph.links().iter().enumerate() {
        add(u64::from(x) << 32 | u64::from(y));
        add(graph.multiplicity(link) as u64);
        for value in graph.times(link).iter().chain(graph.weights(link)) {
            add(value.to_bits());
        }
        for &link_type in graph.event_types(link) {
            add(hash_text(0, graph.types.name(link_type)));
        }
    }
    if let Some(described) = &graph.attributes {
        for (column, attribute) in described.table.columns().iter().enumerate() {
            add(hash_text(attribute.kind as u64, &attribute.name));
            for x in graph.all_nodes() {
                match described.datum(column, x) {
                    Datum::Empty => add(1),
                    Datum::Number(number) => add(number.to_bits()),
                    Datum::Text(text) => add(hash_text(0, text)),
                    Datum::Vector(values) => {
                        values.iter().for_each(|value| add(value.to_bits().into()))
                    }
                }
            }
        }
    }
    format!("{hash:016x}")
}
