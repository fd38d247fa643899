//! How the parts of an `.xlsx` file refer to each other (ECMA-376, part 2).

use super::sheet::part;
use crate::error::Result;
use crate::read::unpack::Zip;
use crate::read::xml::{self, Element};
use std::ops::ControlFlow;

/// Tells `visit` of each element of a part as it closes, after its ancestors. A missing part has none.
pub fn each_element(zip: &Zip, path: &str, visit: &mut dyn FnMut(&[Element])) -> Result<()> {
    if !zip.has(path) {
        return Ok(());
    }
    xml::walk(&part(zip, path)?, &mut |open, opening| {
        if !opening {
            visit(open);
        }
        Ok(ControlFlow::Continue(()))
    })
}

pub struct Relationship {
    /// The last word of its type, such as `worksheet`.
    pub kind: String,
    /// The path of its target in the zip.
    pub path: String,
}

fn resolve(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in start.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            _ => path.push(step),
        }
    }
    path.join("/")
}

/// What the part at `path` refers to, by id.
pub fn of(zip: &Zip, path: &str) -> Result<foldhash::HashMap<String, Relationship>> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let mut found = foldhash::HashMap::default();
    each_element(
        zip,
        &resolve(folder, &format!("_rels/{name}.rels")),
        &mut |open| {
            if let [_, element] = open {
                let kind = element
                    .owned("Type")
                    .rsplit('/')
                    .next()
                    .unwrap_or_default()
                    .into();
                found.insert(
                    element.owned("Id"),
                    Relationship {
                        kind,
                        path: resolve(folder, &element.owned("Target")),
                    },
                );
            }
        },
    )?;
    Ok(found)
}
