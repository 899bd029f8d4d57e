//! Every pattern of the built-in judge, by name and with examples. A pattern sees a sentence's plain spelling: lower
//! case, `, ` for every break between clauses, `` ` `` for a code span and `"` for a quotation.

pub mod claim;
pub mod form;
pub mod request;
pub mod step;
pub mod turn;
pub mod work;
