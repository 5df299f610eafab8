//! Where the bits go.

use pack_core::__private::entropy::{COST_PER_BIT, Coder};
use pack_core::dynamic::NodeId;

/// What some bits were spent on.
#[derive(Clone, Copy)]
pub enum Account {
    Ticks,
    Ids,
    Changed,
    Events,
    /// A node of the entities' schema, without its children.
    Node(NodeId),
}

impl Account {
    fn index(self) -> usize {
        match self {
            Self::Ticks => 0,
            Self::Ids => 1,
            Self::Changed => 2,
            Self::Events => 3,
            Self::Node(node) => 4 + node,
        }
    }
}

/// The cost of each account so far.
pub struct Ledger {
    costs: Vec<u64>,
    /// The coder's cost at the last bill.
    billed: u64,
}

impl Ledger {
    pub fn new(nodes: usize) -> Self {
        Self { costs: vec![0; Account::Node(nodes).index()], billed: 0 }
    }

    /// Starts on the coder of a new chunk.
    pub fn restart(&mut self) {
        self.billed = 0;
    }

    /// Charges all that was coded since the last bill.
    #[cold]
    pub fn bill(&mut self, account: Account, coder: &impl Coder) {
        let cost = coder.cost().max(self.billed);
        self.costs[account.index()] += cost - self.billed;
        self.billed = cost;
    }

    pub fn bits(&self, account: Account) -> f64 {
        self.costs[account.index()] as f64 / f64::from(COST_PER_BIT)
    }
}
