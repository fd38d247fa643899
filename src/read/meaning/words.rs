//! What the words in a header say of its column.

use crate::network::{Noun, Shape};

/// Names for the two ends, in order of trust. A source is matched with a target of its own line.
const ENDS: [(&str, &str); 18] = [
    (
        "source src from sender origin orig",
        "target tgt dst dest destination to receiver recipient",
    ),
    ("start", "end"),
    ("head", "tail"),
    ("subject", "object"),
    ("home hometeam", "away awayteam"),
    ("ego", "alter"),
    ("caller", "callee"),
    ("citing", "cited"),
    ("follower", "followee followed following"),
    ("parent", "child"),
    ("winner", "loser"),
    ("predator", "prey"),
    ("bait", "prey"),
    ("buyer", "seller"),
    ("exporter", "importer"),
    ("left", "right"),
    ("u", "v i"),
    ("i", "j"),
];
/// What may follow an end's name, as in `source_id` and `FromNodeId`.
const END_SUFFIXES: &str = "id name label node nodeid user userid address email airport station stationid stationname vertex account s";
/// Earlier names win.
const TIMES: &str = "timeset timestamp time ts t datetime date unixtime unixts epoch createdat created when year \
                     day start starttime startdate begin onset snapshot timestep step layer period week month quarter";
const WEIGHTS: &str = "weight w wt value count strength rating ratings stars frequency freq amount n quantity qty flow score";
/// Last words that may make a longer header a weight, as in `combined_score`.
const WEIGHT_ENDINGS: &str = "weight rating amount quantity qty flow score";
/// What RecBole and Neo4j write after a header and a colon.
const CELL_TYPES: &str =
    "token float token_seq float_seq int long double string boolean date datetime";
/// Words that make a weight a rating, and words that make it an amount.
const RATINGS: &str = "rating ratings rated stars star grade overall";
const AMOUNTS: &str = "quantity qty amount count units price total revenue sales flow";
/// Names for the type of a link. Earlier names win.
const TYPES: &str = "relation relationship predicate rel relationtype relationshiptype reltype relationid relationname \
    edgetype linktype type eventtype interactiontype actiontype behaviortype behaviourtype activitytype metaedge";
/// Names that may also stand above a description, or above a kind of node.
const POSSIBLE_TYPES: &str =
    "interaction event eventname action behavior behaviour activity verb kind edgelabel label";
/// Kinds of node, one kind a line. Words on one line may name the same nodes.
const KINDS: [&str; 17] = [
    "user person people customer client visitor member friend contact partner colleague author actor actress director \
     student teacher employee manager player opponent reviewer reader listener voter follower mention recipient \
     character patient doctor developer contributor owner account referrer scientist inventor investor shopper",
    "item product article sku asin book isbn game app listing recipe stock upc ean goods",
    "movie film show video anime episode",
    "artist band",
    "song track album playlist",
    "paper publication document patent doi post tweet page question",
    "company firm organization organisation org employer business board institution store shop restaurant",
    "group club community team committee project repo repository channel subreddit forum",
    "course school",
    "event meeting session basket order invoice transaction receipt visit cart bill",
    "tag hashtag word term keyword topic genre skill ingredient",
    "drug chemical compound ligand",
    "gene protein tf regulator enzyme",
    "disease disorder phenotype symptom",
    "plant host",
    "pollinator parasite bird insect",
    "country city airport station place location venue site",
];
/// Nodes of no particular kind.
const ANY_NODE: &str = "node vertex entity species source target name id";
/// Words that describe a node or a link, and so do not name one.
const PROPERTIES: &str = "label title role type kind class category status description text comment note gender sex age \
                          color colour size score degree relation predicate rel lat lon latitude longitude url price currency discount";
/// People whom a shop or a site may not know.
const CUSTOMERS: &str = "customer user visitor client shopper member account";
/// Words that only say how a node is identified.
const IDENTIFIERS: &str =
    "id ids idx index name names key code no number num uid uuid handle screen";
/// Columns that say whether a row is a link.
const VERDICTS: &str = "label exists exist link linked edge connected connection y class target truth interaction interacts friends friend match present";

fn has_word(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

/// The words of a header, without a unit or type in brackets: "retweetedUserID (s)" has three.
fn words(header: &str) -> Vec<&str> {
    let header = header.split(['(', '[']).next().unwrap_or_default();
    let header = match header.rsplit_once(':') {
        Some((name, cell_type)) if !name.is_empty() && has_word(CELL_TYPES, cell_type) => name,
        _ => header,
    };
    let mut words = Vec::new();
    for part in header.split(|c: char| !c.is_alphanumeric()) {
        let mut start = 0;
        let mut previous = ' ';
        for (at, c) in part.char_indices() {
            if previous.is_lowercase() && c.is_uppercase()
                || previous.is_alphabetic() && c.is_ascii_digit()
            {
                words.push(&part[start..at]);
                start = at;
            }
            previous = c;
        }
        words.push(&part[start..]);
    }
    words.retain(|word| !word.is_empty());
    words
}

/// One column's header.
#[derive(Default)]
pub struct Heading {
    /// Its words run together in lower case.
    pub plain: String,
    words: Vec<String>,
    /// The last part of a path such as `lines.quantity`, unless it describes a node, as `product.type` does.
    field: Option<String>,
}

/// What a header's words name.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// Nodes of the kind on this line of [`KINDS`].
    Kind(usize),
    AnyNode,
    Property,
    Unknown,
}

impl Subject {
    pub const PEOPLE: Self = Self::Kind(0);
    pub const PRODUCTS: Self = Self::Kind(1);
    /// Orders, visits and the like.
    pub const OCCASIONS: Self = Self::Kind(9);

    /// Whether it is products, films, artists or songs.
    pub fn is_chosen_by_people(self) -> bool {
        matches!(self, Self::Kind(1..=4))
    }

    pub fn is_node(self) -> bool {
        matches!(self, Self::Kind(_) | Self::AnyNode)
    }
}

impl Heading {
    pub fn new(header: &str) -> Self {
        let mut heading = Self::of_words(&header.replace("(s) ", "s "));
        if let Some((path, field)) = header.rsplit_once('.') {
            let owner = Self::of_words(path).subject();
            if owner == Subject::OCCASIONS || !owner.is_node() {
                heading.field = Some(Self::of_words(field).plain);
            }
        }
        heading
    }

    fn of_words(header: &str) -> Self {
        let words: Vec<String> = words(header)
            .iter()
            .map(|word| word.to_lowercase())
            .collect();
        Self {
            plain: words.concat(),
            words,
            field: None,
        }
    }

    /// The place of `plain` among some names. The last part of a path comes after all of them.
    fn rank<'a>(
        &self,
        plain: &str,
        mut names: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<usize> {
        let own = names.clone().position(|name| name == plain);
        own.or_else(|| {
            let field = self.field.as_ref()?;
            Some(names.clone().count() + names.position(|name| name == field)?)
        })
    }

    pub fn is_one_of(&self, list: &str) -> bool {
        has_word(list, &self.plain)
    }

    /// The last word that says more than "id" or a number does.
    pub fn stem(&self) -> Option<&str> {
        let says_something = |word: &&String| {
            !has_word(IDENTIFIERS, word) && word.len() > 1 && word.parse::<u32>().is_err()
        };
        let word = self.words.iter().rfind(says_something)?;
        // In capitals or lower case, `StockCode` is one word.
        let mut stems = ["id", "no", "code", "number", "name"]
            .into_iter()
            .filter_map(|ending| word.strip_suffix(ending));
        Some(
            stems
                .find(|stem| KINDS.iter().any(|kind| has_word(kind, stem)))
                .unwrap_or(word),
        )
    }

    pub fn subject(&self) -> Subject {
        let Some(stem) = self.stem() else {
            return if self.words.iter().any(|word| has_word(ANY_NODE, word)) {
                Subject::AnyNode
            } else {
                Subject::Unknown
            };
        };
        let is_in = |list: &str| {
            has_word(list, stem)
                || stem
                    .strip_suffix('s')
                    .is_some_and(|one| has_word(list, one))
        };
        if let Some(kind) = KINDS.iter().position(|list| is_in(list)) {
            Subject::Kind(kind)
        } else if is_in(ANY_NODE) {
            Subject::AnyNode
        } else if is_in(PROPERTIES) {
            Subject::Property
        } else {
            Subject::Unknown
        }
    }

    /// Whether it ends in "id", or is nothing more than "key" or the like.
    pub fn is_identifier(&self) -> bool {
        self.words.last().is_some_and(|word| word == "id")
            || self.is_one_of("key node vertex uid uuid")
    }

    pub fn is_plural(&self) -> bool {
        self.stem()
            .is_some_and(|stem| stem.ends_with('s') && !stem.ends_with("ss"))
    }

    /// Lower ranks are more surely a time.
    pub fn time_rank(&self) -> Option<usize> {
        let plain = self.plain.strip_suffix("utc").unwrap_or(&self.plain);
        self.rank(plain, TIMES.split_ascii_whitespace())
    }

    /// Whether it may be a time by one of its words, as `sent_time` and `updated_at` are.
    pub fn hints_at_time(&self) -> bool {
        self.words
            .iter()
            .any(|word| has_word("time timestamp date datetime ts at year", word))
    }

    pub fn weight_rank(&self) -> Option<usize> {
        self.rank(&self.plain, WEIGHTS.split_ascii_whitespace())
    }

    /// Whether it may be a weight by its last word.
    pub fn hints_at_weight(&self) -> bool {
        self.words
            .last()
            .is_some_and(|word| has_word(WEIGHT_ENDINGS, word))
    }

    /// Whether its words make it a measure, which is never a time.
    pub fn is_measure(&self) -> bool {
        self.weight_rank().is_some()
            || self.hints_at_weight()
            || self.is_amount()
            || self.is_rating()
    }

    pub fn is_date(&self) -> bool {
        self.words
            .iter()
            .any(|word| has_word("date datetime", word))
    }

    pub fn names_customers(&self) -> bool {
        self.stem().is_some_and(|stem| has_word(CUSTOMERS, stem))
    }

    /// Whether it has a word such as "id" or "code", and not just "name".
    pub fn is_code(&self) -> bool {
        self.words
            .iter()
            .any(|word| has_word(IDENTIFIERS, word) && !word.starts_with("name"))
    }

    /// Lower ranks are more surely the type of a link.
    pub fn type_rank(&self) -> Option<usize> {
        let names = TYPES
            .split_ascii_whitespace()
            .chain(POSSIBLE_TYPES.split_ascii_whitespace());
        self.rank(&self.plain, names)
    }

    pub fn is_surely_a_type(&self) -> bool {
        self.is_one_of(TYPES)
    }

    pub fn is_rating(&self) -> bool {
        self.words.iter().any(|word| has_word(RATINGS, word)) && !self.is_amount()
    }

    pub fn is_amount(&self) -> bool {
        self.words.iter().any(|word| has_word(AMOUNTS, word))
    }

    /// Whether it may say if a row is a link: `label`, `is_linked`.
    pub fn is_verdict(&self) -> bool {
        let rest = match &self.words[..] {
            [first, rest @ ..] if has_word("is are has", first) => rest,
            all => all,
        };
        !rest.is_empty() && rest.iter().all(|word| has_word(VERDICTS, word))
    }

    fn is_end(&self, names: &str) -> bool {
        names
            .split_ascii_whitespace()
            .any(|name| match self.plain.strip_prefix(name) {
                Some("") => name != "start" && name != "end",
                Some(suffix) => name.len() > 1 && has_word(END_SUFFIXES, suffix),
                None => false,
            })
    }
}

/// What a side is called, from its column's header: "movieId" gives "movie".
pub fn side_name(header: &str) -> Option<String> {
    let mut words = words(header);
    words.retain(|word| !has_word(IDENTIFIERS, &word.to_lowercase()));
    Some(words.join(" ")).filter(|name| name.len() > 1)
}

/// What the nodes are called, by the headers. With two sides, it speaks of the source side.
pub fn noun_for_sources(shape: &Shape) -> Noun {
    /// Ends whose names imply people.
    const PERSONAL_ENDS: &str = "sender receiver caller callee ego alter followee";
    if let Some([side, _]) = &shape.sides {
        let is_people = matches!(&side[..], "source" | "row")
            || Heading::new(side).subject() == Subject::PEOPLE;
        return if is_people {
            Noun::People
        } else {
            Noun::Named(side.to_lowercase())
        };
    }
    let Some(columns) = &shape.columns else {
        return Noun::Unknown;
    };
    let [source, target] = [&columns.source, &columns.target].map(|header| Heading::new(header));
    match (source.subject(), target.subject(), source.stem()) {
        (Subject::PEOPLE, Subject::PEOPLE, _) => Noun::People,
        _ if source.is_end(PERSONAL_ENDS) || target.is_end(PERSONAL_ENDS) => Noun::People,
        (Subject::Kind(_), _, Some(stem)) if target.stem() == Some(stem) => {
            Noun::Named(stem.into())
        }
        _ => Noun::Unknown,
    }
}

/// The headers of a table.
pub struct Headings(Vec<Heading>, Heading);

impl Headings {
    /// Headers further right than this say nothing.
    const MOST: usize = 1000;

    pub fn new<T: AsRef<str>>(header: &[T]) -> Self {
        Self(
            header
                .iter()
                .take(Self::MOST)
                .map(|name| Heading::new(name.as_ref()))
                .collect(),
            Heading::default(),
        )
    }

    /// An empty heading where there is none.
    pub fn of(&self, column: usize) -> &Heading {
        self.0.get(column).unwrap_or(&self.1)
    }

    pub fn columns(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }

    /// Pairs of columns that are called source and target or the like, likeliest first.
    pub fn role_pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        ENDS.iter().filter_map(|(sources, targets)| {
            // A bare name beats one with a suffix.
            let find = |names: &str| {
                self.columns()
                    .filter(|&column| self.0[column].is_end(names))
                    .min_by_key(|&column| !self.0[column].is_one_of(names))
            };
            find(sources).zip(find(targets))
        })
    }

    /// Two columns that differ only in a closing 1 and 2, or A and B: id1 and id2, protein_a and protein_b.
    pub fn numbered_pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        const ENDINGS: [(char, char); 5] =
            [('1', '2'), ('a', 'b'), ('i', 'j'), ('u', 'v'), ('x', 'y')];
        const MOST_TRIED: usize = 50;
        let with = |stem: &str, ending: char| {
            self.columns()
                .find(|&column| self.0[column].plain.strip_suffix(ending) == Some(stem))
        };
        self.columns().take(MOST_TRIED).filter_map(move |first| {
            ENDINGS.into_iter().find_map(|(one, two)| {
                let stem = self.0[first].plain.strip_suffix(one).filter(|stem| {
                    stem.len() > 1 && !stem.contains(|c: char| c.is_ascii_digit())
                })?;
                // A third of the kind means these are a program's default names: col1, col2, col3.
                let is_pair = with(stem, '3').or(with(stem, 'c')).is_none()
                    && !has_word(TIMES, stem)
                    && !has_word(WEIGHTS, stem)
                    && !has_word(PROPERTIES, stem);
                Some((first, with(stem, two).filter(|_| is_pair)?))
            })
        })
    }

    /// Whether two columns are called source and target, or from and to, as no nodes would be.
    pub fn is_plainly_a_header(&self) -> bool {
        self.role_pairs().any(|(source, target)| {
            self.of(source).is_one_of("source from") && self.of(target).is_one_of("target to")
        })
    }

    /// Two columns that the words alone make the ends: by role, by number, or as two kinds of node.
    pub fn likely_ends(&self) -> Option<(usize, usize)> {
        self.role_pairs()
            .chain(self.numbered_pairs())
            .next()
            .or_else(|| {
                let mut kinds = self
                    .columns()
                    .filter(|&column| matches!(self.0[column].subject(), Subject::Kind(_)));
                let first = kinds.next()?;
                Some((
                    first,
                    kinds.find(|&other| self.0[other].plain != self.0[first].plain)?,
                ))
            })
    }
}

#[test]
fn a_header_names_the_kind_of_its_last_word() {
    let subject = |header: &str| Heading::new(header).subject();
    assert!(
        subject("retweeted_user_id") == Subject::PEOPLE
            && subject("Authors") == Subject::PEOPLE
            && subject("userid") == Subject::PEOPLE
    );
    assert!(subject("movieId") == subject("Film") && subject("job title") == Subject::Property);
    assert_eq!(
        Headings::new(&[":START_ID(Person)", "role", ":END_ID"]).likely_ends(),
        Some((0, 2))
    );
    assert_eq!(side_name("movieId").unwrap(), "movie");
}
