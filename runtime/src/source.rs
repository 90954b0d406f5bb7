//! The text of a script, and the way back from it to lines and blocks.

use std::cmp::Reverse;

use prose_lang::{Mapping, Span};

/// A script or a check to load.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub prose: &'a str,
    /// Empty for hand-written text.
    pub source_map: &'a [Mapping],
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, prose: &'a str) -> Self {
        Self { name, prose, source_map: &[] }
    }
}

pub(crate) struct Places {
    line_starts: Vec<u32>,
    /// By their start, outer ones first.
    mappings: Vec<Mapping>,
}

impl Places {
    pub fn new(source: &Source) -> Self {
        let line_starts = source.prose.match_indices('\n').map(|(at, _)| at as u32 + 1).collect();
        let mut mappings = source.source_map.to_vec();
        mappings.sort_by_key(|mapping| (mapping.span.start, Reverse(mapping.span.end)));
        Self { line_starts, mappings }
    }

    pub fn line(&self, span: Span) -> usize {
        self.line_starts.partition_point(|start| *start <= span.start) + 1
    }

    /// The innermost block or sentence around a span.
    pub fn around(&self, span: Span) -> Option<&Mapping> {
        let before = self.mappings.partition_point(|mapping| mapping.span.start <= span.start);
        self.mappings[..before].iter().rfind(|mapping| mapping.span.end >= span.end)
    }

    pub fn uid(&self, span: Span) -> Option<String> {
        self.around(span).map(|mapping| mapping.uid.clone())
    }
}
