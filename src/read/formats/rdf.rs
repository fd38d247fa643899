//! RDF as Turtle or N-Triples. Resources are nodes, predicates are types, and literals describe nodes.

use crate::error::Result;
use crate::limits::check_size;
use crate::network::{Note, check_node_count, counted};
use crate::read::lines::{starts_with, statements};
use crate::read::options::ReadOptions;
use crate::read::table::{Format, Grid, NameSet, Place, Table, with_choice_to_skip};
use crate::sort::Arrange;
use indexmap::IndexMap;
use oxrdf::{BlankNode, Literal, NamedOrBlankNode, Term, Triple};

/// The attributes that may name a node, in order of trust.
const LABELS: [&str; 4] = ["prefLabel", "label", "name", "title"];
/// The parser gives a blank node without a name a random one, which is longer than this.
const LONGEST_GIVEN_NAME: usize = 20;

type Attributes = IndexMap<String, Vec<Literal>, foldhash::fast::FixedState>;

pub(super) fn is_rdf(text: &str) -> bool {
    let Some((_, line)) = statements(text).next() else {
        return false;
    };
    let is_iri = |word: &str| word.starts_with('<') && word.ends_with('>');
    let words: Vec<&str> = line.split_ascii_whitespace().take(3).collect();
    let is_word = |own: &str, word: &str| own.len() == word.len() && starts_with(own, word);
    match words[..] {
        ["@prefix" | "@base", ..] => true,
        [first, prefix, iri] if is_word(first, "prefix") => prefix.ends_with(':') && is_iri(iri),
        [first, iri] if is_word(first, "base") => is_iri(iri),
        [subject, predicate, _] => {
            (is_iri(subject) || subject.starts_with("_:"))
                && (is_iri(predicate) || predicate == "a")
                && line.trim_end().ends_with(['.', ';', ','])
        }
        _ => false,
    }
}

#[derive(Default)]
struct RdfReader {
    links: Grid,
    /// The resources that have literals, by the last part of each predicate.
    described: IndexMap<String, Attributes, foldhash::fast::FixedState>,
    /// The bytes of those, with prefixes written out.
    described_size: usize,
    unnamed: NameSet,
}

impl RdfReader {
    fn blank_name(&mut self, node: BlankNode) -> String {
        if node.as_str().len() <= LONGEST_GIVEN_NAME {
            return node.to_string();
        }
        format!("_:[{}]", self.unnamed.insert_full(node.into_string()).0 + 1)
    }

    fn add(&mut self, place: Place, triple: Triple) -> Result<()> {
        let subject = match triple.subject {
            NamedOrBlankNode::NamedNode(node) => node.into_string(),
            NamedOrBlankNode::BlankNode(node) => self.blank_name(node),
        };
        let predicate = triple.predicate.as_str();
        let object = match triple.object {
            Term::NamedNode(node) => node.into_string(),
            Term::BlankNode(node) => self.blank_name(node),
            Term::Literal(literal) => {
                let name = predicate.rsplit(['/', '#']).next().unwrap_or(predicate);
                self.described_size += subject.len() + name.len() + literal.value().len();
                self.described
                    .entry(subject)
                    .or_default()
                    .entry(name.into())
                    .or_default()
                    .push(literal);
                check_size(self.described_size)?;
                return check_node_count(self.described.len());
            }
        };
        self.links.push(place, [&subject[..], predicate, &object])
    }

    fn finish(self) -> Table<'static> {
        let mut table = Table::new(Format::Rdf, None, 3, self.links);
        table.name_columns(&["subject", "predicate", "object"]);
        table.declared.two_sided = Some(false);
        for (node, mut attributes) in self.described {
            let mut cells = Vec::new();
            for (name, literals) in &mut attributes {
                literals.arrange_by(|a, b| a.value().cmp(b.value()));
                let values: Vec<&str> = literals.iter().map(Literal::value).collect();
                cells.push((name.clone(), values.join("|")));
            }
            if let Some(label) = display_name(&attributes) {
                table
                    .declared
                    .display_names
                    .push((node.clone(), label.into()));
            }
            table.declared.nodes.push((node, None));
            table.declared.node_attributes.push(cells);
        }
        table
    }
}

/// In English or in no language, if there is one such.
fn display_name(attributes: &Attributes) -> Option<&str> {
    let literals = LABELS.iter().find_map(|&name| attributes.get(name))?;
    let is_english =
        |literal: &&Literal| literal.language().is_none_or(|tag| starts_with(tag, "en"));
    Some(
        literals
            .iter()
            .find(is_english)
            .or(literals.first())?
            .value(),
    )
}

pub(super) fn table(text: &str, options: &ReadOptions) -> Result<Table<'static>> {
    let mut reader = RdfReader::default();
    let mut skipped = 0;
    // Lenient, because a file on its own has no base for relative names.
    // Only the parser of N-Triples, which has a statement on each line, resumes right after a fault.
    let is_by_line = options.skip_bad_rows
        && statements(text).all(|(_, line)| {
            line.starts_with(['<', '_']) && !line.trim_end().ends_with([';', ','])
        });
    let triples: &mut dyn Iterator<Item = _> = if is_by_line {
        &mut oxttl::NTriplesParser::new().lenient().for_slice(text)
    } else {
        &mut oxttl::TurtleParser::new().lenient().for_slice(text)
    };
    for (position, parsed) in triples.enumerate() {
        match parsed {
            Ok(triple) => reader.add(Place::Item(position + 1), triple)?,
            Err(_) if options.skip_bad_rows => skipped += 1,
            Err(cause) => {
                let failure = error!(InvalidInput, "The RDF is not valid ({}). Mend the statement or, to leave such statements out, set skipBadRows.", cause.message().escape_debug())
                    .at_line(cause.location().start.line as usize + 1);
                return Err(if reader.links.len() > 0 {
                    with_choice_to_skip(failure)
                } else {
                    failure
                });
            }
        }
    }
    let mut table = reader.finish();
    if skipped > 0 {
        table.notes.push(Note::new(
            "skipped-rows",
            format!(
                "Skipped {} that could not be read. In Turtle, the statement after each may be lost too.", counted(skipped, "statement")
            ),
        ));
    }
    if !table.declared.nodes.is_empty() {
        table.notes.push(Note::new(
            "literals",
            "Literals are not nodes. To learn from some, name them in attributes.",
        ));
    }
    Ok(table)
}
