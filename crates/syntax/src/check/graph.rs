//! Putting top-level statements after those they depend on.

use oddsmith_core::Span;

/// For each statement, the statements that it uses and where.
pub type Uses = [Vec<(usize, Span)>];

/// Statements that each use the next, and the place where the last uses the first.
pub struct Cycle {
    pub members: Vec<usize>,
    pub span: Span,
}

impl Cycle {
    /// "`f` → `g` → `f`".
    pub fn describe<'a>(&self, name: impl Fn(usize) -> &'a str) -> String {
        const LONGEST: usize = 8;
        let quoted = |&member: &usize| format!("`{}`", name(member));
        let mut names: Vec<_> = self.members.iter().take(LONGEST).map(quoted).collect();
        if self.members.len() > LONGEST {
            names.push("…".into());
        }
        names.extend(self.members.first().map(quoted));
        names.join(" → ")
    }
}

/// The roots and all that they reach, each after what it uses. Without recursion, since a chain may be long.
pub fn in_order(uses: &Uses, roots: impl IntoIterator<Item = usize>) -> Result<Vec<usize>, Cycle> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        Open,
        Done,
    }
    let mut marks = vec![Mark::New; uses.len()];
    let mut order = Vec::new();
    for root in roots {
        if marks[root] == Mark::Done {
            continue;
        }
        marks[root] = Mark::Open;
        let mut path = vec![(root, uses[root].iter())];
        while let Some((user, rest)) = path.last_mut() {
            match rest.next() {
                None => {
                    marks[*user] = Mark::Done;
                    order.push(*user);
                    path.pop();
                }
                Some(&(used, _)) if marks[used] == Mark::New => {
                    marks[used] = Mark::Open;
                    path.push((used, uses[used].iter()));
                }
                Some(&(used, span)) if marks[used] == Mark::Open => {
                    let members = path.iter().map(|(member, _)| *member).skip_while(|&member| member != used);
                    return Err(Cycle { members: members.collect(), span });
                }
                Some(_) => {}
            }
        }
    }
    Ok(order)
}

/// The strongly connected components, each after those that it uses (Kosaraju's algorithm).
pub fn components(uses: &Uses) -> Vec<Vec<usize>> {
    let mut users = vec![Vec::new(); uses.len()];
    for (user, own) in uses.iter().enumerate() {
        own.iter().for_each(|&(used, span)| users[used].push((user, span)));
    }
    let mut seen = vec![false; uses.len()];
    let finished = Vec::from_iter((0..uses.len()).rev().flat_map(|root| reached(&users, root, &mut seen)));
    seen.fill(false);
    let found = finished.into_iter().rev().map(|root| reached(uses, root, &mut seen));
    found.filter(|members| !members.is_empty()).collect()
}

/// What is not `seen` yet and is reached from `root`, in the order in which a search finishes with it.
fn reached(uses: &Uses, root: usize, seen: &mut [bool]) -> Vec<usize> {
    let mut enter =
        |node: usize| (!std::mem::replace(&mut seen[node], true)).then(|| (node, uses[node].iter()));
    let (mut path, mut order) = (Vec::from_iter(enter(root)), Vec::new());
    while let Some((_, rest)) = path.last_mut() {
        match rest.next() {
            Some(&(used, _)) => path.extend(enter(used)),
            None => order.extend(path.pop().map(|(node, _)| node)),
        }
    }
    order
}
