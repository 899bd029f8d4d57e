//! Every decision of the guard.
