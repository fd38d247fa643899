//! The names people give their columns. In each list, earlier names win.

const SOURCES: &str = "source src from sender fromnode sourcenode origin home hometeam head ego caller \
                       citing follower parent subject user userid customer author u i";
const TARGETS: &str = "target tgt dst dest destination to receiver recipient tonode targetnode away awayteam tail \
                       alter callee cited followee followed child object item itemid product movie paper v j i";
const TIMES: &str = "timestamp time ts t datetime date unixtime unixts epoch createdat created when timeset year \
                     day start starttime startdate begin onset snapshot timestep step layer period week month";
const WEIGHTS: &str = "weight w wt value count strength rating frequency freq amount n";

/// Names that do not say which end they are.
const KINDS: &str = "id name node vertex person friend contact partner colleague member group actor film character \
  student teacher course employee manager company country city airport station team player opponent winner loser \
  gene protein tf regulator bait prey predator drug disease species plant pollinator host word tag source target \
  user item movie author paper product customer";

/// Lower case, letters and digits only, and without a unit in brackets: "Time (s)" is "time".
pub(super) fn simplify(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or_default();
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The columns named in `list`, best first. A name may carry a suffix such as "_id".
fn matching<'a>(names: &'a [String], list: &'static str) -> impl Iterator<Item = usize> + 'a {
    let suffixes = [
        "", "id", "name", "label", "node", "nodeid", "user", "userid", "address", "airport", "utc",
    ];
    list.split(' ').flat_map(move |wanted| {
        let allowed = if wanted.len() > 1 { suffixes.len() } else { 1 };
        let named = move |suffix| {
            (0..names.len())
                .filter(move |&column| names[column].strip_prefix(wanted) == Some(suffix))
        };
        suffixes.into_iter().take(allowed).flat_map(named)
    })
}

/// Two columns that differ only in a closing 1 and 2, or A and B: id1 and id2, protein_a and protein_b.
fn numbered_pair(names: &[String]) -> Option<(usize, usize)> {
    names.iter().enumerate().take(50).find_map(|(first, name)| {
        [('1', '2'), ('a', 'b'), ('i', 'j'), ('u', 'v'), ('x', 'y')]
            .into_iter()
            .find_map(|(one, two)| {
                let stem = name.strip_suffix(one).filter(|stem| {
                    stem.len() > 1 && !stem.contains(|c: char| c.is_ascii_digit())
                })?;
                let second = names
                    .iter()
                    .position(|other| other.strip_suffix(two) == Some(stem))?;
                // A third of the kind means these are a program's default names: col1, col2, col3.
                names
                    .iter()
                    .all(|other| other.strip_suffix('3') != Some(stem))
                    .then_some((first, second))
            })
    })
}

/// Whether a column of this name could be a time or a weight.
pub(super) fn has_role(name: &str) -> bool {
    let names = Names::new(&[name]);
    names.times().chain(names.weights()).next().is_some()
}

pub(super) fn is_kind_of_node(name: &str) -> bool {
    matching(&[simplify(name)], KINDS).next().is_some()
}

pub(super) struct Names(pub Vec<String>);

impl Names {
    pub fn new<T: AsRef<str>>(header: &[T]) -> Self {
        Self(
            header
                .iter()
                .take(1000)
                .map(|name| simplify(name.as_ref()))
                .collect(),
        )
    }

    /// The source and target columns, by their usual names.
    pub fn usual_ends(&self) -> Option<(usize, usize)> {
        let source = matching(&self.0, SOURCES).next()?;
        Some((
            source,
            matching(&self.0, TARGETS).find(|&target| target != source)?,
        ))
    }

    /// Whether the ends have the two names that no one would give to nodes.
    pub fn is_plain_header(&self) -> bool {
        self.usual_ends().is_some_and(|(source, target)| {
            matches!(
                (&*self.0[source], &*self.0[target]),
                ("source", "target") | ("from", "to")
            )
        })
    }

    /// A numbered pair wins where it comes first: author1, author2, paper, subject.
    pub fn ends(&self) -> Option<(usize, usize)> {
        match (self.usual_ends(), numbered_pair(&self.0)) {
            (Some(usual), Some(pair))
                if pair.1 < usual.0.min(usual.1) && !self.is_plain_header() =>
            {
                Some(pair)
            }
            (usual, pair) => usual.or(pair),
        }
    }

    pub fn times(&self) -> impl Iterator<Item = usize> {
        matching(&self.0, TIMES)
    }

    pub fn weights(&self) -> impl Iterator<Item = usize> {
        matching(&self.0, WEIGHTS)
    }
}
