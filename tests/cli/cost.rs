//! `cost`.
