//! Searching for any of one to three bytes.

use memchr::{memchr3, memchr3_iter, memrchr3};

pub const LINE_BREAKS: [u8; 2] = *b"\n\r";

pub fn first<const N: usize>(wanted: [u8; N], bytes: &[u8]) -> Option<usize> {
    memchr3(wanted[0], wanted[N / 2], wanted[N - 1], bytes)
}

pub fn last<const N: usize>(wanted: [u8; N], bytes: &[u8]) -> Option<usize> {
    memrchr3(wanted[0], wanted[N / 2], wanted[N - 1], bytes)
}

pub fn all<const N: usize>(wanted: [u8; N], bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr3_iter(wanted[0], wanted[N / 2], wanted[N - 1], bytes)
}
